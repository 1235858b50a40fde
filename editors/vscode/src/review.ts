// What the agents have decided alone: the list, and agreeing to it.

import { isDeepStrictEqual } from "node:util";
import { EventEmitter } from "vscode";
import type { Inbox } from "./inbox";
import { notify } from "./notify";
import { AGREE, type Decision, type Review, type Target, WITHDRAW } from "./protocol";
import type { Server } from "./server";
import { messageOf } from "./text";

const NOTHING: Review = { items: [], count: 0, gaps: [] };

export class Reviewing {
  review = NOTHING;
  /** The agreements that can be taken back, the latest last. */
  agreed: Target[] = [];

  private readonly changes = new EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  private isReading = false;
  private isOutdated = false;

  constructor(
    private readonly server: Server,
    private readonly inbox: Inbox,
  ) {}

  /** Reads the list again. A busy agent causes one request at a time. */
  async refresh(): Promise<void> {
    this.isOutdated = true;
    if (this.isReading) {
      return;
    }
    this.isReading = true;
    while (this.isOutdated) {
      this.isOutdated = false;
      const review = await this.read();
      if (!isDeepStrictEqual(review, this.review)) {
        this.review = review;
        this.changes.fire();
      }
    }
    this.isReading = false;
  }

  /** For a row of the view, where the row's going is the reply. */
  async agreeTo({ agree }: Decision): Promise<void> {
    const [target] = agree.arguments;
    if (agree.command === AGREE) {
      await this.record(AGREE, target);
      return;
    }
    // This answers an open question, which can only be changed. "The last agreement" must not mean an earlier one.
    this.agreed = [];
    this.changes.fire();
    await this.inbox.run(agree.command, target);
  }

  /** For a code action. */
  async agree(target: Target): Promise<void> {
    const message = await this.record(AGREE, target);
    if (message) {
      notify("Information", message, { "Take Back": () => this.takeBack(target) });
    }
  }

  async takeBack(target = this.agreed.at(-1)): Promise<void> {
    const message = target ? await this.record(WITHDRAW, target) : "There is no agreement to take back.";
    if (message) {
      notify("Information", message);
    }
  }

  /** Gives the server's message, or undefined after a refusal. */
  private async record(command: string, target: Target): Promise<string | undefined> {
    // One that cannot be taken back any more must not stand in the way of those before it.
    this.agreed = this.agreed.filter((other) => command === AGREE || other !== target);
    try {
      const { message } = await this.server.execute<{ message: string }>(command, target);
      if (command === AGREE) {
        this.agreed.push(target);
      }
      return message;
    } catch (error) {
      notify("Error", `Not recorded: ${messageOf(error)}`);
      return undefined;
    } finally {
      this.changes.fire();
      void this.refresh();
    }
  }

  private async read(): Promise<Review> {
    const count = this.server.status.inbox.unreviewed;
    if (count === 0) {
      return NOTHING;
    }
    return this.server.review().catch((error: unknown) => ({ items: [], count, gaps: [messageOf(error)] }));
  }
}
