// What the user has typed and is not recorded yet. It is kept from the first key, also across a reload of the window.

import { randomUUID } from "node:crypto";
import type { Memento } from "vscode";
import { DROP, type QuestionDetails } from "./protocol";

const DRAFTS = "drafts";

export interface Draft {
  /** Each prompt writes a draft of its own, so a new text never replaces an older one. */
  id: string;
  /** See `ownerOf`. */
  owner: string;
  text: string;
  /** The answer in the file from which the text began, or nothing. */
  typed: string;
}

/** Whose drafts are meant. An answer that comes too late can still change the recorded one, so those two share theirs. */
export function ownerOf(command: string, { draft_key }: QuestionDetails): string {
  return `${command === DROP ? "reason" : "answer"} ${draft_key}`;
}

/** It is not kept yet. */
export function newDraft(owner: string, text = "", typed = ""): Draft {
  return { id: randomUUID(), owner, text, typed };
}

export class Drafts {
  constructor(private readonly memory: Memento) {}

  /** The latest first. */
  list(owner: string): Draft[] {
    return this.all.filter((draft) => draft.owner === owner);
  }

  has({ id }: Draft): boolean {
    return this.all.some((draft) => draft.id === id);
  }

  /** A blank text forgets the draft. */
  async keep(draft: Draft): Promise<void> {
    const others = this.all.filter(({ id }) => id !== draft.id);
    await this.memory.update(DRAFTS, draft.text.trim() ? [draft, ...others] : others);
  }

  /** Forgets a draft that has been recorded, and any that says the same. */
  async forget({ owner, text }: Draft): Promise<void> {
    const others = this.all.filter((draft) => draft.owner !== owner || draft.text.trim() !== text.trim());
    await this.memory.update(DRAFTS, others);
  }

  private get all(): Draft[] {
    return this.memory.get<Draft[]>(DRAFTS, []);
  }
}
