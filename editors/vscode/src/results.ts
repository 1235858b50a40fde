// Telling the user how a command ended, with buttons for what can be done next.

import { env } from "vscode";
import { isChangeable, isClosed, type Submission } from "./answering";
import type { Draft } from "./drafts";
import { actionOf, copyMessage } from "./next";
import { type Buttons, notify } from "./notify";
import { CLEAR_PAUSE, DROP, type Outcome, RECORD_AGAIN, refusalOf, RESOLVE, SUPERSEDE, type Target } from "./protocol";
import { type Server, ServerLost } from "./server";
import { findWorkspace, nameOf } from "./status";
import { messageOf, shortened } from "./text";

export class Results {
  constructor(
    private readonly server: Server,
    private readonly run: (command: string, target?: Target, draft?: Draft) => Promise<void>,
  ) {}

  report({ message, next, files }: Outcome, { command, target: { uri, id } }: Submission): void {
    const { status } = this.server;
    if (command === SUPERSEDE && files.length === 0) {
      notify("Information", `Nothing was recorded in ${nameOf(status, uri)}: ${id} already has this answer.`);
      return;
    }
    // The server starts with the slug, which other worktrees have too.
    const prefix = `${findWorkspace(status, uri)?.slug ?? ""}: `;
    const result = `${nameOf(status, uri)}: ${message.startsWith(prefix) ? message.slice(prefix.length) : message}`;
    const { step, paused_on: pausedOn } = next;
    const pause = pausedOn ? ` ${pausedOn} still holds the pause.` : "";
    const advice = step && step.kind !== "agent" ? step.label : next.advice;

    const buttons: Buttons = {};
    if (pausedOn) {
      buttons.Answer = () => this.run(RESOLVE, { uri, id: pausedOn });
    }
    const action = step && actionOf(uri, step);
    if (action) {
      buttons[action.button] = () => this.run(action.command, action.target);
    } else if (step) {
      buttons.Copy = () => copyMessage(this.server, nameOf(status, uri), step);
    }
    if (command === RESOLVE || command === DROP) {
      buttons["Change Answer"] = () => this.run(SUPERSEDE, { uri, id });
    }
    notify("Information", `${shortened(result, 700)}${pause} Next: ${advice}`, buttons);
  }

  async refuse(error: unknown, command: string, target?: Target, draft?: Draft): Promise<void> {
    const place = target ? ` in ${nameOf(this.server.status, target.uri)}` : "";
    if (refusalOf(error).half_done) {
      const again = () => this.run(command, target, draft);
      notify("Error", `Half done${place}: ${messageOf(error)}`, { "Try Again": again });
      return;
    }
    const text = draft?.text;
    const kept = text ? ` Your text is kept: "${text}"` : "";
    const asked = target && { uri: target.uri, id: target.id };
    const copy: Buttons = text ? { "Copy Text": () => env.clipboard.writeText(text) } : {};
    if (!(error instanceof ServerLost)) {
      const buttons = { ...(await this.waysOn(command, asked, draft)), ...copy };
      notify("Error", `Not recorded${place}: ${messageOf(error).replace(/\.$/, "")}.${kept}`, buttons);
      return;
    }
    // The cause has a notice of its own, which goes once the server is back. This one says only what stays true.
    this.server.sayStopped();
    if (asked) {
      const outcome = error.wasSent ? `No reply came${place}, so it may not be recorded.` : `Not recorded${place}.`;
      notify("Error", outcome + kept, { "Try Again": () => this.run(command, asked, draft), ...copy });
    }
  }

  /** Only what can succeed: a question that was closed meanwhile cannot be answered, but its answer can be changed. */
  private async waysOn(command: string, target?: Target, draft?: Draft): Promise<Buttons> {
    const again = { "Try Again": () => this.run(command, target, draft) };
    if (!target || command === CLEAR_PAUSE) {
      return again;
    }
    // The request fails if the workspace is gone, or the server has just died. The refusal has said so.
    const question = await this.server.question(target).catch(() => null);
    if (!question) {
      return {};
    }
    if (command === RECORD_AGAIN) {
      return question.earlier_answer === null ? {} : again;
    }
    if (isChangeable(question)) {
      return command === SUPERSEDE ? again : { "Change Answer": () => this.run(SUPERSEDE, target, draft) };
    }
    return command === SUPERSEDE || isClosed(question) ? {} : again;
  }
}
