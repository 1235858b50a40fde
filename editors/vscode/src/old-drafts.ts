// The unfinished answers that version 0.2 stored. It filed them by folder and id, so they become drafts only when that
// question is next prompted for.

import { existsSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { type Memento, Uri, workspace } from "vscode";
import { saveAndClose } from "./answer-buffers";
import { type Drafts, newDraft, ownerOf } from "./drafts";
import { DROP, type QuestionDetails, RESOLVE, type Target } from "./protocol";
import { folderOf, wording } from "./status";
import { optionLine, withoutBlankEdges } from "./text";

const OPEN_FILES = "answer buffers";
const HELP = [
  "# ------------------------ >8 ------------------------",
  "Write your answer above the line with the scissors. Nothing below it is recorded.",
  "To record it, save and close this file, or press the check mark. An empty answer records nothing.",
];

interface OpenFile {
  command: string;
  target: Target;
}

export class OldDrafts {
  constructor(
    private readonly memory: Memento,
    private readonly drafts: Drafts,
  ) {}

  /** What the answer file at `uri` was opened for. */
  fileAt(uri: Uri): OpenFile | undefined {
    return this.files[uri.fsPath];
  }

  /** Makes drafts of what is stored for this question. Each text is kept in its new place before it leaves the old. */
  async adopt(command: string, target: Target, question: QuestionDetails): Promise<void> {
    const owner = ownerOf(command, question);
    const key = keyOf(command, target);
    const stored = this.memory.get<{ text: string; typed?: string }>(key);
    if (stored) {
      await this.drafts.keep(newDraft(owner, stored.text, stored.typed));
      await this.memory.update(key, undefined);
    }
    for (const [path, file] of Object.entries(this.files)) {
      if (keyOf(file.command, file.target) !== key || !existsSync(path)) {
        continue;
      }
      // The document has the unsaved text that VS Code restored, which the file lacks.
      const document = await workspace.openTextDocument(Uri.file(path));
      const text = withoutHelp(document.getText(), file.target, question);
      await this.drafts.keep(newDraft(owner, text, file.target.typed));
      await this.memory.update(OPEN_FILES, { ...this.files, [path]: undefined });
      await saveAndClose(document);
      rmSync(dirname(path), { recursive: true, force: true });
    }
  }

  private get files(): Record<string, OpenFile> {
    return this.memory.get(OPEN_FILES, {});
  }
}

function keyOf(command: string, { uri, id }: Target): string {
  return `draft ${command === DROP ? DROP : RESOLVE} ${folderOf(uri).fsPath} ${id}`;
}

/** The user may have written below the scissors, or deleted them. So only the very lines of the help go. */
function withoutHelp(text: string, { id, question }: Target, { options }: QuestionDetails): string {
  const lines = text.split(/\r?\n/);
  const titleEnd = `: ${wording({ id, question: question ?? null })}`;
  for (const help of [...HELP, ...options.map(optionLine), lines.findLast((line) => line.endsWith(titleEnd))]) {
    const index = lines.findLastIndex((line) => line === help);
    if (index >= 0) {
      lines.splice(index, 1);
    }
  }
  return withoutBlankEdges(lines.join("\n"));
}
