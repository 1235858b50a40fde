// What the client library lacks: it waits for a reply for ever, and shows errors that cannot be taken back.

import { ErrorCodes, LanguageClient, ResponseError } from "vscode-languageclient/node";

/** Longer than the server waits for a workspace's lock. */
const REPLY_TIMEOUT_MS = 10_000;
const PING_INTERVAL_MS = 30_000;

/** Its errors go only to the log. The library's notice of a crash would stay after the server is back. */
export class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

/** Whether a request failed because its connection ended. */
export function isDropped(error: unknown): boolean {
  const codes: number[] = [
    ErrorCodes.PendingResponseRejected,
    ErrorCodes.ConnectionInactive,
    ErrorCodes.MessageWriteError,
  ];
  return error instanceof ResponseError && codes.includes(error.code);
}

/** Notices a server that runs and does not answer. */
export class Watchdog {
  /** Each request that has no reply yet, as the function that gives it up. */
  private readonly pending = new Set<() => void>();
  private readonly overdue = new Set<() => void>();
  private pings?: NodeJS.Timeout;

  /** `changed` is called whenever `isOverdue` changes. */
  constructor(private readonly changed: () => void) {}

  get isOverdue(): boolean {
    return this.overdue.size > 0;
  }

  /** Gives `reply`, however late. A command may still write, so the delay alone does not make it a failure. */
  async watch<T>(reply: Promise<T>): Promise<T> {
    let giveUp!: () => void;
    const givenUp = new Promise<never>((_, reject) => {
      giveUp = () => reject(new ResponseError(ErrorCodes.PendingResponseRejected, "The server was stopped"));
    });
    this.pending.add(giveUp);
    const timer = setTimeout(() => {
      this.overdue.add(giveUp);
      if (this.overdue.size === 1) {
        this.changed();
      }
    }, REPLY_TIMEOUT_MS);
    try {
      return await Promise.race([reply, givenUp]);
    } finally {
      clearTimeout(timer);
      this.pending.delete(giveUp);
      if (this.overdue.delete(giveUp) && !this.isOverdue) {
        this.changed();
      }
    }
  }

  /** While the user works on other files nothing asks the server. It must refuse this request, and that is a reply. */
  ping(client: LanguageClient): void {
    this.pings = setInterval(() => {
      if (client.isRunning() && this.pending.size === 0) {
        client.sendRequest("$/ping").catch(() => undefined);
      }
    }, PING_INTERVAL_MS);
  }

  /** Ends the pings, and fails every request that still waits. */
  reset(): void {
    clearInterval(this.pings);
    for (const giveUp of this.pending) {
      giveUp();
    }
  }
}
