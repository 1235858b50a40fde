// The trace, and the list that stands in for a graph that is too large to draw.

import type { Criterion, Link, Slice } from "../src/plan-protocol";
import { badge, element, opener } from "./dom";
import { questionButtons } from "./picture";

type Cell = (Node | string)[];

function table(headings: string[], rows: Cell[][]): HTMLElement {
  const cell = (children: Cell, column: number) => element("td", headings[column]?.toLowerCase() ?? "", children);
  const titles = headings.map((heading) => element("th", "", [heading]));
  const body = rows.map((cells) => element("tr", "", cells.map(cell)));
  return element("table", "", [element("thead", "", [element("tr", "", titles)]), element("tbody", "", body)]);
}

export function sliceTable(slices: Slice[]): HTMLElement {
  const rows = slices.map((slice) => [
    [opener(slice, slice.id)],
    [slice.title],
    [badge(slice.mark, slice.state)],
    [slice.depends_on.join(", "), slice.cycle_through ? " (a cycle)" : ""],
    questionButtons(slice),
  ]);
  return table(["Slice", "Text", "State", "After", "Questions"], rows);
}

export function traceTable(criteria: Criterion[]): HTMLElement {
  const rows = criteria.map((criterion) => {
    const links = (column: string, all: Link[]) => all.map((it) => opener(it, `${criterion.id} ${column} ${it.id}`));
    const proof = badge(criterion.mark, criterion.proof);
    proof.title = criterion.meaning;
    return [
      [opener(criterion, criterion.id)],
      [criterion.text],
      [proof],
      links("slice", criterion.slices),
      links("gate", criterion.gates),
      links("evidence", criterion.evidence),
    ];
  });
  return table(["Criterion", "Text", "Proof", "Slices", "Gates", "Evidence"], rows);
}
