// From the notice of a pause to its answer on the disk.

import { env, type Memento, workspace as editor } from "vscode";
import type { Buffers } from "./buffers";
import { notify } from "./notify";
import { askForAnswer, askForReason, askWhichQuestion } from "./prompts";
import { DROP, isHalfDone, type Outcome, RESOLVE, type Target } from "./protocol";
import type { Server } from "./server";
import { findQuestion, findWorkspace, folderOf, namesAmong, openQuestions, targetOf } from "./status";
import { messageOf } from "./text";

export class Inbox {
  /** `drafts` holds each text from when it is typed until it is on the disk, also across a reload of the window. */
  constructor(
    private readonly server: Server,
    private readonly buffers: Buffers,
    private readonly drafts: Memento,
  ) {}

  announce(pause: Target): void {
    const { workspaces } = this.server;
    const workspace = findWorkspace(workspaces, pause.uri);
    // The status is of the buffers, and one with unsaved edits lacks a question that was just written.
    const asks = findQuestion(workspaces, pause)?.question ?? pause.id;
    if (workspace && editor.getConfiguration("devrites").get("notifications")) {
      notify("Warning", `${namesAmong(workspaces)(workspace)} waits for you: ${asks}`, {
        Answer: () => this.run(RESOLVE, pause),
      });
    }
  }

  /** Runs one of the server's commands, first asking for the question and the text where they are not given. */
  async run(command: string, given?: Target): Promise<void> {
    let target = given;
    try {
      await this.server.ensureStarted();
      target ??= await this.pickQuestion(command);
      if (target && target.text === undefined && [RESOLVE, DROP].includes(command)) {
        target = await this.askForText(command, target);
      }
      if (target) {
        this.report(await this.record(command, target), target);
      }
    } catch (error) {
      if (isHalfDone(error)) {
        notify("Error", messageOf(error), { "Try Again": () => this.run(command, target) });
      } else {
        this.refuse(messageOf(error), command, target);
      }
    }
  }

  private async pickQuestion(command: string): Promise<Target | undefined> {
    const workspaces = await this.server.refresh();
    if (openQuestions(workspaces).length === 0) {
      notify("Information", "No DevRites question is open.");
    }
    const open = await askWhichQuestion(workspaces, `${command === DROP ? "Drop" : "Resolve"} which question?`);
    return open && targetOf(open);
  }

  private async askForText(command: string, target: Target): Promise<Target | undefined> {
    const question = findQuestion(await this.server.refresh(target.uri), target);
    if (!question) {
      await this.buffers.savable(folderOf(target.uri));
      throw new Error(`${target.id} is not an open question in questions.md`);
    }
    const draft = this.drafts.get<string>(draftKey(command, target)) ?? question.typed_answer ?? "";
    const text = await (command === DROP ? askForReason : askForAnswer)(question, draft);
    if (text?.trim() && !question.options.some((option) => option.text === text)) {
      await this.drafts.update(draftKey(command, target), text);
    }
    return text === undefined ? undefined : { ...target, text };
  }

  private async record(command: string, target: Target): Promise<Outcome> {
    await this.buffers.save(folderOf(target.uri));
    const outcome = await this.server.execute(command, target);
    await this.drafts.update(draftKey(command, target), undefined);
    return outcome;
  }

  private report({ message, next }: Outcome, { uri }: Target): void {
    const id = next.paused_on;
    const pause = id ? ` ${id} still holds the pause.` : "";
    notify("Information", `${message}${pause} Next: ${next.advice}`, {
      ...(id && { Answer: () => this.run(RESOLVE, { uri, id }) }),
      Copy: () => env.clipboard.writeText(next.command),
    });
  }

  private refuse(cause: string, command: string, target?: Target): void {
    const draft = target && this.drafts.get<string>(draftKey(command, target));
    const kept = draft ? ` Your text is kept: "${draft}"` : "";
    notify("Error", `Not recorded: ${cause}.${kept}`, {
      "Try Again": () => this.run(command, target && { uri: target.uri, id: target.id }),
      ...(draft && { "Copy Text": () => env.clipboard.writeText(draft) }),
    });
  }
}

function draftKey(command: string, { uri, id }: Target): string {
  return `${command} ${folderOf(uri).fsPath} ${id}`;
}
