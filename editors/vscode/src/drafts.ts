// What the user has typed and is not recorded yet. It is kept from the first key, also across a reload of the window.

import type { Memento } from "vscode";
import { DROP, RESOLVE, type Target } from "./protocol";
import { folderOf } from "./status";

export interface Draft {
  text: string;
  /** The answer in the file from which the text began. */
  typed?: string;
}

export class Drafts {
  constructor(private readonly memory: Memento) {}

  get(command: string, target: Target): Draft | undefined {
    return this.memory.get<Draft>(keyOf(command, target));
  }

  /** A blank `text` forgets the draft. */
  async keep(command: string, target: Target, text: string): Promise<void> {
    const draft: Draft | undefined = text.trim() ? { text, typed: target.typed } : undefined;
    await this.memory.update(keyOf(command, target), draft);
  }
}

/** An answer that comes too late can still change the recorded one, so those two commands share a draft. */
function keyOf(command: string, { uri, id }: Target): string {
  return `draft ${command === DROP ? DROP : RESOLVE} ${folderOf(uri).fsPath} ${id}`;
}
