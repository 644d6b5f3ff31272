// The preview beside the source. It follows the cursor's function and updates while typing.
import * as vscode from "vscode";
import { asRange, atCursor, holdsIr, openAsMlir } from "./documents";
import type { At, FromWebview, Preview, Range, ToWebview, View } from "./protocol";
import type { Server } from "./server";
import { Latest, messageOf } from "./util";

const PAUSE_MS = 40;

export class PreviewPanel {
  private panel?: vscode.WebviewPanel;
  /** Where the cursor was last seen in a document that holds IR. */
  private at?: At;
  private shown?: { uri: string; preview: Preview };
  private wantedView?: View;
  private ready = false;
  private readonly refresh = new Latest();
  private readonly highlight = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.findMatchHighlightBackground"),
  });

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    context.subscriptions.push(
      this.refresh,
      this.highlight,
      server.onDidChange(() => this.update()),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.follow(editor)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.follow(textEditor)),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0 && document.uri.toString() === this.at?.textDocument.uri) this.update();
      }),
    );
  }

  /** The function that the preview shows, while it is open. */
  get target(): At | undefined {
    return this.panel && this.at;
  }

  open(at: At, view?: View): void {
    this.at = at;
    this.wantedView = view;
    if (this.panel) this.panel.reveal(undefined, true);
    else this.create();
    this.update();
  }

  step(by: number): void {
    this.post({ kind: "step", by });
  }

  usePipelineOfDocument(): void {
    if (this.at) this.at = { ...this.at, pipeline: undefined };
    this.update();
  }

  private create(): void {
    const assets = vscode.Uri.joinPath(this.context.extensionUri, "out");
    const panel = vscode.window.createWebviewPanel(
      "mlir-analyzer.preview",
      "MLIR Preview",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, enableFindWidget: true, retainContextWhenHidden: true, localResourceRoots: [assets] },
    );
    const { webview } = panel;
    const asset = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
    const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}`;
    webview.html = `<!DOCTYPE html>
      <html lang="en">
        <head>
          <meta charset="utf-8">
          <meta http-equiv="Content-Security-Policy" content="${policy}">
          <link rel="stylesheet" href="${asset("preview.css")}">
        </head>
        <body><script src="${asset("preview.js")}"></script></body>
      </html>`;
    webview.onDidReceiveMessage((message: FromWebview) => this.receive(message));
    panel.onDidChangeViewState(() => {
      if (!this.isCurrent()) this.update();
    });
    panel.onDidDispose(() => this.setPanel(undefined));
    this.setPanel(panel);
  }

  private setPanel(panel: vscode.WebviewPanel | undefined): void {
    this.panel = panel;
    this.shown = undefined;
    this.ready = false;
    this.refresh.dispose();
    this.sourceEditor()?.setDecorations(this.highlight, []);
    void vscode.commands.executeCommand("setContext", "mlirAnalyzer.previewOpen", panel !== undefined);
  }

  private follow(editor: vscode.TextEditor | undefined): void {
    if (!this.panel || !editor || !holdsIr(editor.document)) return;
    editor.setDecorations(this.highlight, []);
    const at = atCursor(editor);
    // A pass picked from the light bulb holds until the cursor leaves its function.
    const pipeline = this.isShown(at) ? this.at?.pipeline : undefined;
    this.at = { ...at, pipeline };
    if (this.isCurrent()) this.post({ kind: "cursor", cursor: at.position });
    else this.update();
  }

  private isShown({ textDocument, position }: At): boolean {
    if (this.shown?.uri !== textDocument.uri) return false;
    const { start, end } = this.shown.preview.range;
    return start.line <= position.line && position.line <= end.line;
  }

  private isCurrent(): boolean {
    return !!this.at && this.isShown(this.at) && this.shown?.preview.version === this.sourceEditor()?.document.version;
  }

  private update(): void {
    if (!this.panel?.visible || !this.ready) return;
    this.refresh.schedule(PAUSE_MS, async (token) => {
      const at = this.at;
      if (!at) return;
      try {
        const preview = await this.server.request("mlir/preview", at, token);
        if (token.isCancellationRequested || !this.panel) return;
        this.shown = { uri: at.textDocument.uri, preview };
        this.panel.title = `Preview ${preview.name}`;
        this.post({ kind: "preview", preview, cursor: (this.at ?? at).position });
        if (this.wantedView) this.post({ kind: "view", view: this.wantedView });
        this.wantedView = undefined;
      } catch (error) {
        if (token.isCancellationRequested) return;
        this.shown = undefined;
        this.post({ kind: "problem", message: messageOf(error) });
      }
    });
  }

  private async receive(message: FromWebview): Promise<void> {
    switch (message.kind) {
      case "ready":
        this.ready = true;
        return this.update();
      case "reveal":
        return this.reveal(message.range);
      case "graph": {
        const { text } = message;
        return this.post({ kind: "graph", text, graph: await this.server.request("mlir/graph", { text }) });
      }
      case "open":
        return openAsMlir(message.text);
      case "choosePipeline":
        await vscode.commands.executeCommand("mlir-analyzer.choosePipeline", this.at);
    }
  }

  private reveal({ start }: Range): void {
    const editor = this.sourceEditor();
    const line = asRange({ start, end: start });
    editor?.setDecorations(this.highlight, [line]);
    editor?.revealRange(line, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }

  private sourceEditor(): vscode.TextEditor | undefined {
    const uri = this.at?.textDocument.uri;
    return vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri);
  }

  private post(message: ToWebview): void {
    void this.panel?.webview.postMessage(message);
  }
}
