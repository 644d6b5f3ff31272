// The status bar item that shows the pipeline, and the picker behind it.
import * as vscode from "vscode";
import { atCursor } from "./documents";
import { ORIGINS } from "./protocol";
import type { At, Pipeline } from "./protocol";
import type { Server } from "./server";
import { Latest, plain } from "./util";

const PAUSE_MS = 150;
const MAX_LABEL = 40;
const RECENT_KEY = "recentPipelines";
const MAX_RECENT = 8;

interface Choice extends vscode.QuickPickItem {
  /** `null` withdraws the choice. */
  choose?: string | null;
  /** Text for the input box, where the user goes on editing. */
  edit?: string;
}

export class PipelineStatus {
  private readonly item = vscode.window.createStatusBarItem("pipeline", vscode.StatusBarAlignment.Right, 101);
  private readonly refresh = new Latest();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    this.item.name = "MLIR pipeline";
    this.item.command = "mlir-analyzer.choosePipeline";
    const update = (): void => this.update();
    context.subscriptions.push(
      this.item,
      this.refresh,
      server.onDidChange(update),
      vscode.window.onDidChangeActiveTextEditor(update),
      vscode.window.onDidChangeTextEditorSelection(update),
      vscode.workspace.onDidOpenTextDocument(update),
    );
    update();
  }

  /** Asks for a pipeline and sets it for the document. Returns whether one was chosen. */
  async choose(at: At): Promise<boolean> {
    const [current, passes] = await Promise.all([
      this.server.request("mlir/pipeline", at),
      this.server.request("mlir/passes", {}),
    ]);
    const recent = this.context.workspaceState.get<string[]>(RECENT_KEY, []);
    const pipeline = await pick(current, recent, passes);
    if (pipeline === undefined) return false;
    await this.server.request("mlir/setPipeline", { textDocument: at.textDocument, pipeline });
    if (pipeline) {
      const others = recent.filter((other) => other !== pipeline);
      await this.context.workspaceState.update(RECENT_KEY, [pipeline, ...others].slice(0, MAX_RECENT));
    }
    this.update();
    return true;
  }

  private update(): void {
    // With the preview in focus there is no active editor, and the item should stay.
    const editor =
      vscode.window.activeTextEditor ??
      vscode.window.visibleTextEditors.find(({ document }) => document.languageId === "mlir");
    if (editor?.document.languageId !== "mlir") {
      this.refresh.dispose();
      this.item.hide();
      return;
    }
    this.refresh.schedule(PAUSE_MS, async (token) => {
      const pipeline = await this.server.request("mlir/pipeline", atCursor(editor), token).catch(() => undefined);
      if (pipeline && !token.isCancellationRequested) this.show(pipeline);
    });
  }

  private show({ text, origin, runner, note }: Pipeline): void {
    const passes = text.length > MAX_LABEL ? `${text.slice(0, MAX_LABEL - 1)}…` : text || "no passes";
    const program = runner.replace(/.*[/\\]/, "");
    this.item.text = `$(${note ? "warning" : "layers"}) ${plain(`${passes} · ${ORIGINS[origin]} · ${program}`)}`;
    this.item.tooltip = [`Pipeline: ${text}`, `From: ${ORIGINS[origin]}`, `Passes: ${runner}`, note ?? ""].join("\n");
    this.item.show();
  }
}

/** The input box holds the pipeline. Picking a pass completes the name after the last comma. */
function pick(
  current: Pipeline,
  recent: string[],
  passes: { name: string; summary: string }[],
): Promise<string | null | undefined> {
  const picker = vscode.window.createQuickPick<Choice>();
  picker.title = "Pipeline for this file";
  picker.placeholder = "Type passes separated by commas, or pick below";
  const list = (): void => {
    const typed = picker.value.trim();
    const partial = /[\w-]*$/.exec(typed)?.[0] ?? "";
    const before = typed.slice(0, typed.length - partial.length);
    const whole: Choice[] = typed
      ? [{ label: plain(typed), description: "Use this pipeline", choose: typed.replace(/,$/, "") }]
      : [
          { label: "$(edit) Edit the current pipeline", description: plain(current.text), edit: current.text },
          { label: "$(discard) Default", description: "RUN line, settings, or automatic", choose: null },
          ...recent.map((text) => ({ label: `$(history) ${plain(text)}`, choose: text })),
        ];
    const completions = passes
      .filter(({ name }) => name.includes(partial) && name !== partial)
      .map(({ name, summary }) => ({ label: `$(add) ${name}`, description: summary, edit: `${before}${name},` }));
    picker.items = [...whole, ...completions].map((choice) => ({ ...choice, alwaysShow: true }));
  };
  return new Promise((resolve) => {
    picker.onDidChangeValue(list);
    picker.onDidAccept(() => {
      const choice = picker.selectedItems[0];
      if (choice?.edit !== undefined) {
        picker.value = choice.edit;
        list();
      } else {
        resolve(choice?.choose);
        picker.hide();
      }
    });
    picker.onDidHide(() => {
      resolve(undefined);
      picker.dispose();
    });
    list();
    picker.show();
  });
}
