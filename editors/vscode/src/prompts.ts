// Asking the user. Each prompt gives undefined on Escape.

import { type QuickPickItem, ThemeIcon, window } from "vscode";
import type { Option, Question, Workspace } from "./protocol";
import { namesAmong, type OpenQuestion, openQuestions, wording } from "./status";
import { dotted, withoutIcons } from "./text";

type Answer = QuickPickItem & { text: string };

function optionItem({ text, recommended, rationale }: Option): Answer {
  return {
    text,
    label: withoutIcons(text),
    description: recommended ? "Recommended" : undefined,
    detail: rationale ? withoutIcons(rationale) : undefined,
  };
}

function typedItem(text: string, hasOptions: boolean): Answer {
  return {
    text,
    label: withoutIcons(text),
    iconPath: new ThemeIcon("edit"),
    detail: `Press Enter to record this answer${hasOptions ? ", or clear it to see the options" : ""}`,
    alwaysShow: true,
  };
}

export function askForAnswer(question: Question, draft: string): Promise<string | undefined> {
  const options = question.options.toSorted((a, b) => Number(b.recommended) - Number(a.recommended)).map(optionItem);
  const picker = window.createQuickPick<Answer>();
  const list = () => {
    const typed = picker.value.trim();
    picker.items = typed ? [typedItem(typed, options.length > 0)] : options;
  };
  picker.title = wording(question);
  picker.placeholder = options.length > 0 ? "Pick an option, or type your own answer" : "Type your answer";
  picker.ignoreFocusOut = true;
  picker.value = draft;
  picker.onDidChangeValue(list);
  list();
  picker.show();
  return new Promise<string | undefined>((resolve) => {
    picker.onDidHide(() => resolve(undefined));
    picker.onDidAccept(() => {
      // The list lags behind fast typing, and an answer is for good: what was typed wins over what is selected.
      const answer = picker.value.trim() || picker.selectedItems[0]?.text;
      if (answer) {
        resolve(answer);
      }
    });
  }).finally(() => picker.dispose());
}

export function askForReason(question: Question, draft: string): Thenable<string | undefined> {
  return window.showInputBox({
    title: `Drop: ${wording(question)}`,
    placeHolder: "Reason (optional)",
    value: draft,
    ignoreFocusOut: true,
  });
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
export async function askWhichQuestion(workspaces: Workspace[], title: string): Promise<OpenQuestion | undefined> {
  const nameOf = namesAmong(workspaces);
  const items = openQuestions(workspaces).map(({ workspace, question }) => ({
    workspace,
    question,
    label: withoutIcons(wording(question)),
    detail: withoutIcons(dotted(nameOf(workspace), question.id, question.gate, question.paused && "the agent waits")),
  }));
  return items.length > 1 ? window.showQuickPick(items, { title, matchOnDetail: true }) : items[0];
}
