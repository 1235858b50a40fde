// The prompts for the text of an answer, or for the reason to drop a question. Each gives undefined on Escape.

import { type QuickPickItem, ThemeIcon, version, window } from "vscode";
import type { Draft } from "./drafts";
import { toldApart } from "./lookalikes";
import type { Option, QuestionDetails } from "./protocol";
import { againLabel, dotted, onOneLine, referenceLines, withoutIcons, withoutLinks } from "./text";

export interface Prompt {
  title: string;
  question: QuestionDetails;
  isDrop: boolean;
  /** Gets the text to keep at each key, since another prompt, such as Quick Open, may close this one at any moment. */
  onType: (text: string) => void;
}

/** The text in the box, to record or to go on with in an editor. */
export type BoxReply = { kind: "typed"; text: string } | { kind: "editor"; text: string };

type RowReply = { kind: "option"; text: string } | { kind: "again"; text: string } | DraftReply;

interface DraftReply {
  kind: "draft";
  text: string;
  draft: Draft;
}

export type Reply = BoxReply | RowReply;

type Row = QuickPickItem & { reply: RowReply };

const SEVERAL_LINES = { label: "Write several lines…", iconPath: new ThemeIcon("go-to-file") };
const MEANINGS = { option: "The option", again: "The lost answer", draft: "My earlier draft" };
const MAX_REFERENCES = 5;
/** A quick pick has had a text below its box since VS Code 1.108. */
const HAS_PROMPT = version.localeCompare("1.108", "en", { numeric: true }) >= 0;

/** What the ids in the question stand for. As rows of the list, they would match what is typed and take the Enter. */
function contextOf({ context }: QuestionDetails): string {
  return withoutLinks(withoutIcons(dotted(...referenceLines(context, MAX_REFERENCES))));
}

function lostAnswerRows({ earlier_answer: text, earlier_status }: QuestionDetails): Row[] {
  if (text === null) {
    return [];
  }
  const label = withoutIcons(`${againLabel(earlier_status)}: ${onOneLine(text)}`);
  const detail = "You gave this before, and the file has lost it";
  return [{ label, detail, iconPath: new ThemeIcon("history"), reply: { kind: "again", text } }];
}

function optionRows(options: Option[]): Row[] {
  const sorted = options.toSorted((a, b) => Number(b.recommended) - Number(a.recommended));
  return sorted.map(({ text, recommended, rationale }) => ({
    label: withoutIcons(text),
    iconPath: new ThemeIcon(recommended ? "star-full" : "circle-small"),
    // Beside a long label, a description would be cut off.
    detail: withoutIcons(dotted(recommended && "Recommended", rationale)) || undefined,
    reply: { kind: "option", text },
  }));
}

/** One row for each different text. */
function draftRows(drafts: Draft[]): Row[] {
  const rows = new Map<string, Row>();
  for (const draft of drafts) {
    const text = draft.text.trim();
    if (!rows.has(text)) {
      const label = withoutIcons(`Continue my draft: ${onOneLine(text)}`);
      rows.set(text, {
        label,
        iconPath: new ThemeIcon("note"),
        alwaysShow: true,
        reply: { kind: "draft", text, draft },
      });
    }
  }
  return [...rows.values()];
}

function placeholderOf({ isDrop, question }: Prompt, hasOptions: boolean): string {
  if (isDrop) {
    return "Why drop it? (optional)";
  }
  if (question.is_entry) {
    return "Type what should hold instead";
  }
  const invitation = hasOptions ? "Pick an option, or type your own answer" : "Type your answer";
  return question.answer ? `${invitation}, in place of "${onOneLine(question.answer)}"` : invitation;
}

/**
 * Typing filters the rows, and Enter takes the one that is marked. The rows never change: a list that followed the
 * text would lag behind fast typing, and Enter would then take a row that the user has not seen.
 */
export async function askForAnswer(prompt: Prompt, start: string, drafts: Draft[]): Promise<Reply | undefined> {
  const { title, question, isDrop } = prompt;
  const options = isDrop ? [] : toldApart(optionRows(question.options));
  const answers = [...lostAnswerRows(question), ...options];
  const label = isDrop ? "Drop the question" : "Record what I typed";
  const typedRow = { label, iconPath: new ThemeIcon(isDrop ? "circle-slash" : "edit"), alwaysShow: true };
  const editorRow = { ...SEVERAL_LINES, alwaysShow: true };

  const picker = window.createQuickPick<QuickPickItem | Row>();
  if (HAS_PROMPT) {
    Object.assign(picker, { title, prompt: contextOf(question) });
  } else {
    picker.title = dotted(title, contextOf(question));
  }
  picker.placeholder = placeholderOf(prompt, options.length > 0);
  picker.ignoreFocusOut = true;
  picker.matchOnDescription = true;
  picker.value = start;
  // A draft is never the first row, so that one Enter too many cannot record it.
  picker.items = [...answers, typedRow, ...toldApart(draftRows(drafts)), ...(isDrop ? [] : [editorRow])];
  if (start || isDrop) {
    // "No" is meant as it stands, though it may be a part of an option.
    picker.activeItems = [typedRow];
  }
  picker.onDidChangeValue((value) => {
    // A part of an option was typed to find it, and `start` is still in the file. Neither is a draft.
    const isFilter = answers.some(({ reply }) => reply.text.toLowerCase().includes(value.trim().toLowerCase()));
    prompt.onType(isFilter || value === start ? "" : value);
  });
  picker.show();
  const picked = await new Promise<{ row?: QuickPickItem | Row; text: string } | undefined>((resolve) => {
    picker.onDidHide(() => resolve(undefined));
    picker.onDidAccept(() => {
      const [row = typedRow] = picker.selectedItems;
      const text = picker.value.trim();
      if (row !== typedRow || text || isDrop) {
        resolve({ row, text });
      }
    });
  }).finally(() => picker.dispose());

  if (!picked) {
    return undefined;
  }
  const { row, text } = picked;
  if (!row || !("reply" in row)) {
    return { kind: row === editorRow ? "editor" : "typed", text };
  }
  return text === "" || text === row.reply.text ? row.reply : askWhichIsMeant(title, row, text);
}

/**
 * "No" may be a whole answer, or the way to the option "Not yet". An answer is for good, so when text that was typed
 * has led to a row, the user says which of the two is meant.
 */
async function askWhichIsMeant(title: string, { label, reply }: Row, text: string): Promise<Reply | undefined> {
  const items: (QuickPickItem & { reply: Reply })[] = [
    { label, detail: MEANINGS[reply.kind], reply },
    { label: withoutIcons(text), detail: "What I typed", reply: { kind: "typed", text } },
  ];
  const chosen = await window.showQuickPick(items, { title, placeHolder: "Which do you mean?", ignoreFocusOut: true });
  return chosen?.reply;
}

/** A box with the draft that the user has picked. A quick pick would select its text, for the next key to replace. */
export function askToContinue(
  { title, question, isDrop, onType }: Prompt,
  text: string,
): Promise<BoxReply | undefined> {
  const box = window.createInputBox();
  box.title = title;
  box.prompt = dotted(contextOf(question), "Enter records this text. Escape keeps it as a draft.");
  box.ignoreFocusOut = true;
  box.value = text;
  box.valueSelection = [text.length, text.length];
  box.buttons = [{ iconPath: SEVERAL_LINES.iconPath, tooltip: SEVERAL_LINES.label }];
  box.onDidChangeValue(onType);
  box.show();
  return new Promise<BoxReply | undefined>((resolve) => {
    box.onDidHide(() => resolve(undefined));
    box.onDidTriggerButton(() => resolve({ kind: "editor", text: box.value }));
    box.onDidAccept(() => {
      if (isDrop || box.value.trim()) {
        resolve({ kind: "typed", text: box.value.trim() });
      }
    });
  }).finally(() => box.dispose());
}
