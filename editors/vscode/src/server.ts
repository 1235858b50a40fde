// The language server's life, and the last status that it gave.

import { isDeepStrictEqual } from "node:util";
import { commands, type ConfigurationChangeEvent, EventEmitter, type LogOutputChannel, workspace } from "vscode";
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
  AnswersRequest,
  CLEAR_PAUSE,
  type ClosedQuestion,
  DROP,
  type Outcome,
  type QuestionDetails,
  QuestionRequest,
  RECORD_AGAIN,
  RESOLVE,
  type Status,
  StatusChanged,
  StatusRequest,
  SUPERSEDE,
  type Target,
} from "./protocol";
import { ROOT_FILES } from "./roots";
import { applyChange, inOrder, NO_STATUS } from "./status";
import { messageOf } from "./text";

/** The server counts as running once it has given its whole status. */
type Health = "starting" | "running" | "stopped";

const HEALTH: Record<State, Health> = {
  [State.Starting]: "starting",
  [State.Running]: "starting",
  [State.StartFailed]: "stopped",
  [State.Stopped]: "stopped",
};

const WRITING_COMMANDS = [RESOLVE, DROP, SUPERSEDE, RECORD_AGAIN, CLEAR_PAUSE];

export const NOT_RUNNING = "the DevRites server is not running";

/** The settings that the server reads. */
function settings(): { gate: boolean; worktrees: boolean } {
  const configuration = workspace.getConfiguration("devrites");
  return { gate: configuration.get("gate", false), worktrees: configuration.get("worktrees", true) };
}

export class Server {
  /** Undefined until the server is first needed. */
  health?: Health;
  status = NO_STATUS;
  /** The path of the program that was last started, or its name on PATH. */
  program?: string;

  private client?: LanguageClient;
  private lastStart = Promise.resolve();
  private readonly changes = new EventEmitter<void>();
  private readonly halts = new EventEmitter<string>();
  readonly onDidChange = this.changes.event;
  /** Gives the URI of a workspace that has stopped, or has been stuck for too long to be in the middle of a write. */
  readonly onDidHalt = this.halts.event;

  /** `intercept` runs in place of each command of a code action or lens that writes to the disk. */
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
  async refresh(uri?: string): Promise<Status> {
    const status = await this.running().sendRequest(StatusRequest, { uri });
    this.update("running", inOrder(status));
    return this.status;
  }

  /** The latest closed questions of all workspaces. */
  async answers(): Promise<ClosedQuestion[]> {
    const { answers } = await this.running().sendRequest(AnswersRequest, {});
    return answers;
  }

  async question({ uri, id }: Target): Promise<QuestionDetails | null> {
    return this.running().sendRequest(QuestionRequest, { uri, id });
  }

  /** The server merges the unsaved edits that it knows of. `sendRequest` first sends any that the library holds back. */
  async execute(command: string, target: Target): Promise<Outcome> {
    return (await this.running().sendRequest(ExecuteCommandRequest.type, { command, arguments: [target] })) as Outcome;
  }

  private running(): LanguageClient {
    if (!this.client?.isRunning()) {
      throw new Error(NOT_RUNNING);
    }
    return this.client;
  }

  private async launch(): Promise<void> {
    await this.stop();
    try {
      const { executable, version } = await findServer(this.extensionPath);
      this.log.info(`Starting ${version}: ${executable.command}`);
      this.program = executable.command;
      const client = new LanguageClient("devrites", "DevRites", executable, this.clientOptions());
      this.client = client;
      this.listenTo(client);
      await client.start();
      // After a crash the library starts the server again, a few times.
      client.onDidChangeState(({ newState }) => {
        if (newState === State.Running) {
          this.refresh().catch((error: unknown) => this.log.warn(messageOf(error)));
        }
      });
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
      initializationOptions: () => ({ managesBuffers: true, statusDeltas: true, announcesStates: true, ...settings() }),
      middleware: {
        executeCommand: (command, args, next): unknown =>
          WRITING_COMMANDS.includes(command) ? this.intercept(command, args[0] as Target) : next(command, args),
      },
    };
  }

  private listenTo(client: LanguageClient): void {
    client.onNotification(StatusChanged, (change) => {
      this.update(this.health ?? "starting", applyChange(this.status, change));
      change.new_states.forEach(({ uri }) => this.halts.fire(uri));
    });
    // The library's own handler would let a file's name become a link.
    client.onNotification(ShowMessageNotification.type, ({ type, message }) => {
      notify(type === MessageType.Error ? "Error" : type === MessageType.Warning ? "Warning" : "Information", message);
    });
    client.onDidChangeState(({ newState }) => {
      if (client === this.client) {
        this.update(HEALTH[newState]);
      }
    });
  }

  private update(health: Health, status = NO_STATUS): void {
    if (health !== this.health || !isDeepStrictEqual(status, this.status)) {
      this.health = health;
      this.status = status;
      this.changes.fire();
    }
  }
}
