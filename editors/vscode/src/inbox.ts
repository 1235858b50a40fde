// From a question to its answer on the disk.

import type { AnswerBuffers } from "./answer-buffers";
import { editedIn } from "./buffers";
import type { Drafts } from "./drafts";
import { namesIn } from "./names";
import { notify } from "./notify";
import { askForAnswer, askForReason, askWhichAnswer, askWhichQuestion, type Prompt } from "./prompts";
import {
  CLEAR_PAUSE,
  type ClosedQuestion,
  DROP,
  type Outcome,
  type Question,
  RESOLVE,
  SUPERSEDE,
  type Target,
} from "./protocol";
import { Results } from "./results";
import type { Saver } from "./saving";
import type { Server } from "./server";
import { findQuestion, folderOf, openQuestions, pauses, targetOf, wording } from "./status";
import { hasSeveralLines } from "./text";

export class Inbox {
  private readonly results: Results;

  constructor(
    private readonly server: Server,
    private readonly saver: Saver,
    private readonly drafts: Drafts,
    private readonly buffers: AnswerBuffers,
  ) {
    this.results = new Results(server, drafts, (command, target) => this.run(command, target));
  }

  /** Answers a question on which an agent waits, first asking which if there are several. */
  async answerWaiting(): Promise<void> {
    const { status } = this.server;
    const open = await askWhichQuestion(status, pauses(status), "Answer which agent?");
    if (open) {
      await this.run(RESOLVE, targetOf(open));
    }
  }

  /** Runs one of the server's commands, first asking for the question and the text where they are not given. */
  async run(command: string, given?: Target): Promise<void> {
    let target = given;
    try {
      await this.server.ensureStarted();
      target ??= await (command === SUPERSEDE ? this.pickAnswer() : this.pickQuestion(command));
      if (target && target.text === undefined && command !== CLEAR_PAUSE) {
        target = await this.askForText(command, target);
      }
      if (target) {
        this.results.report(await this.record(command, target), command, target);
      }
    } catch (error) {
      await this.results.refuse(error, command, target);
    }
  }

  private async pickQuestion(command: string): Promise<Target | undefined> {
    const status = await this.server.refresh();
    const questions = openQuestions(status);
    if (questions.length === 0) {
      notify("Information", "No DevRites question is open.");
    }
    const open = await askWhichQuestion(status, questions, `${command === DROP ? "Drop" : "Resolve"} which question?`);
    return open && targetOf(open);
  }

  private async pickAnswer(): Promise<Target | undefined> {
    const status = await this.server.refresh();
    const answers = await this.server.answers();
    if (answers.length === 0) {
      notify("Information", "No DevRites question has been answered.");
      return undefined;
    }
    const closed = await askWhichAnswer(status, answers);
    return closed && { uri: closed.uri, id: closed.id };
  }

  private async findOpenQuestion(target: Target): Promise<Question> {
    let question = findQuestion(await this.server.refresh(target.uri), target);
    // The buffer and the disk may differ in this very question, as when the user has just written it.
    if (!question && editedIn(folderOf(target.uri)).length > 0) {
      await this.saver.save(folderOf(target.uri));
      question = findQuestion(await this.server.refresh(target.uri), target);
    }
    if (!question) {
      throw new Error(`${target.id} is no longer an open question`);
    }
    return question;
  }

  private async findClosedQuestion(target: Target): Promise<ClosedQuestion> {
    await this.server.refresh(target.uri);
    const [closed] = await this.server.answers(target);
    if (!closed) {
      throw new Error(`${target.id} has no answer to change, or a later question has superseded it`);
    }
    return closed;
  }

  /** Undefined if the user gives up, or goes on in an editor. */
  private async askForText(command: string, { uri, id }: Target): Promise<Target | undefined> {
    if (await this.buffers.reveal({ command, target: { uri, id } })) {
      return undefined;
    }
    const question = await (command === SUPERSEDE
      ? this.findClosedQuestion({ uri, id })
      : this.findOpenQuestion({ uri, id }));
    // A draft takes the place of the answer in the file. If that has changed since, the user has not seen it here.
    const draft = this.drafts.get(command, { uri, id });
    const inFile = "typed_answer" in question ? question.typed_answer : null;
    const typed = (draft ? draft.typed : inFile) ?? "";
    const target = { uri, id, question: question.question ?? undefined, typed };
    const prompt: Prompt = {
      title: `${command === DROP ? "Drop in " : ""}${namesIn(this.server.status)(uri)}: ${wording(question)}`,
      options: question.options,
      text: draft?.text ?? typed,
      recorded: "answer" in question ? (question.answer ?? undefined) : undefined,
      onType: (text) => void this.drafts.keep(command, target, text),
    };

    // The box holds one line only.
    const ask = command === DROP ? askForReason : askForAnswer;
    const reply = hasSeveralLines(prompt.text) ? { kind: "editor", text: prompt.text } : await ask(prompt);
    if (reply?.kind === "editor") {
      await this.buffers.open({ command, target }, prompt, reply.text || (prompt.recorded ?? ""));
      return undefined;
    }
    if (reply) {
      // What was typed to find an option is no draft.
      await this.drafts.keep(command, target, reply.kind === "typed" ? reply.text : "");
    }
    return reply && { ...target, text: reply.text };
  }

  private async record(command: string, target: Target): Promise<Outcome> {
    await this.saver.save(folderOf(target.uri));
    if (command === CLEAR_PAUSE) {
      return this.server.execute(command, target);
    }
    const outcome = await this.server.execute(command, { ...target, human: true });
    await this.drafts.keep(command, target, "");
    return outcome;
  }
}
