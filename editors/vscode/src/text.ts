// Text from users' files, made fit for the places where VS Code reads markup out of a string.

import type { ClosedStatus, Option, Reference } from "./protocol";

const ZERO_WIDTH_SPACE = "\u200b";

/** A notification turns `[label](command:…)` into a link, and has no escape for it. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", `]${ZERO_WIDTH_SPACE}(`);
}

/** Quick picks and the status bar turn `$(name)` into an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", `$${ZERO_WIDTH_SPACE}(`);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

export function hasSeveralLines(text: string): boolean {
  return text.trim().includes("\n");
}

/** For a row of a list, which shows no more than this. */
export function onOneLine(text: string): string {
  return shortened(text.trim(), 200).replace(/\s*\n\s*/g, " ⏎ ");
}

/** The first line keeps its indentation. */
export function withoutBlankEdges(text: string): string {
  return text.replace(/^\s*\n/, "").trimEnd();
}

export function optionLine({ text, recommended, rationale }: Option): string {
  return `- ${text}${recommended ? " (Recommended)" : ""}${rationale ? ` — ${rationale}` : ""}`;
}

export function referenceLine({ id, text, built }: Reference): string {
  const state = built === undefined ? "" : built ? " (built)" : " (not built)";
  return `${id}${state}: ${text}`;
}

/** A line for each of the first `limit` references, and then the ids of the others. */
export function referenceLines(references: Reference[], limit: number): string[] {
  const lines = references.slice(0, limit).map((reference) => onOneLine(referenceLine(reference)));
  const others = references.slice(limit).map(({ id }) => id);
  return others.length > 0 ? [...lines, onOneLine(`Also ${others.join(", ")}`)] : lines;
}

export function againLabel(status: ClosedStatus | null): string {
  return status === "dropped" ? "Drop it again" : "Record it again";
}

/** How long ago `time` was, such as "7 h". Undefined if it is no time, or not a minute ago. */
export function elapsedSince(time: string | null): string | undefined {
  const minutes = Math.floor((Date.now() - Date.parse(time ?? "")) / 60_000);
  if (Number.isNaN(minutes) || minutes < 1) {
    return undefined;
  }
  if (minutes < 60) {
    return `${minutes} min`;
  }
  const hours = Math.floor(minutes / 60);
  return hours < 48 ? `${hours} h` : `${Math.floor(hours / 24)} days`;
}

/** The same as a phrase. The server gives the time of a change to the minute, so one minute may be none. */
export function ago(time: string): string {
  const elapsed = elapsedSince(time);
  return elapsed && elapsed !== "1 min" ? `${elapsed} ago` : "just now";
}

/** The parts that are there, on one line. */
export function dotted(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
