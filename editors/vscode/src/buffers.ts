// A workspace's two files in the editor: finding the edited ones, and having them reloaded.

import {
  commands,
  Disposable,
  languages,
  RelativePattern,
  TabInputText,
  type TextDocument,
  Uri,
  window,
  workspace,
} from "vscode";

const WRITTEN_FILES = { scheme: "file", pattern: "**/.devrites/*/*/{questions,state}.md" };

function isWritten(document: TextDocument): boolean {
  return languages.match(WRITTEN_FILES, document) > 0;
}

/** The documents with unsaved edits among `questions.md` and `state.md` in `folder`. */
export function editedIn(folder: Uri): TextDocument[] {
  return workspace.textDocuments.filter(
    (document) => document.isDirty && isWritten(document) && Uri.joinPath(document.uri, "..").fsPath === folder.fsPath,
  );
}

/** VS Code reloads a clean buffer whose change it hears of. This makes it hear despite `files.watcherExclude`. */
export function watchOpenFiles(): Disposable {
  const watchers = new Map<TextDocument, Disposable>();
  const watch = (document: TextDocument) => {
    if (isWritten(document)) {
      watchers.set(document, workspace.createFileSystemWatcher(new RelativePattern(document.uri, "*")));
    }
  };
  const unwatch = (document: TextDocument) => {
    watchers.get(document)?.dispose();
    watchers.delete(document);
  };
  workspace.textDocuments.forEach(watch);
  return Disposable.from(
    workspace.onDidOpenTextDocument(watch),
    workspace.onDidCloseTextDocument(unwatch),
    new Disposable(() => [...watchers.keys()].forEach(unwatch)),
  );
}

/**
 * Gives the document its file's text, unless it has been edited since `version`. VS Code can revert only the active
 * editor, so the document comes to the front for a moment.
 */
export async function revert(document: TextDocument, version: number): Promise<void> {
  const previous = window.activeTextEditor;
  const group = window.tabGroups.all.find(({ tabs }) =>
    tabs.some(({ input }) => input instanceof TabInputText && input.uri.toString() === document.uri.toString()),
  );
  await window.showTextDocument(document, { viewColumn: group?.viewColumn, preview: false });
  if (window.activeTextEditor?.document !== document || document.version !== version) {
    return;
  }
  await commands.executeCommand("workbench.action.files.revert");
  if (previous?.viewColumn && previous.document !== document) {
    await window.showTextDocument(previous.document, previous.viewColumn);
  }
}

/** Shows the file on disk beside the document, which can be edited there. */
export async function compareWithDisk(document: TextDocument): Promise<void> {
  await commands.executeCommand("workbench.files.action.compareWithSaved", document.uri);
}
