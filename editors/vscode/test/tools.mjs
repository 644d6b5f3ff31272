// Finds the programs that the tests drive.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const extension = fileURLToPath(new URL("..", import.meta.url));

export function onPath(name) {
  return process.env.PATH.split(delimiter).map((folder) => join(folder, name)).find(existsSync);
}

export function ifExists(path) {
  return existsSync(path) ? path : undefined;
}

/** Test options that skip when one of `tools` is missing. With MLIR_ANALYZER_REQUIRE_TOOLS set, that fails. */
export function needing(tools) {
  const missing = Object.keys(tools).filter((name) => !tools[name]).join(", ");
  assert.ok(!missing || !process.env.MLIR_ANALYZER_REQUIRE_TOOLS, `missing: ${missing}`);
  return { skip: missing ? `missing: ${missing}` : false };
}
