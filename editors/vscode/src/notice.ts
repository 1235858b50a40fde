// The one notice of the agents that need the user. It follows the status, so it neither misses nor outlives a pause.

import { commands, Disposable, type Memento, workspace as editor } from "vscode";
import { copyMessage } from "./next";
import { createLastingNotice, type LastingNotice } from "./notify";
import type { Item } from "./protocol";
import type { Server } from "./server";
import { isLost, isWaiting } from "./status";
import { ANSWER_WAITING, RESTORE_ANSWER } from "./status-bar";
import { againLabel, shortened } from "./text";
import { SHOW_VIEW } from "./view";

const DISMISSED = "dismissed";
const COPY_NOTICED = "devrites.copyNoticed";
const MAX_NAMED = 5;

export class Notice implements Disposable {
  private notice?: LastingNotice;
  private shown: Item[] = [];
  private readonly listeners: Disposable;

  /** `memory` keeps what the user has dismissed, also across a reload of the window. */
  constructor(
    private readonly server: Server,
    private readonly memory: Memento,
  ) {
    this.listeners = Disposable.from(
      server.onDidChange((newKeys) => this.update(newKeys)),
      editor.onDidChangeConfiguration(() => this.update()),
      commands.registerCommand(COPY_NOTICED, () => {
        const [item] = this.shown;
        return item?.next && copyMessage(server, item.name, item.next);
      }),
    );
  }

  dispose(): void {
    this.listeners.dispose();
    this.show([]);
  }

  private update(newKeys: string[] = []): void {
    if (this.server.health !== "running") {
      this.show([]);
      return;
    }
    const { items } = this.server.status.inbox;
    const keys = new Set(items.map(({ key }) => key));
    const before = this.memory.get<string[]>(DISMISSED, []);
    const dismissed = new Set(before.filter((key) => keys.has(key)));
    if (dismissed.size < before.length) {
      void this.memory.update(DISMISSED, [...dismissed]);
    }
    // The notice may have been hidden, and only a new one comes to the front.
    if (newKeys.length > 0) {
      this.show([]);
    }
    const isWanted = editor.getConfiguration("devrites").get<boolean>("notifications");
    this.show(isWanted ? items.filter(({ key, due }) => due && !dismissed.has(key)) : []);
  }

  private show(items: Item[]): void {
    this.shown = items;
    if (items.length > 0) {
      this.notice ??= createLastingNotice(() => this.dismiss());
      this.notice.say(describe(items), linksFor(items));
    } else {
      this.notice?.dispose();
      this.notice = undefined;
    }
  }

  private dismiss(): void {
    const keys = this.shown.map(({ key }) => key);
    void this.memory.update(DISMISSED, [...this.memory.get<string[]>(DISMISSED, []), ...keys]);
    this.show([]);
  }
}

/** From a label to a command's id. */
function linksFor(items: Item[]): Record<string, string> {
  const links: Record<string, string> = {};
  const [lost, ...moreLost] = items.filter(isLost);
  if (lost) {
    links[againLabel(moreLost.length === 0 ? lost.question.earlier_status : null)] = RESTORE_ANSWER;
  }
  // A stale copy also brings the pause back. Recording the answer again mends both.
  if (items.filter(isWaiting).some(({ question }) => question.earlier_answer === null)) {
    links.Answer = ANSWER_WAITING;
  }
  if (items.length === 1 && items[0]?.next?.kind === "agent") {
    links.Copy = COPY_NOTICED;
  }
  return { ...links, Show: SHOW_VIEW };
}

/** VS Code cuts a notification off at 1,000 characters, and the links come last. */
function describe(items: Item[]): string {
  const [first] = items;
  if (first && items.length === 1) {
    const gate = first.question?.earlier_answer === null && first.question.gate;
    const text = shortened(`${first.headline}: ${first.detail}${gate ? ` (${gate})` : ""}`, 600);
    // A question has a link that answers it.
    const step = first.question ? null : first.next;
    const why = first.next_reason ? ` (${first.next_reason})` : "";
    return step ? `${text.replace(/\.$/, "")}. Next: ${shortened(step.label + why, 200)}` : text;
  }
  const headlines = [...new Set(items.map(({ headline }) => headline))];
  const more = headlines.length > MAX_NAMED ? `, and ${headlines.length - MAX_NAMED} more` : "";
  return shortened(`${headlines.slice(0, MAX_NAMED).join(", ")}${more}.`, 800);
}
