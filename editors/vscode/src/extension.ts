// Wires the parts of the extension together, and defines its commands.
import * as vscode from "vscode";
import { atCursor, holdsIr, isServed, openAsMlir } from "./documents";
import { OfficialExtension } from "./officialExtension";
import { PipelineStatus } from "./pipelineStatus";
import { PreviewPanel } from "./previewPanel";
import type { At } from "./protocol";
import { Server } from "./server";
import { Testing } from "./testing";
import { messageOf, plain } from "./util";

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const official = new OfficialExtension(context);
  await official.look();
  const server = new Server(context, official);
  running = server;
  const preview = new PreviewPanel(context, server);
  const status = new PipelineStatus(context, server);
  new Testing(context, server);

  // The server starts with the first document that needs it.
  const startFor = (document: vscode.TextDocument): void => {
    if (isServed(document)) server.start();
  };
  vscode.workspace.textDocuments.forEach(startFor);
  context.subscriptions.push(vscode.workspace.onDidOpenTextDocument(startFor));

  const command = (name: string, work: (argument?: unknown) => unknown): void => {
    const reporting = async (argument?: unknown): Promise<void> => {
      try {
        await work(argument);
      } catch (error) {
        if (!(error instanceof vscode.CancellationError)) void vscode.window.showErrorMessage(plain(messageOf(error)));
      }
    };
    context.subscriptions.push(vscode.commands.registerCommand(`mlir-analyzer.${name}`, reporting));
  };
  const onFunction = (name: string, work: (at: At) => unknown): void =>
    command(name, (argument) => work(functionMeant(argument, preview)));

  command("restart", () => server.restart());
  command("nextStage", () => preview.step(1));
  command("previousStage", () => preview.step(-1));
  command("previewLog", async () => {
    const editor = vscode.window.activeTextEditor;
    if (!editor?.document.getText().includes("IR Dump ")) {
      throw new Error("Open a log from --mlir-print-ir-after-all first.");
    }
    await vscode.languages.setTextDocumentLanguage(editor.document, "mlir");
    preview.open(atCursor(editor), "diff");
  });
  onFunction("preview", (at) => preview.open(at));
  onFunction("previewAsMlir", (at) => preview.open(at, "text"));
  onFunction("graph", (at) => preview.open(at, "graph"));
  onFunction("choosePipeline", async (at) => {
    if (await status.choose(at)) preview.usePipelineOfDocument();
  });
  onFunction("run", (at) => runFunction(server, at));
  onFunction("validate", async (at) => tell(await server.request("mlir/validate", at)));
  onFunction("extract", async (at) => openAsMlir((await server.request("mlir/extract", at)).text));
  onFunction("reduce", async (at) => openAsMlir((await server.request("mlir/reduce", at)).text));
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

/** Lenses and actions name their function; the palette and the title bar mean the one at the cursor. */
function functionMeant(argument: unknown, preview: PreviewPanel): At {
  if (argument instanceof Object && "textDocument" in argument) return argument as At;
  const editor = vscode.window.activeTextEditor;
  if (editor && holdsIr(editor.document)) return atCursor(editor);
  if (preview.target) return preview.target;
  throw new Error("Put the cursor in an MLIR function first.");
}

async function runFunction(server: Server, at: At & { arguments?: string[] }): Promise<void> {
  const typed = at.arguments
    ? at.arguments.join(" ")
    : await vscode.window.showInputBox({ title: "Run function", prompt: "Its arguments, separated by spaces" });
  if (typed === undefined) return;
  tell(await server.request("mlir/run", { ...at, arguments: typed.split(/\s+/).filter(Boolean) }));
}

function tell({ text }: { text: string }): void {
  void vscode.window.showInformationMessage(plain(text.trim().replaceAll("\n", ", ") || "No results."));
}
