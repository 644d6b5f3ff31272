-- Run by editors/vscode/test/neovim.test.mjs, in a folder that holds input.mlir.
local function await(what, holds)
  assert(vim.wait(30000, holds, 20), "timed out waiting for " .. what)
end

local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "\n")
end

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

local function scenario()
  dofile(vim.env.SETUP).setup({ cmd = { vim.env.MLIR_ANALYZER } })
  vim.cmd("edit input.mlir")
  await("the error", function() return #errors() == 1 end)
  assert(errors()[1].lnum == 2, "the error is on the wrong line")

  vim.api.nvim_buf_set_lines(0, 2, 3, false, { "    affine.store %v, %m[%i] : memref<8xf32>" })
  await("the error to clear", function() return #errors() == 0 end)

  vim.api.nvim_win_set_cursor(0, { 3, 22 })
  local hover = vim.lsp.buf_request_sync(0, "textDocument/hover", vim.lsp.util.make_position_params(0, "utf-16"), 30000)
  assert(vim.inspect(hover):find("memref<8xf32>", 1, true), "the hover lacks the type")

  vim.cmd("MlirPreview lower-affine")
  await("the preview", function() return #vim.api.nvim_list_wins() == 2 end)
  local preview = text_of(vim.api.nvim_win_get_buf(vim.api.nvim_list_wins()[2]))
  assert(preview:find("scf.for", 1, true), "the preview is not lowered: " .. preview)
end

local passed, problem = pcall(scenario)
io.stdout:write(passed and "passed" or tostring(problem))
vim.cmd(passed and "qall!" or "cquit!")
