// Keeps diagnostics from appearing twice when LLVM's MLIR extension runs a server too.
import * as vscode from "vscode";

const ID = "llvm-vs-code-extensions.vscode-mlir";
const SETTING = "mlir-analyzer.diagnostics";

/** That extension also serves PDLL and TableGen, so being installed is not enough. */
async function runsAServer(): Promise<boolean> {
  if (!vscode.extensions.getExtension(ID)) return false;
  if (vscode.workspace.getConfiguration("mlir").get<string>("server_path")) return true;
  return (await vscode.workspace.findFiles("**/mlir-lsp-server{,.exe}", null, 1)).length > 0;
}

export class OfficialExtension {
  private yielding = false;
  private asked = false;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  constructor(context: vscode.ExtensionContext) {
    context.subscriptions.push(
      this.changed,
      vscode.extensions.onDidChange(() => void this.look()),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration(SETTING) || event.affectsConfiguration("mlir.server_path")) void this.look();
      }),
    );
  }

  /** Whether our diagnostics for this document are withheld. */
  speaksFor(uri: vscode.Uri): boolean {
    return this.yielding && !/\.(ll|toml)$/.test(uri.path);
  }

  async look(): Promise<void> {
    const choice = vscode.workspace.getConfiguration().get<string>(SETTING);
    const undecided = choice === "auto" && (await runsAServer());
    const yielding = undecided || choice === "never";
    if (yielding !== this.yielding) {
      this.yielding = yielding;
      this.changed.fire();
    }
    if (undecided && !this.asked) void this.ask();
  }

  private async ask(): Promise<void> {
    this.asked = true;
    const [ours, theirs] = ["Use mlir-analyzer's", "Use the MLIR extension's"];
    const answer = await vscode.window.showWarningMessage(
      "LLVM's MLIR extension checks MLIR files too, so mlir-analyzer is holding back its diagnostics. Whose do you want?",
      ours,
      theirs,
    );
    if (answer === theirs) {
      await vscode.workspace.getConfiguration().update(SETTING, "never", vscode.ConfigurationTarget.Global);
    } else if (answer === ours) {
      // One extension cannot disable another.
      await vscode.commands.executeCommand("extension.open", ID);
      void vscode.window.showInformationMessage("Press Disable on this page, and mlir-analyzer takes over.");
    }
  }
}
