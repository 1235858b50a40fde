// The shapes of docs/protocol.md, as far as this client reads them.

import { type Location, NotificationType, RequestType, ResponseError } from "vscode-languageclient/node";

export interface Status {
  workspaces: Workspace[];
  unreadable_roots: { root: string; reason: string }[];
}

export interface StatusChange extends Status {
  /** The workspaces that have just stopped, or have now been stuck for some seconds. */
  new_states: { uri: string }[];
  /** Whether `workspaces` has only those that changed. */
  partial?: boolean;
  removed?: string[];
}

export interface Workspace {
  slug: string;
  uri: string;
  root: string;
  active: boolean;
  in_other_worktree: boolean;
  state: "waiting" | "stuck" | "stopped" | "open" | null;
  state_reason: string | null;
  waiting_since: string | null;
  finished: boolean;
  verdict: "GO" | "NO-GO" | null;
  slices: { built: number; total: number } | null;
  phase: string | null;
  status: string | null;
  afk_slices_remaining: number | null;
  location?: Location;
  sections: Section[];
  open_questions: Question[];
  lost_answers: LostAnswer[];
  next_command: string | null;
  /** The question that `next_command` would resolve. */
  next_question: string | null;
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

export interface Question {
  id: string;
  gate: string | null;
  question: string | null;
  location: Location;
  paused: boolean;
}

/** What a prompt needs. */
export interface QuestionDetails {
  id: string;
  question: string | null;
  options: Option[];
  status: "open" | ClosedStatus | null;
  typed_answer: string | null;
  answer: string | null;
  superseded_by: string | null;
  earlier_answer: string | null;
  earlier_status: ClosedStatus | null;
  draft_key: string;
}

export type ClosedStatus = "answered" | "dropped";

export interface LostAnswer {
  id: string;
  question: string | null;
  answer: string;
  status: ClosedStatus;
}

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
  next: { command: string; advice: string; paused_on: string | null; question: string | null };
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

export const RESOLVE = "devrites.resolveQuestion";
export const DROP = "devrites.dropQuestion";
export const SUPERSEDE = "devrites.supersedeQuestion";
export const RECORD_AGAIN = "devrites.recordAgain";
export const CLEAR_PAUSE = "devrites.clearPause";

export const StatusRequest = new RequestType<{ uri?: string }, Status, void>("devrites/status");
export const StatusChanged = new NotificationType<StatusChange>("devrites/statusChanged");
export const AnswersRequest = new RequestType<object, { answers: ClosedQuestion[] }, void>("devrites/answers");
export const QuestionRequest = new RequestType<Target, QuestionDetails | null, void>("devrites/question");

export function takesText(command: string): boolean {
  return command === RESOLVE || command === DROP || command === SUPERSEDE;
}

export function refusalOf(error: unknown): Refusal {
  return (error instanceof ResponseError && (error.data as Refusal | null | undefined)) || {};
}
