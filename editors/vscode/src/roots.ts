// Telling whether this window has anything for the server, so that other projects start no process.

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { Disposable, languages, workspace } from "vscode";

export const ROOT_FILES = { scheme: "file", pattern: "**/.devrites/**" };

function hasRootAtOrAbove(folder: string): boolean {
  return existsSync(join(folder, ".devrites")) || (dirname(folder) !== folder && hasRootAtOrAbove(dirname(folder)));
}

function hasRoot(): boolean {
  return (
    workspace.textDocuments.some((document) => languages.match(ROOT_FILES, document) > 0) ||
    (workspace.workspaceFolders ?? []).some(({ uri }) => hasRootAtOrAbove(uri.fsPath))
  );
}

/** Calls `found` once, as soon as there is a `.devrites` folder. `isNew` says that it was made just now. */
export function onceThereIsARoot(found: (isNew: boolean) => unknown): Disposable {
  const watcher = workspace.createFileSystemWatcher("{**/.devrites,**/.devrites/**}");
  const look = (isNew: boolean) => {
    if (hasRoot()) {
      listeners.dispose();
      found(isNew);
    }
  };
  const listeners = Disposable.from(
    watcher.onDidCreate(() => look(true)),
    workspace.onDidOpenTextDocument(() => look(false)),
    workspace.onDidChangeWorkspaceFolders(() => look(false)),
    watcher,
  );
  look(false);
  return listeners;
}
