// The language server's life, and the last status that it gave.

import { isDeepStrictEqual } from "node:util";
import { type ConfigurationChangeEvent, EventEmitter, type LogOutputChannel, workspace } from "vscode";
import {
  DidChangeConfigurationNotification,
  ExecuteCommandRequest,
  type LanguageClient,
  type LanguageClientOptions,
  MessageType,
  RevealOutputChannelOn,
  ShowMessageNotification,
  State,
} from "vscode-languageclient/node";
import { findServer, PATH_SETTING } from "./binary";
import { isDropped, QuietClient, Watchdog } from "./connection";
import { createLastingNotice, type LastingNotice, notify } from "./notify";
import type { PlanResult } from "./plan-protocol";
import {
  AGREE,
  AnswersRequest,
  CLEAR_PAUSE,
  type ClosedQuestion,
  DROP,
  type Outcome,
  type QuestionDetails,
  QuestionRequest,
  RECORD_AGAIN,
  RESOLVE,
  type Review,
  ReviewRequest,
  type Status,
  StatusChanged,
  StatusRequest,
  SUPERSEDE,
  type Target,
} from "./protocol";
import { ROOT_FILES } from "./roots";
import { applyChange, NO_STATUS } from "./status";
import { messageOf, shortened } from "./text";

/** The server counts as running once it has given its whole status. */
type Health = "starting" | "running" | "stopped";

const HEALTH: Record<State, Health> = {
  [State.Starting]: "starting",
  [State.Running]: "starting",
  [State.StartFailed]: "stopped",
  [State.Stopped]: "stopped",
};

const WRITING_COMMANDS = [RESOLVE, DROP, SUPERSEDE, RECORD_AGAIN, CLEAR_PAUSE, AGREE];

const REMEDIES = { "Restart Server": "devrites.restart", "Show Output": "devrites.showOutput" };
const OPEN_SETTING = `workbench.action.openSettings?${encodeURIComponent(JSON.stringify([PATH_SETTING]))}`;

/** A request got no reply, because the server was not running or ended meanwhile. */
export class ServerLost extends Error {
  constructor(readonly wasSent: boolean) {
    super("The DevRites server is not running.");
  }
}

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
  private readonly watchdog = new Watchdog(() => this.hangChanged());
  /** What is wrong with the server. It is taken back once that is over. */
  private trouble?: LastingNotice;
  private readonly changes = new EventEmitter<string[]>();
  /** Gives the keys of the inbox's new items. */
  readonly onDidChange = this.changes.event;

  /** `intercept` runs in place of each command of a code action or lens that writes to the disk. */
  constructor(
    private readonly extensionPath: string,
    private readonly log: LogOutputChannel,
    private readonly intercept: (command: string, target: Target) => Promise<void>,
  ) {}

  /** Whether a request has been waiting for its reply for too long. */
  get isHung(): boolean {
    return this.watchdog.isOverdue;
  }

  /** Starts the server, unless that has been tried. */
  ensureStarted(): Promise<void> {
    return this.health ? this.lastStart : this.restart();
  }

  restart(): Promise<void> {
    // A start that hangs would keep the next one waiting for ever.
    if (this.isHung) {
      this.watchdog.reset();
    }
    this.update("starting");
    return (this.lastStart = this.lastStart.then(() => this.launch()));
  }

  async stop(): Promise<void> {
    const { client } = this;
    this.client = undefined;
    this.watchdog.reset();
    this.clearTrouble();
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

  /** Tells the user that the server is not running, if that is so. */
  sayStopped(): void {
    if (this.health === "stopped") {
      this.sayTrouble("The DevRites server is not running.", REMEDIES);
    }
  }

  /** Has the server read the disk again. */
  async refresh(): Promise<Status> {
    const status = await this.request((client) => client.sendRequest(StatusRequest, {}));
    this.update("running", applyChange(NO_STATUS, status));
    return this.status;
  }

  async tryRefresh(): Promise<void> {
    try {
      await this.refresh();
    } catch (error) {
      if (error instanceof ServerLost) {
        this.sayStopped();
      } else {
        notify("Error", messageOf(error));
      }
    }
  }

  /** The latest closed questions of all workspaces. */
  async answers(): Promise<ClosedQuestion[]> {
    const { answers } = await this.request((client) => client.sendRequest(AnswersRequest, {}));
    return answers;
  }

  review(): Promise<Review> {
    return this.request((client) => client.sendRequest(ReviewRequest, {}));
  }

  plan(uri: string): Promise<PlanResult | null> {
    return this.request((client) => client.sendRequest("devrites/plan", { uri }));
  }

  question({ uri, id }: Target): Promise<QuestionDetails | null> {
    return this.request((client) => client.sendRequest(QuestionRequest, { uri, id }));
  }

  /** The server merges the unsaved edits that it knows of. `sendRequest` first sends any that the library holds back. */
  async execute<Reply = Outcome>(command: string, target: Target): Promise<Reply> {
    const params = { command, arguments: [target] };
    return (await this.request((client) => client.sendRequest(ExecuteCommandRequest.type, params))) as Reply;
  }

  private async request<T>(send: (client: LanguageClient) => Promise<T>): Promise<T> {
    if (!this.client?.isRunning()) {
      throw new ServerLost(false);
    }
    try {
      return await send(this.client);
    } catch (error) {
      throw isDropped(error) ? new ServerLost(true) : error;
    }
  }

  private async launch(): Promise<void> {
    await this.stop();
    this.update("starting");
    try {
      const { executable, version } = await findServer(this.extensionPath);
      this.log.info(`Starting ${version}: ${executable.command}`);
      this.program = executable.command;
      const client = new QuietClient("devrites", "DevRites", executable, this.clientOptions());
      this.client = client;
      this.listenTo(client);
      await this.watchdog.watch(client.start());
      // After a crash the library starts the server again, a few times.
      client.onDidChangeState(({ newState }) => {
        if (newState === State.Running) {
          void this.tryRefresh();
        }
      });
      this.watchdog.ping(client);
      await this.tryRefresh();
    } catch (error) {
      this.update("stopped");
      this.log.error(messageOf(error));
      this.sayTrouble(messageOf(error), { "Open Setting": OPEN_SETTING, "Try Again": "devrites.restart" });
    }
  }

  private clientOptions(): LanguageClientOptions {
    return {
      documentSelector: [ROOT_FILES],
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationOptions: () => ({ managesBuffers: true, ...settings() }),
      // Without a handler the library shows an error of its own.
      initializationFailedHandler: () => false,
      middleware: {
        sendRequest: (type, params, token, next) => this.watchdog.watch(next(type, params, token)),
        executeCommand: (command, args, next): unknown =>
          WRITING_COMMANDS.includes(command) ? this.intercept(command, args[0] as Target) : next(command, args),
      },
    };
  }

  private listenTo(client: LanguageClient): void {
    client.onNotification(StatusChanged, (change) => {
      if (client === this.client) {
        this.update(this.health ?? "starting", applyChange(this.status, change));
      }
    });
    // The library's own handler would let a file's name become a link.
    client.onNotification(ShowMessageNotification.type, ({ type, message }) => {
      notify(type === MessageType.Error ? "Error" : type === MessageType.Warning ? "Warning" : "Information", message);
    });
    client.onDidChangeState(({ newState }) => {
      if (client === this.client) {
        this.update(HEALTH[newState]);
        this.sayStopped();
      }
    });
  }

  private hangChanged(): void {
    if (this.isHung) {
      this.sayTrouble("The DevRites server does not answer, so a pause may go unnoticed.", REMEDIES);
    } else if (this.health !== "stopped") {
      this.clearTrouble();
    }
    this.changes.fire([]);
  }

  private sayTrouble(text: string, links: Record<string, string>): void {
    this.clearTrouble();
    this.trouble = createLastingNotice(() => this.clearTrouble());
    this.trouble.say(shortened(text, 700), links);
  }

  private clearTrouble(): void {
    this.trouble?.dispose();
    this.trouble = undefined;
  }

  private update(health: Health, status = NO_STATUS): void {
    if (this.health === "stopped" && health !== "stopped") {
      this.clearTrouble();
    }
    if (health !== this.health || !isDeepStrictEqual(status, this.status)) {
      this.health = health;
      this.status = status;
      this.changes.fire(status.inbox.new);
    }
  }
}
