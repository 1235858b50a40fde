// Looking things up in the server's status.

import { Uri } from "vscode";
import type { LostAnswer, Question, Status, StatusChange, Target, Workspace } from "./protocol";

export interface OpenQuestion {
  workspace: Workspace;
  question: Question;
}

export interface Loss {
  workspace: Workspace;
  lost: LostAnswer;
}

/** An agent that will not go on, and that no answer would start. */
export interface Halt {
  /** Its workspace, or a `.devrites` folder that cannot be read. */
  uri: string;
  state: "stuck" | "stopped";
  reason: string;
}

export const NO_STATUS: Status = { workspaces: [], unreadable_roots: [] };

const URGENCY = ["waiting", "stuck", "stopped", "open", null];

/** The whole status, from the one before a change that may list only what differs. */
export function applyChange(before: Status, change: StatusChange): Status {
  const { workspaces, unreadable_roots, partial, removed = [] } = change;
  const outdated = new Set([...removed, ...workspaces.map(({ uri }) => uri)]);
  const kept = partial ? before.workspaces.filter(({ uri }) => !outdated.has(uri)) : [];
  return inOrder({ workspaces: [...kept, ...workspaces], unreadable_roots });
}

/** What needs the user comes first, the longest wait at the top. Then come the window's own, the active one first. */
export function inOrder({ workspaces, unreadable_roots }: Status): Status {
  const since = ({ waiting_since }: Workspace) => Date.parse(waiting_since ?? "") || Number.MAX_SAFE_INTEGER;
  const sorted = workspaces.toSorted(
    (a, b) =>
      URGENCY.indexOf(a.state) - URGENCY.indexOf(b.state) ||
      since(a) - since(b) ||
      Number(a.in_other_worktree) - Number(b.in_other_worktree) ||
      Number(b.active) - Number(a.active) ||
      (a.uri < b.uri ? -1 : 1),
  );
  return { workspaces: sorted, unreadable_roots };
}

/** Those on which an agent waits come first. What finished work has left open needs nobody, and is left out. */
export function openQuestions({ workspaces }: Status): OpenQuestion[] {
  return workspaces
    .flatMap((workspace) => workspace.open_questions.map((question) => ({ workspace, question })))
    .filter(({ workspace, question }) => question.paused || !workspace.finished)
    .sort((a, b) => Number(b.question.paused) - Number(a.question.paused));
}

/** The questions on which an agent waits. */
export function pauses(status: Status): OpenQuestion[] {
  return openQuestions(status).filter(({ question }) => question.paused);
}

export function lostAnswers({ workspaces }: Status): Loss[] {
  return workspaces.flatMap((workspace) => workspace.lost_answers.map((lost) => ({ workspace, lost })));
}

export function halts({ workspaces, unreadable_roots }: Status): Halt[] {
  const found = unreadable_roots.map(({ root, reason }): Halt => ({ uri: root, state: "stuck", reason }));
  for (const { uri, state, state_reason } of workspaces) {
    if (state === "stuck" || state === "stopped") {
      found.push({ uri, state, reason: state_reason ?? "" });
    }
  }
  return found;
}

/** The workspace that is or holds `uri`. */
export function findWorkspace({ workspaces }: Status, uri: string): Workspace | undefined {
  const folder = folderOf(uri).fsPath;
  return workspaces.find((workspace) => folderOf(workspace.uri).fsPath === folder);
}

/** The active workspace of the project that holds `file`, or else those of all the window's own projects. */
export function activeWorkspaces({ workspaces }: Status, file?: Uri): Workspace[] {
  const holders = workspaces.map(({ root }) => projectOf(root)).filter((project) => file && holds(project, file));
  // A worktree may lie inside the main checkout.
  const [innermost] = holders.sort((a, b) => b.path.length - a.path.length);
  return workspaces.filter(
    ({ active, root, in_other_worktree }) =>
      active && (innermost ? projectOf(root).fsPath === innermost.fsPath : !in_other_worktree),
  );
}

function holds(folder: Uri, file: Uri): boolean {
  return file.toString().startsWith(`${folder.toString()}/`);
}

export function targetOf({ workspace, question }: OpenQuestion): Target {
  return { uri: workspace.uri, id: question.id };
}

export function targetOfLost({ workspace, lost }: Loss): Target {
  return { uri: workspace.uri, id: lost.id, question: lost.question ?? undefined };
}

/** The folder of the workspace that is or holds `uri`. */
export function folderOf(uri: string): Uri {
  const file = Uri.parse(uri);
  return file.with({ path: /^.*\/\.devrites\/[^/]+\/[^/]+/s.exec(file.path)?.[0] });
}

/** The folder with the `.devrites` that is or holds `uri`. */
export function projectOf(uri: string): Uri {
  const file = Uri.parse(uri);
  return file.with({ path: /^(.*)\/\.devrites(\/|$)/s.exec(file.path)?.[1] });
}

/** The status follows the disk. This names the files in which the user sees something else, if there are any. */
export function unsavedNote({ unsaved }: Workspace): string | undefined {
  return unsaved.length > 0 ? `unsaved: ${unsaved.join(", ")}` : undefined;
}

export function wording({ id, question }: Pick<Question, "id" | "question">): string {
  return question ?? id;
}
