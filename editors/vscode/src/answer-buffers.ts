// An answer of several lines, written in an editor as a commit message is.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  Disposable,
  EventEmitter,
  type Memento,
  Range,
  type Tab,
  TabInputText,
  TextDocumentSaveReason,
  Uri,
  window,
  workspace,
} from "vscode";
import type { Drafts } from "./drafts";
import { readText } from "./files";
import { notify } from "./notify";
import type { Prompt } from "./prompts";
import type { Target } from "./protocol";
import { folderOf } from "./status";

const FILE_NAME = "ANSWER_EDITMSG";
const OPEN_BUFFERS = "answer buffers";
/** Git's own line. Were the help made of `#` comments, an answer could have no line that starts so. */
const SCISSORS = "# ------------------------ >8 ------------------------";

/** A command that lacks only its text. */
export interface Request {
  command: string;
  target: Target;
}

/** Each buffer is a real file in `storage`, so VS Code saves, backs up and restores it like any other. */
export class AnswerBuffers implements Disposable {
  /** For each file, the text that the user last saved by hand. Auto Save must not make closing a tab an answer. */
  private readonly savedByHand = new Map<string, string>();
  private readonly finished = new EventEmitter<Request>();
  private readonly listeners: Disposable;
  /** Gives the request with its text. */
  readonly onDidFinish = this.finished.event;

  constructor(
    private readonly storage: string,
    private readonly memory: Memento,
    private readonly drafts: Drafts,
  ) {
    this.listeners = Disposable.from(
      workspace.onWillSaveTextDocument(({ document, reason }) => {
        if (reason === TextDocumentSaveReason.Manual && this.requests[document.uri.fsPath]) {
          this.savedByHand.set(document.uri.fsPath, answerIn(document.getText()));
        }
      }),
      window.tabGroups.onDidChangeTabs(({ closed }) => closed.forEach((tab) => void this.tabClosed(tab))),
    );
  }

  dispose(): void {
    this.listeners.dispose();
  }

  async open(request: Request, prompt: Prompt, text: string): Promise<void> {
    mkdirSync(this.storage, { recursive: true });
    const file = Uri.file(join(mkdtempSync(join(this.storage, "answer-")), FILE_NAME));
    writeFileSync(file.fsPath, `${text}\n\n${helpFor(prompt)}`);
    await this.memory.update(OPEN_BUFFERS, { ...this.requests, [file.fsPath]: request });
    const document = await workspace.openTextDocument(file);
    const end = document.positionAt(text.length);
    await window.showTextDocument(document, { preview: false, selection: new Range(end, end) });
  }

  /** Shows the buffer in which the user is already answering `target`, and says whether there is one. */
  async reveal({ command, target }: Request): Promise<boolean> {
    for (const [path, open] of Object.entries(this.requests)) {
      const isSame = open.target.id === target.id && folderOf(open.target.uri).fsPath === folderOf(target.uri).fsPath;
      if (isSame && open.command === command && readText(path) !== undefined) {
        await window.showTextDocument(Uri.file(path), { preview: false });
        return true;
      }
    }
    return false;
  }

  /** Saves and closes the buffer of `uri`, which records its answer. */
  async record(uri = window.activeTextEditor?.document.uri): Promise<void> {
    if (uri && this.requests[uri.fsPath]) {
      const document = await workspace.openTextDocument(uri);
      if (!document.isDirty || (await document.save())) {
        this.savedByHand.set(uri.fsPath, answerIn(document.getText()));
        await window.tabGroups.close(tabsOf(uri.fsPath));
      }
    }
  }

  /** By the path of the buffer's file. */
  private get requests(): Record<string, Request> {
    return this.memory.get(OPEN_BUFFERS, {});
  }

  private async tabClosed(tab: Tab): Promise<void> {
    const path = pathOf(tab) ?? "";
    const { [path]: request, ...others } = this.requests;
    // A tab is also closed when it is moved to another group.
    if (!request || tabsOf(path).length > 0) {
      return;
    }
    const { command, target } = request;
    const text = answerIn(readText(path) ?? "");
    const isFinished = text !== "" && isSameButForSpaces(text, this.savedByHand.get(path) ?? "");
    this.savedByHand.delete(path);
    await Promise.all([this.drafts.keep(command, target, text), this.memory.update(OPEN_BUFFERS, others)]);
    rmSync(dirname(path), { recursive: true, force: true });
    if (isFinished) {
      this.finished.fire({ command, target: { ...target, text, keepLines: true } });
    } else {
      notify("Information", `Nothing was recorded for ${target.id}.${text && " Your text is kept for the next time."}`);
    }
  }
}

function helpFor({ title, options }: Prompt): string {
  const lines = [SCISSORS, title, ""];
  for (const { text, recommended, rationale } of options) {
    lines.push(`- ${text}${recommended ? " (Recommended)" : ""}${rationale ? ` — ${rationale}` : ""}`);
  }
  lines.push(
    "",
    "Write your answer above the line with the scissors. Nothing below it is recorded.",
    "To record it, save and close this file, or press the check mark. An empty answer records nothing.",
  );
  return `${lines.join("\n")}\n`;
}

/** What stands above the scissors, without blank lines around it. */
function answerIn(buffer: string): string {
  const [above = ""] = buffer
    .replace(/^\ufeff/, "")
    .replaceAll("\r\n", "\n")
    .split(SCISSORS);
  return above.replace(/^\s*\n/, "").trimEnd();
}

/** A save may trim spaces after it has been announced. */
function isSameButForSpaces(a: string, b: string): boolean {
  return a.replace(/\s/g, "") === b.replace(/\s/g, "");
}

function pathOf({ input }: Tab): string | undefined {
  return input instanceof TabInputText ? input.uri.fsPath : undefined;
}

function tabsOf(path: string): Tab[] {
  return window.tabGroups.all.flatMap(({ tabs }) => tabs).filter((tab) => pathOf(tab) === path);
}
