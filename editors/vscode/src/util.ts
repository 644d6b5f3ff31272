import * as vscode from "vscode";

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Notifications and labels turn `[a](b)` into links and `$(a)` into icons; this keeps them text. */
export function plain(text: string): string {
  return text.replaceAll("](", "]\u200b(").replaceAll("$(", "$\u200b(");
}

/** Runs work after a pause. Newer work replaces older work, and cancels it if it has begun. */
export class Latest implements vscode.Disposable {
  private timer?: NodeJS.Timeout;
  private running?: vscode.CancellationTokenSource;

  schedule(milliseconds: number, work: (token: vscode.CancellationToken) => Promise<void>): void {
    this.dispose();
    const source = new vscode.CancellationTokenSource();
    this.running = source;
    this.timer = setTimeout(() => void work(source.token), milliseconds);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.running?.cancel();
    this.running = undefined;
  }
}
