// Finds, starts and restarts the language server.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import * as vscode from "vscode";
import { ErrorAction, LanguageClient, RevealOutputChannelOn, State } from "vscode-languageclient/node";
import type { LanguageClientOptions, StaticFeature } from "vscode-languageclient/node";
import { SERVED } from "./documents";
import type { OfficialExtension } from "./officialExtension";
import type { Requests } from "./protocol";
import { messageOf, plain } from "./util";

const SECTION = "mlir-analyzer";
/** More deaths than this within three minutes stop the restarts. */
const MAX_RESTARTS = 4;

const ownCommands: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { mlirAnalyzerCommands: true };
  },
  initialize() {},
  getState: () => ({ kind: "static" }),
  clear() {},
};

export class Server {
  private client?: Promise<LanguageClient>;
  private readonly output = vscode.window.createOutputChannel(SECTION, { log: true });
  private readonly watcher = vscode.workspace.createFileSystemWatcher("**/{mlir-analyzer.toml,*.td}");
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when answers may differ although no text has changed. */
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly official: OfficialExtension,
  ) {
    context.subscriptions.push(
      this.watcher,
      this.changed,
      this.watcher.onDidChange(() => this.changed.fire()),
      // Trust is read once, when the server starts.
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.restartIfStarted()),
      official.onDidChange(() => this.restartIfStarted()),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration(`${SECTION}.serverPath`)) this.restartIfStarted();
        else if (event.affectsConfiguration(SECTION)) this.changed.fire();
      }),
    );
  }

  start(): void {
    void this.started().catch(() => undefined);
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.then((running) => running.dispose()).catch(() => undefined);
  }

  async restart(): Promise<void> {
    await this.stop();
    this.start();
  }

  async request<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method][0],
    token?: vscode.CancellationToken,
  ): Promise<Requests[Method][1]> {
    const client = await this.started();
    return token ? client.sendRequest(method, params, token) : client.sendRequest(method, params);
  }

  private restartIfStarted(): void {
    if (this.client) void this.restart();
  }

  private started(): Promise<LanguageClient> {
    return (this.client ??= this.launch());
  }

  private program(): string {
    const configured = vscode.workspace.getConfiguration(SECTION).get<string>("serverPath");
    if (configured) {
      const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? "";
      return configured.replace(/^~(?=[/\\])/, homedir).replace("${workspaceFolder}", () => folder);
    }
    const name = process.platform === "win32" ? "mlir-analyzer.exe" : "mlir-analyzer";
    const bundled = this.context.asAbsolutePath(`server/${name}`);
    return existsSync(bundled) ? bundled : name;
  }

  private async launch(): Promise<LanguageClient> {
    const command = this.program();
    const options: LanguageClientOptions = {
      documentSelector: SERVED,
      outputChannel: this.output,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      errorHandler: {
        // Writes to a dead server may fail before its end is noticed, which by default rules out the restart.
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => restarts.closed(),
      },
      synchronize: { configurationSection: SECTION },
      initializationOptions: () => ({
        ...(JSON.parse(JSON.stringify(vscode.workspace.getConfiguration(SECTION))) as object),
        trusted: vscode.workspace.isTrusted,
      }),
      middleware: {
        handleDiagnostics: (uri, diagnostics, next) => next(uri, this.official.speaksFor(uri) ? [] : diagnostics),
      },
    };
    const client = new LanguageClient(SECTION, SECTION, { command }, options);
    const restarts = client.createDefaultErrorHandler(MAX_RESTARTS);
    client.registerFeature(ownCommands);
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) this.changed.fire();
    });
    try {
      await client.start();
    } catch (error) {
      const advice = `Check the setting ${SECTION}.serverPath.`;
      void vscode.window.showErrorMessage(plain(`Cannot start ${command}: ${messageOf(error)} ${advice}`));
      throw error;
    }
    return client;
  }
}
