// Builds mlir-analyzer.vsix with the server inside.
//   --install         also installs it in VS Code
//   --editor PROGRAM  the editor to install it in; by default the first one found
//   --server FILE     a server that is already built; by default cargo builds one
//   --target NAME     the VS Code platform that the server is for; by default this one
import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const extension = fileURLToPath(new URL("..", import.meta.url));
const repository = join(extension, "..", "..");
const windows = process.platform === "win32";
const program = windows ? "mlir-analyzer.exe" : "mlir-analyzer";
const vsix = "mlir-analyzer.vsix";
const editors = ["code", "code-insiders", "codium", "code-server"];

function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

// On Windows, npm and the editors are batch files, which only a shell starts.
function start(command, args, options) {
  return spawnSync(command, args, { cwd: extension, shell: windows, ...options });
}

function run(command, args, options) {
  const done = start(command, args, { stdio: "inherit", ...options });
  if (done.status !== 0) fail(`\`${command} ${args.join(" ")}\` failed. ${done.error?.message ?? ""}`);
  return done.stdout;
}

function buildServer() {
  run("cargo", ["build", "--release", "--package", "mlir-analyzer"], { cwd: repository });
  const metadata = run("cargo", ["metadata", "--no-deps", "--format-version=1"], { cwd: repository, stdio: "pipe" });
  return join(JSON.parse(metadata).target_directory, "release", program);
}

const { values: options } = parseArgs({
  options: {
    install: { type: "boolean" },
    editor: { type: "string" },
    server: { type: "string" },
    target: { type: "string", default: `${process.platform}-${process.arch}` },
  },
});

const server = options.server ? resolve(process.env.INIT_CWD ?? ".", options.server) : buildServer();
if (!existsSync(server)) fail(`there is no server at ${server}`);
if (!existsSync(join(extension, "node_modules"))) run("npm", ["ci"]);

rmSync(join(extension, "server"), { recursive: true, force: true });
mkdirSync(join(extension, "server"));
copyFileSync(server, join(extension, "server", program));
copyFileSync(join(repository, "LICENSE"), join(extension, "LICENSE"));
await import("./bundle.mjs");
const flags = ["--no-dependencies", "--allow-missing-repository", "--target", options.target, "--out", vsix];
run("npm", ["exec", "--no", "--", "vsce", "package", ...flags]);

if (options.install) {
  const editor = options.editor ?? editors.find((name) => start(name, ["--version"]).status === 0);
  if (!editor) fail(`none of ${editors.join(", ")} is on PATH. Use "Install from VSIX" on ${join(extension, vsix)}`);
  run(editor, ["--install-extension", vsix, "--force"]);
}
