// Looking things up in the server's status.

import { Uri } from "vscode";
import type { Location } from "vscode-languageclient/node";
import type { Brief, Item, Status, StatusChange, Target, Workspace } from "./protocol";
import { ago, dotted } from "./text";

export type QuestionItem = Item & { question: Brief };

export const NO_STATUS: Status = {
  workspaces: [],
  inbox: { items: [], count: 0, counts: [], summary: "", new: [], unreviewed: 0 },
};

/** The whole status, from the one before a change that may list only what differs. */
export function applyChange(before: Status, { workspaces, inbox, partial, removed = [] }: StatusChange): Status {
  const outdated = new Set([...removed, ...workspaces.map(({ uri }) => uri)]);
  const merged = <T extends { uri: string; order: string }>(old: T[], changed: T[]) => {
    const kept = partial ? old.filter(({ uri }) => !outdated.has(uri)) : [];
    return [...kept, ...changed].sort((a, b) => (a.order < b.order ? -1 : 1));
  };
  return {
    workspaces: merged(before.workspaces, workspaces),
    inbox: { ...inbox, items: merged(before.inbox.items, inbox.items) },
  };
}

/** Where the item's question is. Undefined unless that is open. */
export function openQuestionAt({ question }: Item, workspace?: Workspace): Location | undefined {
  return workspace?.open_questions.find(({ id }) => id === question?.id)?.location;
}

/** The items whose question can be answered. */
export function openQuestions({ workspaces, inbox }: Status): QuestionItem[] {
  const byUri = new Map(workspaces.map((workspace) => [workspace.uri, workspace]));
  return inbox.items.filter(hasQuestion).filter((item) => openQuestionAt(item, byUri.get(item.uri)));
}

export function hasQuestion(item: Item): item is QuestionItem {
  return item.question !== null;
}

export function isWaiting(item: Item): item is QuestionItem {
  return hasQuestion(item) && item.state === "waiting";
}

export function isLost(item: Item): item is QuestionItem {
  return hasQuestion(item) && item.question.earlier_answer !== null;
}

/** What the server calls the workspace that is or holds `uri`. One that is gone has only its slug. */
export function nameOf(status: Status, uri: string): string {
  return findWorkspace(status, uri)?.name ?? folderOf(uri).path.replace(/.*\//s, "");
}

/** The workspace that is or holds `uri`. */
export function findWorkspace({ workspaces }: Status, uri: string): Workspace | undefined {
  const folder = folderOf(uri).fsPath;
  // A list may ask this for each of its rows, and to parse every workspace's URI takes milliseconds.
  const speltAlike = workspaces.find((workspace) => workspace.uri === uri);
  return speltAlike ?? workspaces.find((workspace) => folderOf(workspace.uri).fsPath === folder);
}

/** The active workspace of the project that holds `file`, or else those of all the window's own projects. */
export function activeWorkspaces({ workspaces }: Status, file?: Uri): Workspace[] {
  const roots = new Set(workspaces.map(({ root }) => root));
  const holders = [...roots].map(projectOf).filter((project) => file && holds(project, file));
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

export function targetOf({ uri, question }: QuestionItem): Target {
  return { uri, id: question.id, question: question.question ?? undefined };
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

/** How far a running workspace is, and when it last changed: an agent that has died looks like one at work. */
export function progressNote({ phase, slices, last_change }: Workspace): string {
  const built = slices ? ` ${slices.built}/${slices.total}` : "";
  return dotted(`${phase ?? "unknown phase"}${built}`, last_change && ago(last_change));
}

export function wording({ id, question }: Pick<Brief, "id" | "question">): string {
  return question ?? id;
}
