// Getting the text for a command: a lost answer, an option, a draft, or what the user types.

import type { AnswerBuffers } from "./answer-buffers";
import { askForAnswer, askToContinue, type Prompt, type Reply } from "./answer-prompts";
import { type Draft, type Drafts, newDraft, ownerOf } from "./drafts";
import type { OldDrafts } from "./old-drafts";
import { DROP, type QuestionDetails, RECORD_AGAIN, SUPERSEDE, type Target } from "./protocol";
import type { Server } from "./server";
import { nameOf, wording } from "./status";
import { hasSeveralLines, optionLine, referenceLine } from "./text";

/** A command with all that it needs. */
export interface Submission {
  command: string;
  target: Target;
  /** Where the text is kept until it is recorded, if the user wrote it. */
  draft?: Draft;
}

export function submissionOf(command: string, target: Target, draft: Draft): Submission {
  const { text, typed } = draft;
  return { command, target: { ...target, text, typed, keepLines: hasSeveralLines(text) }, draft };
}

export class Answering {
  constructor(
    private readonly server: Server,
    private readonly drafts: Drafts,
    private readonly oldDrafts: OldDrafts,
    private readonly buffers: AnswerBuffers,
  ) {}

  /**
   * Undefined if the user gives up, or goes on in an editor. `refused` is the text of an attempt that the user repeats.
   * It is offered even if the question has been reworded since.
   */
  async ask(command: string, { uri, id }: Target, refused?: Draft): Promise<Submission | undefined> {
    const question = await this.lookUp(command, { uri, id });
    const target = { uri, id, question: question.question ?? undefined };
    const owner = ownerOf(command, question);
    await this.oldDrafts.adopt(command, target, question);
    if (refused && this.drafts.has(refused)) {
      await this.drafts.keep({ ...refused, owner });
    }

    // The box holds one line only, and a text in it would filter out the row of a lost answer.
    const inFile = question.typed_answer ?? "";
    const fromFile = newDraft(owner, inFile, inFile);
    const startsInBox = !hasSeveralLines(inFile) && question.earlier_answer === null;
    let draft = startsInBox ? fromFile : newDraft(owner);
    const name = nameOf(this.server.status, uri);
    const prompt: Prompt = {
      title: `${command === DROP ? "Drop: " : ""}${wording(question)} (${question.gate ? `${question.gate}, ` : ""}${name})`,
      question,
      isDrop: command === DROP,
      onType: (text) => void this.drafts.keep({ ...draft, text }),
    };
    const offered = [...this.drafts.list(owner), ...(inFile && !startsInBox ? [fromFile] : [])];

    let reply: Reply | undefined = await askForAnswer(prompt, draft.text, offered);
    if (reply?.kind === "draft") {
      draft = reply.draft;
      const needsEditor = hasSeveralLines(draft.text) || this.buffers.pathOf(draft) !== undefined;
      reply = needsEditor ? { kind: "editor", text: draft.text } : await askToContinue(prompt, draft.text);
    }
    if (!reply) {
      return undefined;
    }
    if (reply.kind === "again") {
      return { command: RECORD_AGAIN, target };
    }
    if (reply.kind === "option") {
      return { command, target: { ...target, text: reply.text, option: true, typed: "" } };
    }
    draft = { ...draft, text: reply.text };
    await this.drafts.keep(draft);
    if (reply.kind === "typed") {
      return submissionOf(command, target, draft);
    }
    const help = [prompt.title, ...question.options.map(optionLine), ...question.context.map(referenceLine)];
    await this.buffers.open(
      {
        command,
        target,
        draft: { ...draft, text: draft.text || (question.answer ?? "") },
        help,
      },
      name,
    );
    return undefined;
  }

  private async lookUp(command: string, target: Target): Promise<QuestionDetails> {
    const question = await this.server.question(target);
    if (command === SUPERSEDE) {
      if (!question || !isChangeable(question)) {
        throw new Error(`${target.id} has no answer to change, or a later question has superseded it`);
      }
    } else if (!question || isClosed(question)) {
      throw new Error(`${target.id} is no longer an open question`);
    }
    return question;
  }
}

export function isClosed({ status }: QuestionDetails): boolean {
  return status === "answered" || status === "dropped";
}

export function isChangeable(question: QuestionDetails): boolean {
  return question.is_entry || (isClosed(question) && question.superseded_by === null);
}
