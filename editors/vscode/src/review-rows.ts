// The view's group of what is left to review.

import { ThemeIcon, TreeItemCollapsibleState } from "vscode";
import type { Decision } from "./protocol";
import type { Reviewing } from "./review";
import { leadingTo, type Row } from "./rows";
import { dotted, onOneLine, optionLine, referenceLines } from "./text";

const MAX_REFERENCES = 10;

export function reviewRows({ review: { items, count, gaps }, agreed }: Reviewing): Row[] {
  const last = agreed.at(-1);
  if (count === 0 && !last) {
    return [];
  }
  // VS Code refuses two rows with one id, and an agent may write an entry twice.
  const rows = [...new Map(items.map(decisionRow).map((row) => [row.id, row])).values()];
  if (count > items.length) {
    rows.push({ label: `and ${count - items.length} more` });
  }
  rows.push(...gaps.map((label) => ({ label, iconPath: new ThemeIcon("warning") })));
  return [
    {
      id: "review",
      label: "To review",
      description: dotted(`${count} left`, last && `agreed to ${last.id}`),
      tooltip: "What the agents decided without you, riskiest first",
      iconPath: new ThemeIcon("checklist"),
      collapsibleState: TreeItemCollapsibleState.Collapsed,
      menu: last && "agreed",
      children: () => rows,
    },
  ];
}

function decisionRow(decision: Decision): Row {
  const { name, id, title, text, question, uri, line } = decision;
  const start = { line: line - 1, character: 0 };
  return {
    // A button finds its row by this id. It has the text, so it never finds another decision, or this one reworded.
    id: JSON.stringify([uri, id, question, text]),
    // The answer is what is agreed to, and a side bar has no room for both.
    label: question === null ? title : onOneLine(text),
    description: dotted(question !== null && title, name, id),
    tooltip: tooltipOf(decision),
    iconPath: new ThemeIcon(question === null ? "note" : "comment-discussion"),
    ...leadingTo({ uri, range: { start, end: start } }),
    menu: "decision",
    decision,
  };
}

function tooltipOf({ name, id, gate, label, question, text, options, notes, affects, built_on_it }: Decision): string {
  const others = options.filter((option) => option.text !== text).map(optionLine);
  const paragraphs = [
    [dotted(name, id, gate), label],
    question === null ? [text, ...notes] : [question, `Picked: ${text}`],
    others.length > 0 ? ["Other options:", ...others] : [],
    built_on_it.length > 0 ? [`Built on it: ${built_on_it.join(", ")}`] : [],
    referenceLines(affects, MAX_REFERENCES),
  ];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}
