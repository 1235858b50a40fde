// The shapes of docs/protocol.md, as far as this client reads them.

import { type Location, NotificationType, RequestType, ResponseError } from "vscode-languageclient/node";

export interface Status {
  workspaces: Workspace[];
  inbox: Inbox;
}

export interface Inbox {
  items: Item[];
  count: number;
  counts: { state: string; count: number }[];
  summary: string;
  /** The keys of the items that have just become due. */
  new: string[];
  /** How many decisions are left to review. */
  unreviewed: number;
}

/** One thing that needs the user. */
export interface Item {
  key: string;
  order: string;
  /** Its workspace, or a `.devrites` folder that cannot be read. */
  uri: string;
  name: string;
  state: string;
  /** Its kind in a word or three. */
  label: string;
  held_up: boolean;
  /** Whether a notice should show it now. */
  due: boolean;
  headline: string;
  detail: string;
  question: Brief | null;
  since: string | null;
  next: Step | null;
  next_reason: string | null;
}

export interface Brief {
  id: string;
  gate: string | null;
  question: string | null;
  /** The answer that the file has lost. */
  earlier_answer: string | null;
  earlier_status: ClosedStatus | null;
}

export type Step = { label: string; command: string } & (
  | { kind: "answer" | "record-again" | "clear-pause"; id: string }
  | { kind: "check"; arguments: string[] }
  | { kind: "agent"; messages: string[] }
);

export interface StatusChange extends Status {
  /** Whether it has only the workspaces that changed, and their items. */
  partial?: boolean;
  removed?: string[];
}

export interface Workspace {
  slug: string;
  name: string;
  order: string;
  uri: string;
  root: string;
  active: boolean;
  in_other_worktree: boolean;
  state: string | null;
  /** Whether its work is under way, with nothing to hold it up. */
  running: boolean;
  last_change: string | null;
  finished: boolean;
  verdict: "GO" | "NO-GO" | null;
  slices: { built: number; total: number } | null;
  phase: string | null;
  status: string | null;
  afk_slices_remaining: number | null;
  location?: Location;
  sections: Section[];
  open_questions: { id: string; location: Location }[];
  next: Step | null;
  next_reason: string | null;
  gate: { verdict: "pass" | "blocked"; blocker_count: number; blockers: Blocker[] };
  /** The files whose unsaved edits the status leaves out. */
  unsaved: string[];
}

export interface Section {
  name: string;
  required: boolean;
  present: boolean;
  location?: Location;
}

/** What a prompt needs. */
export interface QuestionDetails extends Brief {
  options: Option[];
  status: "open" | ClosedStatus | null;
  typed_answer: string | null;
  answer: string | null;
  superseded_by: string | null;
  draft_key: string;
  /** Whether it is a decision or an assumption, which can only be changed. */
  is_entry: boolean;
  context: Reference[];
}

/** An id that a question names, or that names it. */
export interface Reference {
  id: string;
  text: string;
  /** Only a slice has this. */
  built?: boolean;
}

export interface Review {
  items: Decision[];
  /** With those that are not listed. */
  count: number;
  /** What could not be read. */
  gaps: string[];
}

/** Something that an agent has decided alone. */
export interface Decision {
  name: string;
  id: string;
  label: string;
  title: string;
  text: string;
  question: string | null;
  gate: string | null;
  options: Option[];
  notes: string[];
  affects: Reference[];
  built_on_it: string[];
  uri: string;
  line: number;
  agree: ReadyCommand;
  change: ReadyCommand;
}

export interface ReadyCommand {
  command: string;
  arguments: [Target];
}

export type ClosedStatus = "answered" | "dropped";

export interface ClosedQuestion {
  uri: string;
  id: string;
  question: string | null;
  status: ClosedStatus;
  answer: string | null;
}

export interface Option {
  text: string;
  recommended: boolean;
  rationale: string | null;
}

export interface Blocker {
  code: string;
  message: string;
  help: string | null;
  file: string;
  line: number;
  location?: Location;
}

/** Names a question. `uri` is its workspace's folder, or any file in it. */
export interface Target {
  uri: string;
  id: string;
  text?: string;
  /** The wording that the user was shown. */
  question?: string;
  /** The answer in the file that the user saw in the prompt. */
  typed?: string;
  /** Whether `text` was picked from the options, so that it is refused once it is withdrawn. */
  option?: boolean;
  human?: boolean;
  keepLines?: boolean;
  decisions?: string[];
}

export interface BufferVersion {
  uri: string;
  version: number;
}

export interface Outcome {
  message: string;
  next: { advice: string; paused_on: string | null; step: Step | null };
  files: string[];
  reload: BufferVersion[];
}

/** What the user has to decide about the unsaved edits of `uri`. */
export interface Ask {
  uri: string;
  title: string;
  choices: Choice[];
}

export interface Choice {
  title: string;
  decision: string;
}

/** The `data` of a command's error. */
export interface Refusal {
  /** The command failed after it wrote `questions.md`, and the very same command finishes it. */
  half_done?: boolean;
  reload?: BufferVersion[];
  ask?: Ask;
}

/** What `devrites-lsp worktrees` prints. */
export interface Survey {
  project: string | null;
  watch: string[];
}

export const RESOLVE = "devrites.resolveQuestion";
export const DROP = "devrites.dropQuestion";
export const SUPERSEDE = "devrites.supersedeQuestion";
export const RECORD_AGAIN = "devrites.recordAgain";
export const CLEAR_PAUSE = "devrites.clearPause";
export const AGREE = "devrites.agree";
export const WITHDRAW = "devrites.withdrawAgreement";

export const StatusRequest = new RequestType<object, Status, void>("devrites/status");
export const StatusChanged = new NotificationType<StatusChange>("devrites/statusChanged");
export const AnswersRequest = new RequestType<object, { answers: ClosedQuestion[] }, void>("devrites/answers");
export const ReviewRequest = new RequestType<object, Review, void>("devrites/review");
export const QuestionRequest = new RequestType<Target, QuestionDetails | null, void>("devrites/question");

export function takesText(command: string): boolean {
  return command === RESOLVE || command === DROP || command === SUPERSEDE;
}

export function refusalOf(error: unknown): Refusal {
  return (error instanceof ResponseError && (error.data as Refusal | null | undefined)) || {};
}
