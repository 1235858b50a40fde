// Looking things up in the server's status.

import { Uri } from "vscode";
import type { Question, StatusChange, Target, Workspace } from "./protocol";

export interface OpenQuestion {
  workspace: Workspace;
  question: Question;
}

/** All workspaces, from those before a change that may list only what differs. */
export function applyChange(before: Workspace[], { partial, workspaces, removed = [] }: StatusChange): Workspace[] {
  if (!partial) {
    return workspaces;
  }
  const outdated = new Set([...removed, ...workspaces.map(({ uri }) => uri)]);
  return [...before.filter(({ uri }) => !outdated.has(uri)), ...workspaces].sort(
    (a, b) => Number(b.active) - Number(a.active) || (a.uri < b.uri ? -1 : 1),
  );
}

/** Those on which the agent waits come first. */
export function openQuestions(workspaces: Workspace[]): OpenQuestion[] {
  return workspaces
    .flatMap((workspace) => workspace.open_questions.map((question) => ({ workspace, question })))
    .sort((a, b) => Number(b.question.paused) - Number(a.question.paused));
}

export function findWorkspace(workspaces: Workspace[], uri: string): Workspace | undefined {
  return workspaces.find((workspace) => folderOf(workspace.uri).fsPath === folderOf(uri).fsPath);
}

export function findQuestion(workspaces: Workspace[], { uri, id }: Target): Question | undefined {
  return findWorkspace(workspaces, uri)?.open_questions.find((question) => question.id === id);
}

export function targetOf({ workspace, question }: OpenQuestion): Target {
  return { uri: workspace.uri, id: question.id };
}

/** The folder of the workspace that is or holds `uri`. */
export function folderOf(uri: string): Uri {
  const file = Uri.parse(uri);
  return file.with({ path: /^.*\/\.devrites\/[^/]+\/[^/]+/s.exec(file.path)?.[0] });
}

/** Gives each workspace's slug, after its project's name if there are several projects. */
export function namesAmong(workspaces: Workspace[]): (workspace: Workspace) => string {
  const hasSeveralRoots = new Set(workspaces.map(({ root }) => root)).size > 1;
  const project = (root: string) => Uri.joinPath(Uri.parse(root), "..").path.replace(/.*\//s, "");
  return ({ root, slug }) => (hasSeveralRoots ? `${project(root)}/${slug}` : slug);
}

/** The status follows the disk. This names the files in which the user sees something else, if there are any. */
export function unsavedNote({ unsaved = [] }: Workspace): string | undefined {
  return unsaved.length > 0 ? `unsaved: ${unsaved.join(", ")}` : undefined;
}

export function wording(question: Question): string {
  return question.question ?? question.id;
}
