// The shapes of docs/protocol.md, as far as this client reads them.

import { type Location, NotificationType, RequestType, ResponseError } from "vscode-languageclient/node";

export interface Status {
  workspaces: Workspace[];
  unreadable_roots: { root: string; reason: string }[];
}

/** The user may have set the path of an older server, which lacks some keys. */
export type StatusReply = Pick<Status, "workspaces"> & Partial<Status>;

export interface StatusChange extends StatusReply {
  /** The workspaces that have just stopped, or have now been stuck for some seconds. */
  new_states?: { uri: string }[];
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
  next_command: string | null;
  /** The question that `next_command` would resolve. */
  next_question: string | null;
  gate: { verdict: "pass" | "blocked"; blocker_count: number; blockers: Blocker[] };
  /** The files whose unsaved edits the status leaves out. */
  unsaved?: string[];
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
  typed_answer: string | null;
  options: Option[];
}

export interface ClosedQuestion {
  uri: string;
  id: string;
  question: string | null;
  status: "answered" | "dropped";
  answer: string | null;
  options: Option[];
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
  human?: boolean;
  keepLines?: boolean;
}

export interface PrepareSaveResult {
  action: "reload" | "save" | "merge" | "conflict";
  version: number;
  text: string | null;
  warning: string | null;
}

export interface Outcome {
  message: string;
  next: { command: string; advice: string; paused_on: string | null; question: string | null };
}

export const RESOLVE = "devrites.resolveQuestion";
export const DROP = "devrites.dropQuestion";
export const SUPERSEDE = "devrites.supersedeQuestion";
export const CLEAR_PAUSE = "devrites.clearPause";

export const StatusRequest = new RequestType<{ uri?: string }, StatusReply, void>("devrites/status");
export const StatusChanged = new NotificationType<StatusChange>("devrites/statusChanged");
export const AnswersRequest = new RequestType<Partial<Target>, { answers: ClosedQuestion[] }, void>("devrites/answers");
export const PrepareSaveRequest = new RequestType<{ uri: string }, PrepareSaveResult, void>("devrites/prepareSave");

/** Whether a command failed after it wrote `questions.md`, so that the very same command finishes it. */
export function isHalfDone(error: unknown): boolean {
  return error instanceof ResponseError && (error.data as { half_done?: boolean } | undefined)?.half_done === true;
}
