// A workspace's two files in the editor: having them reloaded, and comparing them with the disk.

import {
  commands,
  Disposable,
  languages,
  RelativePattern,
  type Tab,
  TabInputText,
  type TextDocument,
  Uri,
  window,
  workspace,
} from "vscode";
import type { BufferVersion } from "./protocol";

const WRITTEN_FILES = { scheme: "file", pattern: "**/.devrites/*/*/{questions,state}.md" };

function isWritten(document: TextDocument): boolean {
  return languages.match(WRITTEN_FILES, document) > 0;
}

export function pathOf({ input }: Tab): string | undefined {
  return input instanceof TabInputText ? input.uri.fsPath : undefined;
}

export function tabsOf(path: string): Tab[] {
  return window.tabGroups.all.flatMap(({ tabs }) => tabs).filter((tab) => pathOf(tab) === path);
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

/** Gives each buffer its file's text, unless it has been edited since. VS Code does that itself for a clean one. */
export async function reload(buffers: BufferVersion[]): Promise<void> {
  for (const { uri, version } of buffers) {
    const path = Uri.parse(uri).fsPath;
    const document = workspace.textDocuments.find((open) => isWritten(open) && open.uri.fsPath === path);
    if (document?.isDirty && document.version === version) {
      await revert(document, version);
    }
  }
}

/** VS Code can revert only the active editor, so the document comes to the front for a moment. */
async function revert(document: TextDocument, version: number): Promise<void> {
  const previous = window.activeTextEditor;
  const [tab] = tabsOf(document.uri.fsPath);
  await window.showTextDocument(document, { viewColumn: tab?.group.viewColumn, preview: false });
  if (window.activeTextEditor?.document !== document || document.version !== version) {
    return;
  }
  await commands.executeCommand("workbench.action.files.revert");
  if (previous?.viewColumn && previous.document !== document) {
    await window.showTextDocument(previous.document, previous.viewColumn);
  }
}

/** Shows the file on disk beside the document, which can be edited there. */
export async function compareWithDisk(uri: string): Promise<void> {
  await commands.executeCommand("workbench.files.action.compareWithSaved", Uri.parse(uri));
}
