// The language server's life, and the last status that it gave.

import { isDeepStrictEqual } from "node:util";
import {
  commands,
  type ConfigurationChangeEvent,
  EventEmitter,
  type LogOutputChannel,
  type TextDocument,
  workspace,
} from "vscode";
import {
  DidChangeConfigurationNotification,
  ExecuteCommandRequest,
  LanguageClient,
  type LanguageClientOptions,
  MessageType,
  RevealOutputChannelOn,
  ShowMessageNotification,
  State,
} from "vscode-languageclient/node";
import { findServer, PATH_SETTING } from "./binary";
import { notify } from "./notify";
import {
  type Outcome,
  PrepareSaveRequest,
  type PrepareSaveResult,
  StatusChanged,
  StatusRequest,
  type Target,
  type Workspace,
} from "./protocol";
import { ROOT_FILES } from "./roots";
import { applyChange } from "./status";
import { messageOf } from "./text";

type Health = "starting" | "running" | "stopped";

const HEALTH: Record<State, Health> = {
  [State.Starting]: "starting",
  [State.Running]: "running",
  [State.StartFailed]: "stopped",
  [State.Stopped]: "stopped",
};

/** The settings that the server reads. */
function settings(): { gate: boolean } {
  return { gate: workspace.getConfiguration("devrites").get("gate", false) };
}

export class Server {
  /** Undefined until the server is first needed. */
  health?: Health;
  workspaces: Workspace[] = [];

  private client?: LanguageClient;
  private lastStart = Promise.resolve();
  private readonly changes = new EventEmitter<void>();
  private readonly pauses = new EventEmitter<Target>();
  readonly onDidChange = this.changes.event;
  readonly onDidPause = this.pauses.event;

  /** `intercept` runs in place of the command of a code action or lens. */
  constructor(
    private readonly extensionPath: string,
    private readonly log: LogOutputChannel,
    private readonly intercept: (command: string, target: Target) => Promise<void>,
  ) {}

  /** Starts the server, unless that has been tried. */
  ensureStarted(): Promise<void> {
    return this.health ? this.lastStart : this.restart();
  }

  restart(): Promise<void> {
    this.update("starting");
    return (this.lastStart = this.lastStart.then(() => this.launch()));
  }

  async stop(): Promise<void> {
    const { client } = this;
    this.client = undefined;
    await client?.dispose().catch((error: unknown) => this.log.warn(messageOf(error)));
  }

  async reconfigure(change: ConfigurationChangeEvent): Promise<void> {
    if (this.health && change.affectsConfiguration(PATH_SETTING)) {
      await this.restart();
    } else if (this.client?.needsStop() && change.affectsConfiguration("devrites")) {
      await this.client.sendNotification(DidChangeConfigurationNotification.type, {
        settings: { devrites: settings() },
      });
    }
  }

  /** Has the server read the disk again: the workspace of `uri`, or all. */
  async refresh(uri?: string): Promise<Workspace[]> {
    const { workspaces } = await this.running().sendRequest(StatusRequest, { uri });
    this.update("running", workspaces);
    return workspaces;
  }

  /** Asks whether and how an edited document may be saved. */
  prepareSave(document: TextDocument): Promise<PrepareSaveResult> {
    const client = this.running();
    return client.sendRequest(PrepareSaveRequest, { uri: client.code2ProtocolConverter.asUri(document.uri) });
  }

  async execute(command: string, target: Target): Promise<Outcome> {
    return (await this.running().sendRequest(ExecuteCommandRequest.type, { command, arguments: [target] })) as Outcome;
  }

  private running(): LanguageClient {
    if (!this.client?.isRunning()) {
      throw new Error('the server is not running; use "DevRites: Restart Server"');
    }
    return this.client;
  }

  private async launch(): Promise<void> {
    await this.stop();
    try {
      const { executable, version } = await findServer(this.extensionPath);
      this.log.info(`Starting ${version}: ${executable.command}`);
      this.client = new LanguageClient("devrites", "DevRites", executable, this.clientOptions());
      this.listenTo(this.client);
      await this.client.start();
      await this.refresh();
    } catch (error) {
      this.update("stopped");
      this.log.error(messageOf(error));
      notify("Error", messageOf(error), {
        "Open Setting": () => commands.executeCommand("workbench.action.openSettings", PATH_SETTING),
        "Try Again": () => this.restart(),
      });
    }
  }

  private clientOptions(): LanguageClientOptions {
    return {
      documentSelector: [ROOT_FILES],
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationOptions: () => ({ managesBuffers: true, statusDeltas: true, ...settings() }),
      middleware: { executeCommand: (command, [target]) => this.intercept(command, target as Target) },
    };
  }

  private listenTo(client: LanguageClient): void {
    client.onNotification(StatusChanged, (change) => {
      this.update("running", applyChange(this.workspaces, change));
      change.new_pauses.forEach((pause) => this.pauses.fire(pause));
    });
    // The library's own handler would let a file's name become a link.
    client.onNotification(ShowMessageNotification.type, ({ type, message }) => {
      notify(type === MessageType.Error ? "Error" : type === MessageType.Warning ? "Warning" : "Information", message);
    });
    // After a crash the library starts the server again, a few times.
    client.onDidChangeState(({ newState }) => {
      if (client === this.client) {
        this.update(HEALTH[newState]);
      }
    });
  }

  private update(health: Health, workspaces: Workspace[] = []): void {
    if (health !== this.health || !isDeepStrictEqual(workspaces, this.workspaces)) {
      this.health = health;
      this.workspaces = workspaces;
      this.changes.fire();
    }
  }
}
