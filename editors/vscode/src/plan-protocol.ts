// The reply to `devrites/plan`, and the messages between the extension and the page that draws it.

import type { Location } from "vscode-languageclient/node";

/** An id, with the place that defines it. */
export interface Link {
  id: string;
  location: Location | null;
}

export interface Slice extends Link {
  title: string;
  state: string;
  mark: string;
  depends_on: string[];
  blocked_by: string[];
  cycle_through: string | null;
  satisfies: string[];
  questions: Link[];
}

export interface Criterion extends Link {
  text: string;
  proof: string;
  mark: string;
  meaning: string;
  slices: Link[];
  gates: Link[];
  evidence: Link[];
}

export interface Part<T> {
  summary: string;
  problems: string[];
  items: T[];
}

export interface PlanResult {
  slug: string;
  plan: Part<Slice>;
  trace: Part<Criterion>;
}

/** With `trouble`, the page says that what it shows is out of date. */
export type ToPage = { name: string; result: PlanResult } | { trouble: string };

export type FromPage = { kind: "ready" } | { kind: "open"; location: Location };
