// Lists the cases of files with RUN lines in the Testing view, and runs them.
import * as vscode from "vscode";
import { asRange, inDocument, isServed } from "./documents";
import type { TestResult } from "./protocol";
import type { Server } from "./server";
import { Latest, messageOf, plain } from "./util";

const PAUSE_MS = 500;
const TEST_FILES = "**/{test,tests}/**/*.{mlir,cir,ttir,ttgir}";

export class Testing {
  private readonly controller = vscode.tests.createTestController("mlir-analyzer", "MLIR");
  private readonly refresh = new Latest();

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    this.controller.resolveHandler = (file) => (file?.uri ? this.openAndList(file.uri) : this.findFiles());
    this.controller.refreshHandler = () => this.findFiles();
    this.controller.createRunProfile("Run", vscode.TestRunProfileKind.Run, (run, token) => this.run(run, token), true);
    const list = (document: vscode.TextDocument | undefined): void => {
      if (document?.languageId !== "mlir" || !isServed(document)) return;
      this.refresh.schedule(PAUSE_MS, () => this.list(document.uri).catch(() => undefined));
    };
    context.subscriptions.push(
      this.controller,
      this.refresh,
      vscode.window.onDidChangeActiveTextEditor((editor) => list(editor?.document)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => list(document)),
      vscode.workspace.onDidDeleteFiles(({ files }) => {
        for (const uri of files) this.controller.items.delete(uri.toString());
      }),
    );
    list(vscode.window.activeTextEditor?.document);
  }

  private async findFiles(): Promise<void> {
    for (const uri of await vscode.workspace.findFiles(TEST_FILES)) this.fileItem(uri);
  }

  private fileItem(uri: vscode.Uri): vscode.TestItem {
    let file = this.controller.items.get(uri.toString());
    if (!file) {
      file = this.controller.createTestItem(uri.toString(), plain(vscode.workspace.asRelativePath(uri)), uri);
      file.canResolveChildren = true;
      this.controller.items.add(file);
    }
    return file;
  }

  private async openAndList(uri: vscode.Uri): Promise<void> {
    await vscode.workspace.openTextDocument(uri);
    await this.list(uri);
  }

  private async list(uri: vscode.Uri): Promise<void> {
    const cases = await this.server.request("mlir/tests", inDocument(uri));
    if (cases.length === 0) return this.controller.items.delete(uri.toString());
    const items = cases.map(({ name, range }, index) => {
      const item = this.controller.createTestItem(caseId(uri, index), plain(name), uri);
      item.range = asRange(range);
      return item;
    });
    this.fileItem(uri).children.replace(items);
  }

  private async run(request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
    const run = this.controller.createTestRun(request);
    const wanted = request.include ?? [...this.controller.items].map(([, file]) => file);
    const [included, excluded] = [new Set(wanted.map(({ id }) => id)), new Set(request.exclude?.map(({ id }) => id))];
    // A file's RUN lines run it whole, so each file runs once, whichever of its cases are wanted.
    for (const file of new Set(wanted.map((item) => item.parent ?? item))) {
      const { uri } = file;
      if (excluded.has(file.id)) continue;
      if (token.isCancellationRequested || !uri) break;
      try {
        await this.openAndList(uri);
        const results = await this.server.request("mlir/runTests", inDocument(uri), token);
        results.forEach((result, index) => {
          const item = file.children.get(caseId(uri, index));
          if (!item || excluded.has(item.id)) return;
          if (included.has(file.id) || included.has(item.id)) report(run, item, uri, result);
        });
      } catch (error) {
        if (!token.isCancellationRequested) run.errored(file, new vscode.TestMessage(messageOf(error)));
      }
    }
    run.end();
  }
}

function caseId(uri: vscode.Uri, index: number): string {
  return `${uri.toString()}#${index}`;
}

function report(run: vscode.TestRun, item: vscode.TestItem, uri: vscode.Uri, result: TestResult): void {
  const messages = result.failures.map(({ range, message }) => {
    const failure = new vscode.TestMessage(message);
    failure.location = new vscode.Location(uri, asRange(range));
    return failure;
  });
  if (result.outcome === "passed") run.passed(item);
  else if (result.outcome === "failed") run.failed(item, messages);
  else {
    run.skipped(item);
    // The output is a terminal, which would obey control characters.
    const reasons = result.failures.map(({ message }) => message.replace(/\p{Cc}/gu, " "));
    for (const reason of reasons) run.appendOutput(`${reason}\r\n`, undefined, item);
  }
}
