// A workspace's two files in the editor: saved before a command, though never over the agent's writing, and reloaded.

import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { Disposable, languages, RelativePattern, type TextDocument, Uri, workspace } from "vscode";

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
  private readonly watchers = new Map<TextDocument, Disposable>();
  private readonly listeners = Disposable.from(
    workspace.onDidOpenTextDocument((document) => this.track(document)),
    workspace.onDidCloseTextDocument((document) => this.forget(document)),
    workspace.onDidSaveTextDocument((document) => this.noteAgreement(document)),
    workspace.onDidChangeTextDocument(({ document }) => this.noteAgreement(document)),
  );

  constructor() {
    workspace.textDocuments.forEach((document) => this.track(document));
  }

  /** Saves the edits to `questions.md` and `state.md` in `folder`, or throws an error that says why not. */
  async save(folder: Uri): Promise<void> {
    for (const document of await this.savable(folder)) {
      if (!(await document.save()) && document.isDirty) {
        throw new Error(`${basename(document.fileName)} could not be saved; save or revert it, and try again`);
      }
    }
  }

  /** The edited buffers in `folder`. Throws an error if one is also behind the disk. */
  async savable(folder: Uri): Promise<TextDocument[]> {
    const edited = [...this.watchers.keys()].filter(
      (document) => document.isDirty && Uri.joinPath(document.uri, "..").fsPath === folder.fsPath,
    );
    for (const document of edited) {
      const onDisk = await contentOnDisk(document);
      if (onDisk === undefined || ![this.agreed.get(document), content(document.getText())].includes(onDisk)) {
        // Of edits that were restored from an earlier window, it is not known what text they started from.
        const cause = this.agreed.has(document) ? "has changed" : "may have changed";
        throw new Error(
          `${basename(document.fileName)} has unsaved edits and ${cause} on disk; merge or revert them, and try again`,
        );
      }
    }
    return edited;
  }

  dispose(): void {
    Disposable.from(this.listeners, ...this.watchers.values()).dispose();
  }

  private track(document: TextDocument): void {
    if (languages.match(WRITTEN_FILES, document) > 0) {
      // VS Code reloads a clean buffer whose change it hears of. This makes it hear despite `files.watcherExclude`.
      this.watchers.set(document, workspace.createFileSystemWatcher(new RelativePattern(document.uri, "*")));
      void this.noteAgreement(document);
    }
  }

  private forget(document: TextDocument): void {
    this.watchers.get(document)?.dispose();
    this.watchers.delete(document);
  }

  private async noteAgreement(document: TextDocument): Promise<void> {
    if (document.isDirty || !this.watchers.has(document)) {
      return;
    }
    // The first edit is announced before the buffer counts as dirty, so only the disk can tell it from a reload.
    const text = content(document.getText());
    if (text === (await contentOnDisk(document))) {
      this.agreed.set(document, text);
    }
  }
}
