// VS Code cuts a row off at the edge of its list, so long texts that start alike would look the same.

/** A short word, or else a part of a long one, such as a path. Each has the separators that follow it. */
const PIECE = /(?<!\S)\S{1,12}(?: |$)|[\p{L}\p{M}\p{N}]{1,12}[^\p{L}\p{M}\p{N}]{0,4}|[^\p{L}\p{M}\p{N}]{1,4}/gu;

/** The pieces with which the texts go on from one start. */
type Branches = Map<string, Branches>;

/**
 * Gives a function that shortens each of `texts`, so that its first `room` characters tell it from the others. It
 * leaves out only what they share: "Refund … 30 days" and "Refund … 60 days". A text that differs early stays whole.
 */
export function tellingApart(texts: string[], room: number): (text: string) => string {
  const start: Branches = new Map();
  for (const text of texts) {
    let branches = start;
    // The empty piece is the end, at which a text parts from a longer one.
    for (const piece of [...piecesOf(text), ""]) {
      const next = branches.get(piece) ?? new Map<string, Branches>();
      branches.set(piece, next);
      branches = next;
    }
  }
  return (text) => {
    let branches: Branches | undefined = start;
    let short = "";
    let shared: string[] = [];
    let partsAt = 0;
    let position = 0;
    for (const piece of [...piecesOf(text), ""]) {
      if (position === 0 || (branches?.size ?? 0) > 1) {
        short += gapFor(shared.join("")) + piece;
        shared = [];
        partsAt = position;
      } else {
        shared.push(piece);
      }
      position += piece.length;
      branches = branches?.get(piece);
    }
    return partsAt < room ? text : short + shared.join("");
  };
}

function piecesOf(text: string): string[] {
  return text.match(PIECE) ?? [];
}

function gapFor(shared: string): string {
  if (shared.length <= 2) {
    return shared;
  }
  return shared.endsWith(" ") ? "… " : "…";
}

/** How much of a label a quick pick is sure to show. */
const PICK_ROOM = 50;

/** The rows of a quick pick, told apart. A label that had to be shortened is whole beside it, for the filter to find. */
export function toldApart<T extends { label: string }>(rows: T[]): (T & { description?: string })[] {
  const shorten = tellingApart(
    rows.map(({ label }) => label),
    PICK_ROOM,
  );
  return rows.map((row) => {
    const label = shorten(row.label);
    return label === row.label ? row : { ...row, label, description: row.label };
  });
}
