// Asking the user. Each prompt gives undefined on Escape.

import { type QuickPickItem, ThemeIcon, window } from "vscode";
import { namesIn } from "./names";
import type { ClosedQuestion, Option, Status, Workspace } from "./protocol";
import { type OpenQuestion, wording } from "./status";
import { dotted, elapsedSince, withoutIcons } from "./text";

export interface Prompt {
  title: string;
  options: Option[];
  /** What the box holds at first. */
  text: string;
  /** The answer that is to be changed. */
  recorded?: string;
  /** Gets each change of the text, since another prompt, such as Quick Open, may close this one at any moment. */
  onType: (text: string) => void;
}

/** An option, the text in the box, or the wish to go on with that text in an editor. */
export interface Reply {
  kind: "option" | "typed" | "editor";
  text: string;
}

type Item = QuickPickItem & { option?: string };

function optionItem({ text, recommended, rationale }: Option): Item {
  return {
    option: text,
    label: withoutIcons(text),
    iconPath: new ThemeIcon(recommended ? "star-full" : "circle-small"),
    // Beside a long label, a description would be cut off.
    detail: withoutIcons(dotted(recommended && "Recommended", rationale)) || undefined,
  };
}

/**
 * "No" may be a whole answer, or the way to the option "Not yet". An answer is for good, so when text that was typed
 * has led to an option, the user says which of the two is meant.
 */
export async function askForAnswer(prompt: Prompt): Promise<Reply | undefined> {
  let typed = prompt.text.trim();
  const onType = (text: string) => {
    typed = text.trim();
    prompt.onType(text);
  };
  const reply = await pickOrType({ ...prompt, onType });
  if (reply?.kind !== "option" || typed === "" || typed === reply.text) {
    return reply;
  }
  const items: (QuickPickItem & { reply: Reply })[] = [
    { label: withoutIcons(reply.text), detail: "The option", reply },
    { label: withoutIcons(typed), detail: "What I typed", reply: { kind: "typed", text: typed } },
  ];
  const options = { title: prompt.title, placeHolder: "Record which?", ignoreFocusOut: true };
  const chosen = await window.showQuickPick(items, options);
  return chosen?.reply;
}

/**
 * Typing filters the options, and Enter takes the row that is marked. The rows never change: a list that followed the
 * text would lag behind fast typing, and Enter would then take a row that the user has not seen.
 */
function pickOrType({ title, options, text, recorded, onType }: Prompt): Promise<Reply | undefined> {
  const typed: Item = { label: "Record what I typed", iconPath: new ThemeIcon("edit"), alwaysShow: true };
  const editor: Item = { label: "Write several lines…", iconPath: new ThemeIcon("go-to-file"), alwaysShow: true };
  const sorted = options.toSorted((a, b) => Number(b.recommended) - Number(a.recommended));
  const invitation = options.length > 0 ? "Pick an option, or type your own answer" : "Type your answer";
  const picker = window.createQuickPick<Item>();
  picker.title = title;
  picker.placeholder = recorded ? `${invitation}, in place of "${recorded}"` : invitation;
  picker.ignoreFocusOut = true;
  picker.value = text;
  picker.items = [...sorted.map(optionItem), typed, editor];
  if (text) {
    // "No" is meant as it stands, though it may be a part of an option.
    picker.activeItems = [typed];
  }
  picker.onDidChangeValue(onType);
  picker.show();
  return new Promise<Reply | undefined>((resolve) => {
    picker.onDidHide(() => resolve(undefined));
    picker.onDidAccept(() => {
      const [item] = picker.selectedItems;
      const text = picker.value.trim();
      if (item?.option !== undefined) {
        resolve({ kind: "option", text: item.option });
      } else if (item === editor) {
        resolve({ kind: "editor", text });
      } else if (text) {
        resolve({ kind: "typed", text });
      }
    });
  }).finally(() => picker.dispose());
}

export function askForReason({ title, text, onType }: Prompt): Promise<Reply | undefined> {
  const box = window.createInputBox();
  box.title = title;
  box.placeholder = "Why drop it? (optional)";
  box.ignoreFocusOut = true;
  box.value = text;
  box.onDidChangeValue(onType);
  box.show();
  return new Promise<Reply | undefined>((resolve) => {
    box.onDidHide(() => resolve(undefined));
    box.onDidAccept(() => resolve({ kind: "typed", text: box.value }));
  }).finally(() => box.dispose());
}

/** The first choice is the one that a hasty Enter takes. */
export async function askToChoose<T>(title: string, choices: [label: string, value: T][]): Promise<T | undefined> {
  const items = choices.map(([label, value]) => ({ label, value }));
  const chosen = await window.showQuickPick(items, {
    title,
    placeHolder: "The question is still open",
    ignoreFocusOut: true,
  });
  return chosen?.value;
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
export async function askWhichWorkspace(status: Status, workspaces: Workspace[]): Promise<Workspace | undefined> {
  const nameOf = namesIn(status);
  const items = workspaces.map((workspace) => ({ workspace, label: withoutIcons(nameOf(workspace.uri)) }));
  const chosen = items.length > 1 ? await window.showQuickPick(items, { title: "Which workspace?" }) : items[0];
  return chosen?.workspace;
}
