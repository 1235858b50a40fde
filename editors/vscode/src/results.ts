// Telling the user how a command ended, with buttons for what can be done next.

import { env } from "vscode";
import { editedIn } from "./buffers";
import type { Drafts } from "./drafts";
import { namesIn } from "./names";
import { copyCommand, RESTART_BUTTON } from "./next";
import { type Buttons, notify } from "./notify";
import { CLEAR_PAUSE, DROP, isHalfDone, type Outcome, RESOLVE, SUPERSEDE, type Target } from "./protocol";
import type { Server } from "./server";
import { findQuestion, findWorkspace, folderOf } from "./status";
import { messageOf, shortened } from "./text";

export class Results {
  constructor(
    private readonly server: Server,
    private readonly drafts: Drafts,
    private readonly run: (command: string, target?: Target) => Promise<void>,
  ) {}

  report({ message, next }: Outcome, command: string, { uri, id }: Target): void {
    const { status } = this.server;
    // The server starts with the slug, which other worktrees have too.
    const prefix = `${findWorkspace(status, uri)?.slug ?? ""}: `;
    const result = `${namesIn(status)(uri)}: ${message.startsWith(prefix) ? message.slice(prefix.length) : message}`;
    const pause = next.paused_on ? ` ${next.paused_on} still holds the pause.` : "";
    const advice = next.question ? `answer ${next.question}` : next.advice;

    const buttons: Buttons = {};
    const nextId = next.question ?? next.paused_on;
    if (nextId) {
      buttons.Answer = () => this.run(RESOLVE, { uri, id: nextId });
    }
    if (!next.question) {
      buttons.Copy = () => copyCommand(this.server, uri, next.command);
    }
    if (command === RESOLVE || command === DROP) {
      buttons["Change Answer"] = () => this.run(SUPERSEDE, { uri, id });
    }
    notify("Information", `${shortened(result, 700)}${pause} Next: ${advice}`, buttons);
  }

  async refuse(error: unknown, command: string, target?: Target): Promise<void> {
    const place = target ? ` in ${namesIn(this.server.status)(target.uri)}` : "";
    if (isHalfDone(error)) {
      notify("Error", `Half done${place}: ${messageOf(error)}`, { "Try Again": () => this.run(command, target) });
      return;
    }
    const draft = target && this.drafts.get(command, target)?.text;
    const kept = draft ? ` Your text is kept: "${draft}"` : "";
    notify("Error", `Not recorded${place}: ${messageOf(error).replace(/\.$/, "")}.${kept}`, {
      ...(await this.waysOn(command, target && { uri: target.uri, id: target.id })),
      ...(draft && { "Copy Text": () => env.clipboard.writeText(draft) }),
    });
  }

  /** Only what can succeed: a question that was closed meanwhile cannot be answered, but its answer can be changed. */
  private async waysOn(command: string, target?: Target): Promise<Buttons> {
    if (this.server.health === "stopped") {
      return RESTART_BUTTON;
    }
    const again = { "Try Again": () => this.run(command, target) };
    if (!target || command === CLEAR_PAUSE) {
      return again;
    }
    try {
      if (command !== SUPERSEDE && findQuestion(await this.server.refresh(target.uri), target)) {
        return again;
      }
      const [closed] = await this.server.answers(target);
      if (!closed) {
        // The question may be in a buffer that could not be saved.
        return editedIn(folderOf(target.uri)).length > 0 ? again : {};
      }
      return command === SUPERSEDE ? again : { "Change Answer": () => this.run(SUPERSEDE, target) };
    } catch {
      // The workspace is gone, or the server has just died. The refusal has said so.
      return {};
    }
  }
}
