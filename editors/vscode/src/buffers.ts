// Saving a workspace's two files before a command, but never over what the agent has written since.

import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { Disposable, languages, type TextDocument, Uri, workspace } from "vscode";

const WRITTEN_FILES = { scheme: "file", pattern: "**/.devrites/*/*/{questions,state}.md" };

/** VS Code drops a BOM and evens out line endings. */
function content(text: string): string {
  return text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
}

function contentOnDisk(document: TextDocument): Promise<string | undefined> {
  return readFile(document.uri.fsPath, "utf8").then(content, () => undefined);
}

export class Buffers implements Disposable {
  /** The last text at which buffer and disk agreed. VS Code's own check on saving misses a change of equal size. */
  private readonly agreed = new WeakMap<TextDocument, string>();
  private readonly listeners = Disposable.from(
    workspace.onDidOpenTextDocument((document) => this.noteAgreement(document)),
    workspace.onDidSaveTextDocument((document) => this.noteAgreement(document)),
    workspace.onDidChangeTextDocument(({ document }) => this.noteAgreement(document)),
  );

  constructor() {
    workspace.textDocuments.forEach((document) => void this.noteAgreement(document));
  }

  /** Saves the edits to `questions.md` and `state.md` in `folder`, or throws an error that says why not. */
  async save(folder: Uri): Promise<void> {
    const edited = workspace.textDocuments.filter(
      (document) =>
        document.isDirty &&
        languages.match(WRITTEN_FILES, document) > 0 &&
        Uri.joinPath(document.uri, "..").fsPath === folder.fsPath,
    );
    for (const document of edited) {
      const onDisk = await contentOnDisk(document);
      if (onDisk === undefined || ![this.agreed.get(document), content(document.getText())].includes(onDisk)) {
        throw new Error(
          `${basename(document.fileName)} has unsaved edits and has changed on disk; merge or revert them, and try again`,
        );
      }
    }
    for (const document of edited) {
      if (!(await document.save()) && document.isDirty) {
        throw new Error(`${basename(document.fileName)} could not be saved; save or revert it, and try again`);
      }
    }
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private async noteAgreement(document: TextDocument): Promise<void> {
    if (document.isDirty || languages.match(WRITTEN_FILES, document) === 0) {
      return;
    }
    // The first edit is announced before the buffer counts as dirty, so only the disk can tell it from a reload.
    const text = content(document.getText());
    if (text === (await contentOnDisk(document))) {
      this.agreed.set(document, text);
    }
  }
}
