// Drives the packaged extension in code-server. Screenshots go to screenshots/.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { createVSIX } from "@vscode/vsce";
import { chromium, errors } from "playwright-core";
import { extension, ifExists, needing, onPath } from "./tools.mjs";

const tools = {
  "code-server": onPath("code-server"),
  chromium: onPath("chromium"),
  "mlir-analyzer.vsix": ifExists(join(extension, "mlir-analyzer.vsix")),
};
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 90_000);
const ATTEMPT_MS = 5000;

const SOURCE = `func.func @dot(%a: memref<64xf32>, %b: memref<64xf32>) -> f32 {
  %zero = arith.constant 0.0 : f32
  %dot = affine.for %i = 0 to 64 iter_args(%sum = %zero) -> f32 {
    %x = affine.load %a[%i] : memref<64xf32>
    %y = affine.load %b[63 - %i] : memref<64xf32>
    %product = arith.mulf %x, %y : f32
    %next = arith.addf %sum, %product : f32
    affine.yield %next : f32
  }
  return %dot : f32
}

func.func @widen(%narrow: i32) -> i64 {
  %wide = arith.extsi %narrow : i32 to i64
  return %wide : i64
}
`;

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": { other: false },
  "editor.fontSize": 13,
  "editor.scrollBeyondLastLine": false,
  "files.autoSave": "off",
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "chat.disableAIFeatures": true,
  "git.enabled": false,
  "mlir-analyzer.pipeline": "canonicalize,lower-affine,cse,convert-scf-to-cf",
};

/** An empty extension under the name of LLVM's, with its one setting. */
async function standInForOfficialExtension(home) {
  const [cwd, packagePath] = [join(home, "official"), join(home, "official.vsix")];
  const properties = { "mlir.server_path": { type: "string" } };
  const manifest = { name: "vscode-mlir", publisher: "llvm-vs-code-extensions", version: "0.0.1", files: ["package.json"] };
  mkdirSync(cwd);
  const contributes = { configuration: { properties } };
  writeFileSync(join(cwd, "package.json"), JSON.stringify({ ...manifest, engines: { vscode: "*" }, contributes }));
  await createVSIX({ cwd, packagePath, dependencies: false, skipLicense: true, allowMissingRepository: true });
  return packagePath;
}

async function startEditor(t, home) {
  const folders = ["--user-data-dir", join(home, "data"), "--extensions-dir", join(home, "extensions")];
  const flags = ["--config", join(home, "config.yaml"), ...folders];
  // An empty gallery keeps the editor from asking a marketplace about anything.
  const env = { ...process.env, EXTENSIONS_GALLERY: "{}" };
  // code-server needs the Node.js that was installed beside it.
  env.PATH = dirname(tools["code-server"]) + delimiter + env.PATH;
  execFileSync(tools["code-server"], [...flags, "--install-extension", tools["mlir-analyzer.vsix"]], { env });
  execFileSync(tools["code-server"], [...flags, "--install-extension", await standInForOfficialExtension(home)], { env });
  const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"];
  const editor = spawn(tools["code-server"], [...flags, ...quiet, "--auth", "none", "--bind-addr", "127.0.0.1:0"], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  t.after(async () => {
    process.kill(-editor.pid, "SIGKILL");
    await once(editor, "exit");
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });
  for await (const line of createInterface(editor.stdout)) {
    const address = /HTTP server listening on (\S+)/.exec(line)?.[1];
    if (address) {
      editor.stdout.resume();
      return { address, group: editor.pid };
    }
  }
  assert.fail("code-server did not start");
}

async function eventually(what, holds) {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(250)) {
    if (await holds()) return;
  }
  assert.fail(`timed out waiting for ${what}`);
}

test("the extension in VS Code", needing(tools), async (t) => {
  const home = mkdtempSync(join(tmpdir(), "mlir-vscode-"));
  const [workspace, user] = [join(home, "kernels"), join(home, "data", "User")];
  for (const folder of [workspace, user]) mkdirSync(folder, { recursive: true });
  const file = join(workspace, "dot.mlir");
  writeFileSync(file, SOURCE);
  writeFileSync(join(user, "settings.json"), JSON.stringify(SETTINGS));
  const { address, group } = await startEditor(t, home);

  const browser = await chromium.launch({ executablePath: tools.chromium, args: ["--disable-gpu", "--disable-quic"] });
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1500, height: 640 } });
  page.setDefaultTimeout(PATIENCE_MS);
  const { keyboard } = page;
  const shoot = (name) => page.screenshot({ path: join(extension, "screenshots", `${name}.png`) });
  const source = page.locator(".editor-instance .monaco-editor").first();
  const squiggle = source.locator(".squiggly-error").first();
  const preview = page.frameLocator("iframe.webview").frameLocator("#active-frame");
  const lineWith = (text) => source.locator(".view-line", { hasText: text }).first();
  // The editor closes a widget when a late move of the focus overtakes it, and drops a request when
  // one of its own does. So a gesture that changes no text is made again until it takes.
  const insist = async (what, gesture) => {
    page.setDefaultTimeout(ATTEMPT_MS);
    const missed = (error) => {
      if (!(error instanceof errors.TimeoutError)) throw error;
      t.diagnostic(`trying ${what} again: ${error.message}`);
      return false;
    };
    await eventually(what, () => gesture().then(() => true, missed));
    page.setDefaultTimeout(PATIENCE_MS);
  };
  const quickInput = async (shortcut, text, row) => {
    await keyboard.press(shortcut);
    await page.locator(".quick-input-widget input").fill(text);
    await page.locator(".quick-input-list .monaco-list-row", { hasText: row }).first().click();
  };
  /** Runs a command, until `shown` is there if that is given. */
  const command = (name, shown) =>
    insist(name, async () => {
      await quickInput("F1", `>${name}`, name);
      await shown?.waitFor();
    });
  const pressFor = (key, shown) =>
    insist(key, async () => {
      await keyboard.press(key);
      await shown.waitFor();
    });
  const goTo = (line, column) =>
    insist(`line ${line}`, async () => {
      await page.locator(".tab .label-name", { hasText: "dot.mlir" }).click();
      await source.and(page.locator(".focused")).waitFor();
      await quickInput("Control+g", `:${line}:${column}`, new RegExp(`line ${line}`, "i"));
      await page.locator(".statusbar-item", { hasText: `Ln ${line}, Col ${column}` }).waitFor();
      await source.and(page.locator(".focused")).waitFor();
    });
  const codeAction = async (title) => {
    await pressFor("Control+.", page.locator(".action-widget .monaco-list-row", { hasText: title }).first());
    const focused = page.locator(".action-widget .monaco-list-row.focused");
    while (!(await focused.innerText()).includes(title)) await keyboard.press("ArrowDown");
    await keyboard.press("Enter");
  };
  let failed = false;
  const step = (name, work) =>
    t.test(name, { skip: failed && "an earlier step failed" }, () =>
      work().catch(async (error) => {
        failed = true;
        await shoot("failure");
        cpSync(join(home, "data", "logs"), join(extension, "screenshots", "logs"), { recursive: true });
        throw error;
      }),
    );

  await step("opens a file and shows its pipeline", async () => {
    await page.goto(`${address}?folder=${encodeURIComponent(workspace)}`);
    await page.locator(".explorer-item", { hasText: "dot.mlir" }).dblclick();
    await page.locator(".statusbar-item", { hasText: "setting · built-in" }).waitFor();
    await command("View: Close Primary Side Bar");
  });

  await step("underlines a typed error, and fixes it", async () => {
    await goTo(14, 30);
    await keyboard.press("Backspace");
    await squiggle.waitFor();
    await codeAction("%narrow");
    await squiggle.waitFor({ state: "detached" });
    await lineWith("arith.extsi %narrow :").waitFor();
  });

  await step("hovers", async () => {
    await goTo(6, 28);
    await command("Show or Focus Hover", page.locator(".monaco-hover", { hasText: "affine.load" }));
    await shoot("hover");
    await keyboard.press("Escape");
  });

  await step("completes an op", async () => {
    await goTo(14, 22);
    await keyboard.press("Backspace");
    await keyboard.press("Backspace");
    await lineWith("arith.ext %narrow").waitFor();
    await command("Trigger Suggest", page.locator(".suggest-widget .monaco-list-row", { hasText: "arith.extui" }));
    await keyboard.type("ui");
    await page.locator(".suggest-widget .monaco-list-row.focused", { hasText: "arith.extui" }).waitFor();
    await shoot("completion");
    await keyboard.press("Enter");
    await lineWith("arith.extui %narrow : i32 to i64").waitFor();
  });

  await step("renames a value", async () => {
    await goTo(14, 5);
    await pressFor("F2", page.locator(".rename-input:focus"));
    await page.locator(".rename-input:focus").fill("%long");
    await keyboard.press("Enter");
    await lineWith("return %long").waitFor();
  });

  await step("previews, and steps through the passes", async () => {
    await goTo(5, 12);
    await command("MLIR: Open Preview to the Side");
    await preview.locator(".line", { hasText: "cf.cond_br" }).waitFor();
    assert.match(await preview.locator(".stage.unchanged").first().innerText(), /no change/);
    await preview.locator(".stage", { hasText: "lower-affine" }).click();
    await preview.locator(".view", { hasText: "Diff" }).click();
    await preview.locator(".line.removed", { hasText: "affine.for" }).waitFor();
    await preview.locator(".line.added", { hasText: "scf.for" }).waitFor();
    await preview.locator(".next").click();
    await preview.locator(".stage[aria-pressed=true]", { hasText: "cse" }).waitFor();
    await preview.locator(".previous").click();
  });

  await step("highlights both ways", async () => {
    await goTo(6, 20);
    await preview.locator(".line.traced:not(.removed)", { hasText: "arith.mulf" }).waitFor();
    await preview.locator(".line", { hasText: "memref.load %b" }).click();
    const highlight = source.locator("[class*=TextEditorDecorationType]").first();
    await highlight.waitFor();
    const [marked, wanted] = [await highlight.boundingBox(), await lineWith("affine.load %b").boundingBox()];
    assert.equal(Math.round(marked.y), Math.round(wanted.y));
  });

  await step("updates while typing, beside a broken function", async () => {
    await goTo(15, 10);
    await keyboard.press("Shift+End");
    await keyboard.insertText("%narrow : i64");
    await squiggle.waitFor();
    await pressFor("F8", source.locator(".marker-widget", { hasText: "expects different type" }));
    await goTo(3, 33);
    await keyboard.press("Backspace");
    await keyboard.type("0");
    await preview.locator(".line", { hasText: "arith.constant 60" }).waitFor();
    await goTo(5, 12);
    await preview.locator(".line.traced:not(.removed)", { hasText: "memref.load %b" }).waitFor();
    await shoot("dark");
  });

  await step("draws the graph, whose blocks lead to their text", async () => {
    await preview.locator(".stage", { hasText: "convert-scf-to-cf" }).click();
    await preview.locator(".view", { hasText: "Graph" }).click();
    await eventually("four blocks", async () => (await preview.locator(".block").count()) === 4);
    assert.equal(await preview.locator(".edge").count(), 4);
    await shoot("dark-graph");
    await command("Toggle between Light/Dark Themes");
    await preview.locator("body.vscode-light").waitFor();
    await shoot("light-graph");
    await preview.locator(".block", { hasText: "return" }).click();
    await preview.locator(".line.traced", { hasText: "^bb3" }).waitFor();
    await shoot("light");
  });

  await step("takes a pipeline from the picker", async () => {
    await insist("the picker", async () => {
      await preview.locator("button.link").click();
      await page.locator(".quick-input-title", { hasText: "Pipeline" }).waitFor();
      await page.locator(".quick-input-widget input").fill("lower-affine");
      await page.locator(".quick-input-list .monaco-list-row", { hasText: "Use this" }).click();
    });
    await page.locator(".statusbar-item", { hasText: "lower-affine · chosen" }).waitFor();
    await eventually("two stages", async () => (await preview.locator(".stage").count()) === 2);
  });

  await step("applies a pass", async () => {
    await goTo(3, 12);
    await codeAction("Apply lower-affine");
    await lineWith("scf.for %i").waitFor();
    await keyboard.press("Control+s");
    await eventually("the save", () => readFileSync(file, "utf8").includes("%product = arith.mulf %x, %y"));
  });

  await step("restarts a server that died", async () => {
    const servers = () =>
      execFileSync("ps", ["-eo", "pid=,pgid=,comm="], { encoding: "utf8" })
        .split("\n")
        .map((line) => line.trim().split(/\s+/))
        .filter(([, pgid, name]) => Number(pgid) === group && name === "mlir-analyzer")
        .map(([pid]) => Number(pid));
    const [first] = servers();
    process.kill(first, "SIGKILL");
    await eventually("a new server", () => servers().some((pid) => pid !== first));
    await goTo(1, 12);
    await command("Show or Focus Hover", page.locator(".monaco-hover", { hasText: "@dot" }));
  });

  await step("offers a choice when LLVM's extension runs a server too", async () => {
    await squiggle.waitFor();
    mkdirSync(join(workspace, ".vscode"));
    writeFileSync(join(workspace, ".vscode", "settings.json"), JSON.stringify({ "mlir.server_path": "mlir-lsp-server" }));
    await page.locator(".notification-toast", { hasText: "holding back its diagnostics" }).waitFor();
    await squiggle.waitFor({ state: "detached" });
    writeFileSync(join(workspace, ".vscode", "settings.json"), "{}");
    await squiggle.waitFor();
  });

  await step("runs a test from the Testing view", async () => {
    const lines = ["// RUN: mlir-opt %s --cse | FileCheck %s", "// CHECK: func.func @kept", "func.func @kept() { return }"];
    writeFileSync(join(workspace, "lit.mlir"), lines.join("\n"));
    await insist("the test's file", () => quickInput("Control+p", "lit.mlir", "lit.mlir"));
    await page.locator(".testing-run-glyph").first().waitFor();
    await command("Test: Run All Tests", page.locator(".testing-run-glyph.codicon-testing-passed-icon").first());
  });
});
