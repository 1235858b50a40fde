// Looking things up in the server's status.

import { Uri } from "vscode";
import type { Question, Target, Workspace } from "./protocol";

export interface OpenQuestion {
  workspace: Workspace;
  question: Question;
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

export function wording(question: Question): string {
  return question.question ?? question.id;
}
