// Asking the user to choose. Each prompt gives undefined on Escape.

import { window } from "vscode";
import { toldApart } from "./lookalikes";
import type { Ask, Choice, ClosedQuestion, Status, Workspace } from "./protocol";
import { isWaiting, nameOf, type QuestionItem, wording } from "./status";
import { dotted, elapsedSince, onOneLine, withoutIcons } from "./text";

export const COMPARE = "Compare with the disk";

const MATCH_ALL = { matchOnDescription: true, matchOnDetail: true };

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
export async function askWhichQuestion(questions: QuestionItem[], title: string): Promise<QuestionItem | undefined> {
  const rows = questions.map((item) => {
    const { name, question, since } = item;
    const wait = isWaiting(item) && `waiting ${elapsedSince(since) ?? "for you"}`;
    const detail = dotted(question.gate, name, wait, question.id);
    return { item, label: withoutIcons(wording(question)), detail: withoutIcons(detail) };
  });
  const chosen = rows.length > 1 ? await window.showQuickPick(toldApart(rows), { title, ...MATCH_ALL }) : rows[0];
  return chosen?.item;
}

export async function askWhichAnswer(status: Status, answers: ClosedQuestion[]): Promise<ClosedQuestion | undefined> {
  const items = answers.map((closed) => ({
    closed,
    label: withoutIcons(wording(closed)),
    detail: withoutIcons(dotted(nameOf(status, closed.uri), closed.id, `${closed.status}: ${closed.answer ?? ""}`)),
  }));
  const chosen = await window.showQuickPick(toldApart(items), { title: "Change which answer?", ...MATCH_ALL });
  return chosen?.closed;
}

/** Asks nothing if there is only one. */
export async function askWhichLostAnswer(losses: QuestionItem[]): Promise<QuestionItem | undefined> {
  const rows = losses.map((item) => {
    const { id, earlier_answer: answer, earlier_status: status } = item.question;
    const detail = dotted(item.name, id, `${status ?? ""}: ${onOneLine(answer ?? "")}`);
    return { item, label: withoutIcons(wording(item.question)), detail: withoutIcons(detail) };
  });
  const title = "Record which answer again?";
  const chosen = rows.length > 1 ? await window.showQuickPick(toldApart(rows), { title, ...MATCH_ALL }) : rows[0];
  return chosen?.item;
}

/** Asks nothing if there is only one. */
export async function askWhichWorkspace(workspaces: Workspace[]): Promise<Workspace | undefined> {
  const items = workspaces.map((workspace) => ({ workspace, label: withoutIcons(workspace.name) }));
  const chosen =
    items.length > 1
      ? await window.showQuickPick(toldApart(items), { title: "Which workspace?", ...MATCH_ALL })
      : items[0];
  return chosen?.workspace;
}
