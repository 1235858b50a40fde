// From the notice of a pause to its answer on the disk.

import { env, type Memento, workspace as editor } from "vscode";
import { editedIn } from "./buffers";
import { notify } from "./notify";
import { askForAnswer, askForReason, askWhichQuestion } from "./prompts";
import { DROP, isHalfDone, type Outcome, type Question, RESOLVE, type Target } from "./protocol";
import type { Saver } from "./saving";
import type { Server } from "./server";
import { findQuestion, findWorkspace, folderOf, namesAmong, openQuestions, targetOf } from "./status";
import { messageOf } from "./text";

/** What the user has typed at a prompt and is not recorded yet. */
interface Draft {
  text: string;
  /** The answer in the file from which the text began. */
  typed?: string;
}

export class Inbox {
  /** `drafts` holds each text from when it is typed until it is on the disk, also across a reload of the window. */
  constructor(
    private readonly server: Server,
    private readonly saver: Saver,
    private readonly drafts: Memento,
  ) {}

  announce(pause: Target): void {
    const { workspaces } = this.server;
    const workspace = findWorkspace(workspaces, pause.uri);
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
      if (target && target.text === undefined && closesQuestion(command)) {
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

  private async findOpenQuestion(target: Target): Promise<Question> {
    let question = findQuestion(await this.server.refresh(target.uri), target);
    // The buffer and the disk may differ in this very question, as when the user has just written it.
    if (!question && editedIn(folderOf(target.uri)).length > 0) {
      await this.saver.save(folderOf(target.uri));
      question = findQuestion(await this.server.refresh(target.uri), target);
    }
    if (!question) {
      throw new Error(`${target.id} is not an open question in questions.md`);
    }
    return question;
  }

  private async askForText(command: string, target: Target): Promise<Target | undefined> {
    const question = await this.findOpenQuestion(target);
    const key = draftKey(command, target);
    // A draft takes the place of the answer in the file. If that has changed since, the user has not seen it here.
    const draft = this.drafts.get<Draft>(key);
    const typed = draft ? draft.typed : (question.typed_answer ?? undefined);
    const text = await (command === DROP ? askForReason : askForAnswer)(question, draft?.text ?? typed ?? "");
    if (text === undefined) {
      return undefined;
    }
    if (text.trim() && !question.options.some((option) => option.text === text)) {
      await this.drafts.update(key, { text, typed } satisfies Draft);
    }
    return { uri: target.uri, id: target.id, question: question.question ?? undefined, text, typed: typed ?? "" };
  }

  private async record(command: string, target: Target): Promise<Outcome> {
    await this.saver.save(folderOf(target.uri));
    const outcome = await this.server.execute(command, closesQuestion(command) ? { ...target, human: true } : target);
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
    const draft = target && this.drafts.get<Draft>(draftKey(command, target))?.text;
    const kept = draft ? ` Your text is kept: "${draft}"` : "";
    notify("Error", `Not recorded: ${cause.replace(/\.$/, "")}.${kept}`, {
      "Try Again": () => this.run(command, target && { uri: target.uri, id: target.id }),
      ...(draft && { "Copy Text": () => env.clipboard.writeText(draft) }),
    });
  }
}

function closesQuestion(command: string): boolean {
  return command === RESOLVE || command === DROP;
}

function draftKey(command: string, { uri, id }: Target): string {
  return `draft ${command} ${folderOf(uri).fsPath} ${id}`;
}
