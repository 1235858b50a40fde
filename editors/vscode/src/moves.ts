// Which rows of the view have only just come to where they are. A click on one was aimed at the row that stood there
// before: the second half of a double click, or a click just as an agent's write pushed the rows down.

import type { Row } from "./rows";

/** The usual limit of a double click, and more than it takes to react. */
const SETTLING_MS = 500;

export class Moves {
  private places = new Map<string, { index: number; since: number }>();

  /** Takes the top rows as they are drawn. */
  note(rows: Row[]): void {
    const before = this.places;
    this.places = new Map();
    for (const [index, { id }] of flattened(rows).entries()) {
      if (id) {
        const place = before.get(id);
        this.places.set(id, place?.index === index ? place : { index, since: performance.now() });
      }
    }
  }

  hasJustMoved({ id = "" }: Row): boolean {
    const place = this.places.get(id);
    return !place || performance.now() - place.since < SETTLING_MS;
  }
}

function flattened(rows: Row[]): Row[] {
  return rows.flatMap((row) => [row, ...flattened(row.children?.() ?? [])]);
}
