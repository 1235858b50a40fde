// An answer of several lines, written in an editor. Its file holds nothing but the user's text.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Disposable, type Memento, Range, type TextDocument, Uri, window, workspace } from "vscode";
import { pathOf, tabsOf } from "./buffers";
import type { Draft, Drafts } from "./drafts";
import { notify } from "./notify";
import type { Target } from "./protocol";
import { withoutBlankEdges } from "./text";

const OPEN_BUFFERS = "open answers";
/** The manifest gives the files in such a folder their language. */
const FOLDER_PREFIX = "devrites-answer-";

export interface AnswerBuffer {
  /** The command that lacks only its text. */
  command: string;
  target: Target;
  /** As it was when the buffer was opened. */
  draft: Draft;
  /** The question and its options, to show beside the text. */
  help: string[];
}

/** Each buffer is a real file in `storage`, so VS Code saves, backs up and restores it like any other. */
export class AnswerBuffers implements Disposable {
  private readonly listeners: Disposable;

  constructor(
    private readonly storage: string,
    private readonly memory: Memento,
    private readonly drafts: Drafts,
  ) {
    this.listeners = Disposable.from(
      workspace.onDidChangeTextDocument(({ document, reason }) => {
        // "Don't Save" reverts the document before its tab closes. That is no edit, and must not shorten the draft.
        if (document.isDirty || reason !== undefined) {
          this.keepDraft(document);
        }
      }),
      window.tabGroups.onDidChangeTabs(({ closed }) => closed.forEach((tab) => void this.tabClosed(pathOf(tab)))),
    );
    // After a reload of the window, the user can type before the extension runs.
    workspace.textDocuments.filter(({ isDirty }) => isDirty).forEach((document) => this.keepDraft(document));
  }

  dispose(): void {
    this.listeners.dispose();
  }

  at(uri: Uri): AnswerBuffer | undefined {
    return uri.scheme === "file" ? this.buffers[uri.fsPath] : undefined;
  }

  /** The path of the tab in which `draft` is being written. */
  pathOf({ id }: Draft): string | undefined {
    return Object.keys(this.buffers).find((path) => this.buffers[path]?.draft.id === id && tabsOf(path).length > 0);
  }

  /** `workspaceName` goes into the name of the tab. */
  async open(buffer: AnswerBuffer, workspaceName: string): Promise<void> {
    const path = this.pathOf(buffer.draft) ?? this.createFile(buffer, workspaceName);
    await this.memory.update(OPEN_BUFFERS, { ...this.buffers, [path]: buffer });
    const document = await workspace.openTextDocument(Uri.file(path));
    const { end } = document.lineAt(document.lineCount - 1).range;
    await window.showTextDocument(document, { preview: false, selection: new Range(end, end) });
  }

  /** Closes the buffer of `uri`, and gives it with its text for recording. Undefined if there is nothing to record. */
  async finish(uri: Uri): Promise<AnswerBuffer | undefined> {
    const document = await workspace.openTextDocument(uri);
    const buffer = this.at(uri);
    if (!buffer) {
      return undefined;
    }
    // The text is taken before the save, in which a formatter may change it.
    const draft = { ...buffer.draft, text: textOf(document) };
    await Promise.all([this.drafts.keep(draft), this.forget(uri.fsPath)]);
    await saveAndClose(document);
    rmSync(dirname(uri.fsPath), { recursive: true, force: true });
    if (!draft.text) {
      notify("Information", `Nothing was recorded for ${buffer.target.id}: the answer is empty.`);
      return undefined;
    }
    return { ...buffer, draft };
  }

  /** By the path of the buffer's file. */
  private get buffers(): Record<string, AnswerBuffer | undefined> {
    return this.memory.get(OPEN_BUFFERS, {});
  }

  private createFile({ target, draft }: AnswerBuffer, workspaceName: string): string {
    const open = Object.keys(this.buffers).filter((path) => tabsOf(path).length > 0);
    const taken = new Set(open.map((path) => basename(path)));
    const plain = fileNameFor(target, workspaceName);
    let name = plain;
    for (let number = 2; taken.has(name); number++) {
      name = `${plain} ${number}`;
    }
    mkdirSync(this.storage, { recursive: true });
    const path = join(mkdtempSync(join(this.storage, FOLDER_PREFIX)), name);
    writeFileSync(path, draft.text);
    return path;
  }

  private keepDraft(document: TextDocument): void {
    const buffer = this.at(document.uri);
    if (buffer) {
      void this.drafts.keep({ ...buffer.draft, text: textOf(document) });
    }
  }

  private async forget(path: string): Promise<void> {
    await this.memory.update(OPEN_BUFFERS, { ...this.buffers, [path]: undefined });
  }

  private async tabClosed(path = ""): Promise<void> {
    const buffer = this.buffers[path];
    // A tab is also closed when it is moved to another group.
    if (!buffer || tabsOf(path).length > 0) {
      return;
    }
    await this.forget(path);
    rmSync(dirname(path), { recursive: true, force: true });
    const kept = this.drafts.has(buffer.draft) ? " Your text is kept as a draft." : "";
    notify("Information", `Nothing was recorded for ${buffer.target.id}.${kept}`);
  }
}

/** Closes an answer's own file. It is saved only so that VS Code does not ask whether to. */
export async function saveAndClose(document: TextDocument): Promise<void> {
  if (document.isDirty) {
    await document.save();
  }
  await window.tabGroups.close(tabsOf(document.uri.fsPath));
}

function textOf(document: TextDocument): string {
  return withoutBlankEdges(document.getText().replaceAll("\r\n", "\n"));
}

/** The start of the question, its workspace and its id: only what every file system takes, and in under 255 bytes. */
function fileNameFor({ id, question = "Answer" }: Target, workspaceName: string): string {
  const start = (text: string, bytes: number) => {
    const words = text.replace(/[^\p{L}\p{M}\p{N}'-]+/gu, " ").trim();
    const { read } = new TextEncoder().encodeInto(words, new Uint8Array(bytes));
    return words.slice(0, read);
  };
  return `${start(question, 60)} (${start(workspaceName, 120)}, ${start(id, 40)})`;
}
