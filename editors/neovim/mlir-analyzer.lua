-- mlir-analyzer for Neovim 0.7 and later, with no plugin. Copy this file to ~/.config/nvim/lua/ and call
--   require("mlir-analyzer").setup({ settings = { pipeline = "canonicalize,cse" } })
-- `cmd` names another server, and `settings` are those of docs/protocol.md.
local M = {}

-- Opens the server's document in a split, where Neovim's own handler would replace the source.
local function show_document(_, params)
  local path = vim.uri_to_fname(params.uri)
  local source = vim.api.nvim_get_current_win()
  vim.cmd("vertical belowright sview " .. vim.fn.fnameescape(path))
  vim.bo.bufhidden = "wipe"
  vim.api.nvim_set_current_win(source)
  return { success = true }
end

function M.setup(options)
  options = options or {}
  local client_id

  local function attach(event)
    if not (client_id and vim.lsp.get_client_by_id(client_id)) then
      local capabilities = vim.lsp.protocol.make_client_capabilities()
      capabilities.window.showDocument = { support = true }
      local config = {
        name = "mlir-analyzer",
        cmd = options.cmd or { "mlir-analyzer" },
        root_dir = vim.fn.getcwd(),
        capabilities = capabilities,
        init_options = options.settings,
        handlers = { ["window/showDocument"] = show_document },
      }
      client_id = vim.lsp.start and vim.lsp.start(config, { bufnr = event.buf }) or vim.lsp.start_client(config)
    end
    if client_id then
      vim.lsp.buf_attach_client(event.buf, client_id)
    end
  end

  local group = vim.api.nvim_create_augroup("mlir-analyzer", {})
  local opened = { "BufRead", "BufNewFile" }
  local extensions = { "*.mlir", "*.cir", "*.ttir", "*.ttgir" }
  vim.api.nvim_create_autocmd(opened, { group = group, pattern = extensions, command = "set filetype=mlir" })
  vim.api.nvim_create_autocmd("FileType", { group = group, pattern = "mlir", callback = attach })
  vim.api.nvim_create_autocmd(opened, { group = group, pattern = { "*.ll", "mlir-analyzer.toml" }, callback = attach })

  vim.api.nvim_create_user_command("MlirPreview", function(command)
    local at = vim.lsp.util.make_position_params(0, "utf-16")
    at.pipeline = command.args ~= "" and command.args or nil
    vim.lsp.buf_request(0, "workspace/executeCommand", { command = "mlir-analyzer.server.preview", arguments = { at } })
  end, { nargs = "?", desc = "Preview the function under the cursor, after the given or the usual pipeline" })
end

return M
