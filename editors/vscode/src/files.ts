// A file's text with its BOM and line endings, which VS Code's documents and the server's texts leave out.

import { readFileSync } from "node:fs";

const BOM = "\ufeff";

/** Undefined if the file cannot be read. */
export function readText(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return undefined;
  }
}

/** Each line with its ending. */
function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

function withEnding(line: string, ending: string): string {
  return line.replace(/\r?\n$/, ending);
}

/**
 * `text` with the BOM and the line endings of `original`. Where those are mixed, a line that is in both keeps its
 * ending, and a new one ends as the line before it.
 */
export function inFormatOf(text: string, original: string): string {
  const bom = original.startsWith(BOM) ? BOM : "";
  const oldLines = linesOf(original.slice(bom.length));
  const oldKeys = oldLines.map((line) => withEnding(line, "\n"));
  const newKeys = linesOf(text).map((line) => withEnding(line, "\n"));
  let ending = /\r?\n/.exec(original)?.[0] ?? "\n";
  let next = 0;
  const lines = newKeys.map((line, index) => {
    // After a change, one equal line proves little: a new blank line would be taken for a later one. Two are asked for.
    const found =
      oldKeys[next] === line
        ? next
        : oldKeys.findIndex((old, at) => at > next && old === line && oldKeys[at + 1] === newKeys[index + 1]);
    if (found >= 0) {
      ending = oldLines[found]?.endsWith("\r\n") ? "\r\n" : "\n";
      next = found + 1;
    }
    return withEnding(line, ending);
  });
  return bom + lines.join("");
}
