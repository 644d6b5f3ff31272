import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { extension, ifExists, needing, onPath } from "./tools.mjs";

const nvim = onPath("nvim");
const server = ifExists(resolve(process.env.MLIR_ANALYZER ?? join(extension, "../../target/release/mlir-analyzer")));

const BROKEN = `func.func @fill(%m: memref<8xf32>, %v: f32) {
  affine.for %i = 0 to 8 {
    affine.store %gone, %m[%i] : memref<8xf32>
  }
  return
}
`;

test("Neovim shows diagnostics, hover and the preview", needing({ nvim, "mlir-analyzer": server }), (t) => {
  const folder = mkdtempSync(join(tmpdir(), "mlir-neovim-"));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "input.mlir"), BROKEN);
  const [SETUP, SCENARIO] = ["mlir-analyzer.lua", "test.lua"].map((name) => join(extension, "../neovim", name));
  const done = spawnSync(nvim, ["--headless", "--clean", "-n", "-c", "lua dofile(vim.env.SCENARIO)"], {
    cwd: folder,
    env: { ...process.env, SETUP, SCENARIO, MLIR_ANALYZER: server },
    encoding: "utf8",
    timeout: 150_000,
  });
  assert.equal(done.stdout, "passed", done.stderr + done.stdout);
});
