// From a question to its answer on the disk.

import { type Uri, window } from "vscode";
import type { AnswerBuffers } from "./answer-buffers";
import { Answering, type Submission, submissionOf } from "./answering";
import { compareWithDisk, reload } from "./buffers";
import type { Draft, Drafts } from "./drafts";
import { notify } from "./notify";
import type { OldDrafts } from "./old-drafts";
import { askAboutEdits, askWhichAnswer, askWhichLostAnswer, askWhichQuestion, COMPARE } from "./prompts";
import { DROP, type Outcome, RECORD_AGAIN, refusalOf, RESOLVE, SUPERSEDE, takesText, type Target } from "./protocol";
import { Results } from "./results";
import type { Server } from "./server";
import { isLost, isWaiting, openQuestions, targetOf } from "./status";

export class Inbox {
  private readonly answering: Answering;
  private readonly results: Results;

  constructor(
    private readonly server: Server,
    private readonly drafts: Drafts,
    private readonly oldDrafts: OldDrafts,
    private readonly buffers: AnswerBuffers,
  ) {
    this.answering = new Answering(server, drafts, oldDrafts, buffers);
    this.results = new Results(server, (command, target, draft) => this.run(command, target, draft));
  }

  /** Answers a question on which an agent waits, first asking which if there are several. */
  async answerWaiting(): Promise<void> {
    const open = await askWhichQuestion(this.server.status.inbox.items.filter(isWaiting), "Answer which agent?");
    if (open) {
      await this.run(RESOLVE, targetOf(open));
    }
  }

  /** Records the answer of several lines at `uri`. */
  async recordBuffer(uri: Uri | undefined = window.activeTextEditor?.document.uri): Promise<void> {
    // A file of version 0.2 has help in it, so the user first gets to see it as a draft.
    const old = uri && this.oldDrafts.fileAt(uri);
    if (old) {
      await this.run(old.command, old.target);
      return;
    }
    const buffer = uri && (await this.buffers.finish(uri));
    if (buffer) {
      const { command, target, draft } = submissionOf(buffer.command, buffer.target, buffer.draft);
      await this.run(command, target, draft);
    }
  }

  /**
   * Runs one of the server's commands, first asking for the question and the text where they are not given. `draft`
   * holds the given text, or else that of an attempt which was refused.
   */
  async run(command: string, given?: Target, draft?: Draft): Promise<void> {
    let attempt: Pick<Submission, "command"> & Partial<Submission> = { command, target: given, draft };
    try {
      await this.server.ensureStarted();
      const target = given ?? (await this.pickTarget(command));
      if (!target) {
        return;
      }
      attempt = { command, target, draft };
      const needsText = target.text === undefined && takesText(command);
      const submission = needsText ? await this.answering.ask(command, target, draft) : { command, target, draft };
      if (submission) {
        attempt = submission;
        const outcome = await this.execute(submission);
        if (submission.draft) {
          await this.drafts.forget(submission.draft);
        }
        this.results.report(outcome, submission);
      }
    } catch (error) {
      await this.results.refuse(error, attempt.command, attempt.target, attempt.draft);
    }
  }

  private async pickTarget(command: string): Promise<Target | undefined> {
    const status = await this.server.refresh();
    if (command === SUPERSEDE) {
      const answers = await this.server.answers();
      if (answers.length === 0) {
        notify("Information", "No DevRites question has been answered.");
        return undefined;
      }
      const closed = await askWhichAnswer(status, answers);
      return closed && { uri: closed.uri, id: closed.id };
    }
    if (command === RECORD_AGAIN) {
      const losses = status.inbox.items.filter(isLost);
      if (losses.length === 0) {
        notify("Information", "No DevRites answer is lost.");
      }
      const loss = await askWhichLostAnswer(losses);
      return loss && targetOf(loss);
    }
    const questions = openQuestions(status);
    if (questions.length === 0) {
      notify("Information", "No DevRites question is open.");
    }
    const open = await askWhichQuestion(questions, `${command === DROP ? "Drop" : "Resolve"} which question?`);
    return open && targetOf(open);
  }

  /** The server merges and writes any unsaved edits. Where that would lose something, it has the user decide. */
  private async execute({ command, target }: Submission): Promise<Outcome> {
    const decisions: string[] = [];
    for (;;) {
      try {
        const outcome = await this.server.execute(command, { ...target, human: true, decisions });
        await reload(outcome.reload);
        return outcome;
      } catch (error) {
        const { ask, reload: written = [] } = refusalOf(error);
        await reload(written);
        if (!ask) {
          throw error;
        }
        const choice = await askAboutEdits(ask);
        if (choice === COMPARE) {
          await compareWithDisk(ask.uri);
        }
        if (choice === COMPARE || choice === undefined) {
          throw error;
        }
        decisions.push(choice.decision);
      }
    }
  }
}
