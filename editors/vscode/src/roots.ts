// Telling whether this window has anything for the server, so that other projects start no process.

import { existsSync, type FSWatcher, watch } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { Disposable, languages, workspace } from "vscode";
import { repositoryAt } from "./worktrees";

export const ROOT_FILES = { scheme: "file", pattern: "**/.devrites/**" };

/** What appears with a root or a worktree. Git removes `locked` once a new worktree is complete. */
const TELLING_NAMES = [".devrites", "worktrees", "gitdir", "locked"];

/** `folder` and those above it, up to the top of its Git repository. */
function atOrAbove(folder: string): string[] {
  const isTop = dirname(folder) === folder || existsSync(join(folder, ".git"));
  return isTop ? [folder] : [folder, ...atOrAbove(dirname(folder))];
}

/** The folders in which a root would be served, and those in which Git would record a new worktree. */
function placesToLook(): { projects: string[]; records: string[] } {
  const projects: string[] = [];
  const records: string[] = [];
  for (const { uri } of workspace.workspaceFolders ?? []) {
    const folders = atOrAbove(uri.fsPath);
    projects.push(...folders);
    const top = folders.at(-1) ?? uri.fsPath;
    const repository = workspace.getConfiguration("devrites").get("worktrees") ? repositoryAt(top) : undefined;
    for (const worktree of repository?.worktrees ?? []) {
      projects.push(...folders.map((folder) => join(worktree, relative(top, folder))));
    }
    records.push(...(repository?.records ?? []));
  }
  return { projects, records };
}

/** VS Code's own watcher starts late, and obeys `files.watcherExclude`. */
function watchForRoot(folder: string, changed: () => void): FSWatcher[] {
  const listener = (_: string, name: string | null) => {
    if (basename(folder) === "worktrees" || TELLING_NAMES.includes(name ?? "")) {
      changed();
    }
  };
  try {
    return [watch(folder, listener).on("error", () => undefined)];
  } catch {
    // A root in a folder that cannot be watched is found once one of its files is opened.
    return [];
  }
}

/** Calls `found` once, as soon as there is a `.devrites` folder, here or in another worktree. */
export function onceThereIsARoot(found: () => unknown): Disposable {
  let watchers: FSWatcher[] = [];
  const unwatch = () => watchers.forEach((watcher) => watcher.close());
  const look = () => {
    const isOpen = workspace.textDocuments.some((document) => languages.match(ROOT_FILES, document) > 0);
    if (isOpen || placesToLook().projects.some((project) => existsSync(join(project, ".devrites")))) {
      listeners.dispose();
      found();
    }
  };
  const watchAndLook = () => {
    unwatch();
    const { projects, records } = placesToLook();
    watchers = [...projects, ...records].flatMap((folder) => watchForRoot(folder, watchAndLook));
    look();
  };
  const listeners = Disposable.from(
    workspace.onDidOpenTextDocument(look),
    workspace.onDidChangeWorkspaceFolders(watchAndLook),
    workspace.onDidChangeConfiguration(watchAndLook),
    new Disposable(unwatch),
  );
  watchAndLook();
  return listeners;
}
