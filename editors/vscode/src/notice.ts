// The one notice of the agents that need the user. It follows the status, so it neither misses nor outlives a pause.

import { Disposable, type Memento, workspace as editor } from "vscode";
import { namesIn } from "./names";
import { createLastingNotice, type LastingNotice } from "./notify";
import type { Server } from "./server";
import { halts, lostAnswers, pauses, wording } from "./status";
import { ANSWER_WAITING, RESTORE_ANSWER } from "./status-bar";
import { againLabel, onOneLine, shortened } from "./text";
import { SHOW_VIEW } from "./view";

const DISMISSED = "dismissed";
const MAX_NAMED = 5;

interface Need {
  key: string;
  /** Such as "seed-swap is stuck". */
  headline: string;
  detail: string;
  /** The links that meet it, from a label to a command's id. */
  links: Record<string, string>;
}

export class Notice implements Disposable {
  private notice?: LastingNotice;
  private shown: Need[] = [];
  /** Between the agent's writes to its two files a workspace is stuck for a moment. These have been so for longer. */
  private halted?: Set<string>;
  private readonly listeners: Disposable;

  /** `memory` keeps what the user has dismissed, also across a reload of the window. */
  constructor(
    private readonly server: Server,
    private readonly memory: Memento,
  ) {
    this.listeners = Disposable.from(
      server.onDidChange(() => this.update()),
      server.onDidHalt((uri) => {
        this.halted?.add(uri);
        this.update();
      }),
      editor.onDidChangeConfiguration(() => this.update()),
    );
  }

  dispose(): void {
    this.listeners.dispose();
    this.show([]);
  }

  private update(): void {
    if (this.server.health !== "running") {
      this.halted = undefined;
      this.show([]);
      return;
    }
    // To a server that has only just started nothing is new, so all that its first status lists is taken.
    const uris = halts(this.server.status).map(({ uri }) => uri);
    this.halted = new Set(uris.filter((uri) => this.halted?.has(uri) ?? true));

    const needs = this.needs();
    const before = this.memory.get<string[]>(DISMISSED, []);
    const dismissed = before.filter((key) => needs.some((need) => need.key === key));
    if (dismissed.length < before.length) {
      void this.memory.update(DISMISSED, dismissed);
    }
    const isWanted = editor.getConfiguration("devrites").get<boolean>("notifications");
    this.show(isWanted ? needs.filter(({ key }) => !dismissed.includes(key)) : []);
  }

  private needs(): Need[] {
    const { status } = this.server;
    const nameOf = namesIn(status);
    const needs: Need[] = [];
    const losses = lostAnswers(status);
    for (const { workspace, lost } of losses) {
      needs.push({
        key: `${workspace.uri} ${lost.id} lost ${lost.answer}`,
        headline: `${nameOf(workspace.uri)} has lost your answer`,
        detail: `"${onOneLine(lost.answer)}" (${wording(lost)})`,
        links: { [againLabel(losses.length === 1 ? lost.status : null)]: RESTORE_ANSWER },
      });
    }
    // A stale copy also brings the pause back, or leaves the workspace stuck. Recording the answer again mends both.
    for (const { workspace, question } of pauses(status)) {
      if (!workspace.lost_answers.some(({ id }) => id === question.id)) {
        const headline = `${nameOf(workspace.uri)} waits for you`;
        const links = { Answer: ANSWER_WAITING };
        needs.push({ key: `${workspace.uri} ${question.id}`, headline, detail: wording(question), links });
      }
    }
    for (const { uri, state, reason } of halts(status)) {
      const isSettled = this.halted?.has(uri) || status.unreadable_roots.some(({ root }) => root === uri);
      const isExplained = state === "stuck" && losses.some(({ workspace }) => workspace.uri === uri);
      if (isSettled && !isExplained) {
        needs.push({ key: `${uri} ${state}`, headline: `${nameOf(uri)} is ${state}`, detail: reason, links: {} });
      }
    }
    return needs;
  }

  private show(needs: Need[]): void {
    // The notice may have been hidden, and only a new one comes to the front.
    const hasNews = needs.some(({ key }) => !this.shown.some((shown) => shown.key === key));
    if (hasNews || needs.length === 0) {
      this.notice?.dispose();
      this.notice = undefined;
    }
    this.shown = needs;
    if (needs.length > 0) {
      this.notice ??= createLastingNotice(() => this.dismiss());
      const links = Object.fromEntries(needs.flatMap((need) => Object.entries(need.links)));
      this.notice.say(describe(needs), { ...links, Show: SHOW_VIEW });
    }
  }

  private dismiss(): void {
    const keys = this.shown.map(({ key }) => key);
    void this.memory.update(DISMISSED, [...this.memory.get<string[]>(DISMISSED, []), ...keys]);
    this.show([]);
  }
}

/** VS Code cuts a notification off at 1,000 characters, and the links come last. */
function describe(needs: Need[]): string {
  const [first] = needs;
  if (first && needs.length === 1) {
    return shortened(`${first.headline}: ${first.detail}`, 800);
  }
  const headlines = [...new Set(needs.map(({ headline }) => headline))];
  const more = headlines.length > MAX_NAMED ? `, and ${headlines.length - MAX_NAMED} more` : "";
  return shortened(`${headlines.slice(0, MAX_NAMED).join(", ")}${more}.`, 800);
}
