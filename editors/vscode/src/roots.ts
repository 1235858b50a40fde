// Telling whether this window has anything for the server, so that other projects start no process.

import { existsSync, type FSWatcher, watch } from "node:fs";
import { dirname, join } from "node:path";
import { Disposable, languages, workspace } from "vscode";

export const ROOT_FILES = { scheme: "file", pattern: "**/.devrites/**" };

/** `folder` and those above it, up to the top of its Git repository. */
function atOrAbove(folder: string): string[] {
  const isTop = dirname(folder) === folder || existsSync(join(folder, ".git"));
  return isTop ? [folder] : [folder, ...atOrAbove(dirname(folder))];
}

/** VS Code's own watcher starts late, and obeys `files.watcherExclude`. */
function watchForRoot(folder: string, made: () => void): FSWatcher[] {
  try {
    return [watch(folder, (_, name) => name === ".devrites" && made()).on("error", () => undefined)];
  } catch {
    // A root in a folder that cannot be watched is found once one of its files is opened.
    return [];
  }
}

/** Calls `found` once, as soon as there is a `.devrites` folder. `isNew` says that it was made just now. */
export function onceThereIsARoot(found: (isNew: boolean) => unknown): Disposable {
  let watchers: FSWatcher[] = [];
  const projects = () => (workspace.workspaceFolders ?? []).flatMap(({ uri }) => atOrAbove(uri.fsPath));
  const look = (isNew: boolean) => {
    const isOpen = workspace.textDocuments.some((document) => languages.match(ROOT_FILES, document) > 0);
    if (isOpen || projects().some((project) => existsSync(join(project, ".devrites")))) {
      listeners.dispose();
      found(isNew);
    }
  };
  const unwatch = () => watchers.forEach((watcher) => watcher.close());
  const watchAndLook = () => {
    unwatch();
    watchers = projects().flatMap((project) => watchForRoot(project, () => look(true)));
    look(false);
  };
  const listeners = Disposable.from(
    workspace.onDidOpenTextDocument(() => look(false)),
    workspace.onDidChangeWorkspaceFolders(watchAndLook),
    new Disposable(unwatch),
  );
  watchAndLook();
  return listeners;
}
