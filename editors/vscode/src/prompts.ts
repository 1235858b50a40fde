// Asking the user to choose. Each prompt gives undefined on Escape.

import { window } from "vscode";
import { namesIn } from "./names";
import type { Ask, Choice, ClosedQuestion, Status, Workspace } from "./protocol";
import { type Loss, type OpenQuestion, wording } from "./status";
import { dotted, elapsedSince, onOneLine, withoutIcons } from "./text";

export const COMPARE = "Compare with the disk";

/** The first row is the one that a hasty Enter takes, so it changes nothing. */
export async function askAboutEdits({ title, choices }: Ask): Promise<Choice | typeof COMPARE | undefined> {
  const items: { label: string; choice: Choice | typeof COMPARE }[] = [
    { label: COMPARE, choice: COMPARE },
    ...choices.map((choice) => ({ label: withoutIcons(choice.title), choice })),
  ];
  const options = { title, placeHolder: "Nothing has been written yet", ignoreFocusOut: true };
  const chosen = await window.showQuickPick(items, options);
  return chosen?.choice;
}

/** Asks nothing if there is only one. */
export async function askWhichQuestion(
  status: Status,
  questions: OpenQuestion[],
  title: string,
): Promise<OpenQuestion | undefined> {
  const nameOf = namesIn(status);
  const items = questions.map(({ workspace, question }) => {
    const wait = question.paused && `waiting ${elapsedSince(workspace.waiting_since) ?? "for you"}`;
    const detail = dotted(nameOf(workspace.uri), wait, question.gate, question.id);
    return { workspace, question, label: withoutIcons(wording(question)), detail: withoutIcons(detail) };
  });
  return items.length > 1 ? window.showQuickPick(items, { title, matchOnDetail: true }) : items[0];
}

export async function askWhichAnswer(status: Status, answers: ClosedQuestion[]): Promise<ClosedQuestion | undefined> {
  const nameOf = namesIn(status);
  const items = answers.map((closed) => ({
    closed,
    label: withoutIcons(wording(closed)),
    detail: withoutIcons(dotted(nameOf(closed.uri), closed.id, `${closed.status}: ${closed.answer ?? ""}`)),
  }));
  const chosen = await window.showQuickPick(items, { title: "Change which answer?", matchOnDetail: true });
  return chosen?.closed;
}

/** Asks nothing if there is only one. */
export async function askWhichLostAnswer(status: Status, losses: Loss[]): Promise<Loss | undefined> {
  const nameOf = namesIn(status);
  const items = losses.map(({ workspace, lost }) => ({
    workspace,
    lost,
    label: withoutIcons(wording(lost)),
    detail: withoutIcons(dotted(nameOf(workspace.uri), lost.id, `${lost.status}: ${onOneLine(lost.answer)}`)),
  }));
  const title = "Record which answer again?";
  return items.length > 1 ? window.showQuickPick(items, { title, matchOnDetail: true }) : items[0];
}

/** Asks nothing if there is only one. */
export async function askWhichWorkspace(status: Status, workspaces: Workspace[]): Promise<Workspace | undefined> {
  const nameOf = namesIn(status);
  const items = workspaces.map((workspace) => ({ workspace, label: withoutIcons(nameOf(workspace.uri)) }));
  const chosen = items.length > 1 ? await window.showQuickPick(items, { title: "Which workspace?" }) : items[0];
  return chosen?.workspace;
}
