// Saving `questions.md` and `state.md` before a command. The server says whether and how each document may be saved.

import { writeFileSync } from "node:fs";
import { basename } from "node:path";
import type { TextDocument, Uri } from "vscode";
import { compareWithDisk, editedIn, revert } from "./buffers";
import { inFormatOf, readText } from "./files";
import { askToChoose } from "./prompts";
import type { Server } from "./server";
import { capitalized, messageOf } from "./text";

const MAX_ATTEMPTS = 3;
const RELOAD_LABEL = "Reload it from disk, discarding my edits";

/** A document and its file, as they were when the server was asked. */
interface Snapshot {
  document: TextDocument;
  version: number;
  onDisk: string | undefined;
}

/** `overwrite` saves `text` over a file that has changed. */
type SaveAction = { kind: "reload" } | { kind: "save" } | { kind: "overwrite"; text: string };

type SavePlan = Snapshot & SaveAction;

export class Saver {
  /** For each document, the file's text that the user last compared it with. */
  private readonly compared = new WeakMap<TextDocument, string>();

  constructor(private readonly server: Server) {}

  /** Saves, merges or reloads the edited documents in `folder`, or throws an error that says why not. */
  async save(folder: Uri): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      const edited = editedIn(folder);
      if (edited.length === 0) {
        return;
      }
      if (attempt > MAX_ATTEMPTS) {
        throw new Error(`${edited.map(nameOf).join(" or ")} keeps changing; try again in a moment`);
      }
      await this.attemptToSave(edited);
    }
  }

  /** Touches no document until it is settled what happens to each, and stops at one that has changed meanwhile. */
  private async attemptToSave(documents: TextDocument[]): Promise<void> {
    const plans: SavePlan[] = [];
    for (const document of documents) {
      const plan = await this.makePlan(document);
      if (!plan) {
        return;
      }
      plans.push(plan);
    }
    for (const plan of plans) {
      if (!isCurrent(plan)) {
        return;
      }
      await this.carryOut(plan);
      this.compared.delete(plan.document);
    }
  }

  /** Asks the server, and then the user if something could be lost. Undefined if the reply is already outdated. */
  private async makePlan(document: TextDocument): Promise<SavePlan | undefined> {
    const onDisk = readText(document.uri.fsPath);
    const { action, version, text, warning } = await this.server.prepareSave(document);
    const snapshot = { document, version, onDisk };
    if (!isCurrent(snapshot)) {
      return undefined;
    }
    if (action === "reload") {
      return { ...snapshot, kind: "reload" };
    }
    if (action === "conflict") {
      const cause = `the unsaved edits to ${nameOf(document)} overlap with changes on disk`;
      return { ...snapshot, ...(await this.askAboutConflict(snapshot, cause)) };
    }
    const saving: SaveAction = action === "merge" && text !== null ? { kind: "overwrite", text } : { kind: "save" };
    return { ...snapshot, ...(warning ? await askAboutHistory(document, warning, saving) : saving) };
  }

  private async carryOut(plan: SavePlan): Promise<void> {
    const { document } = plan;
    if (plan.kind === "reload") {
      await revert(document, plan.version);
    } else if (plan.kind === "overwrite") {
      await overwrite(plan, plan.text);
    } else if (!(await document.save()) && document.isDirty && isCurrent(plan)) {
      // VS Code may know better than the server: it remembers which file the edits restored by a reload began from.
      const cause = `VS Code did not save ${nameOf(document)}, which may have changed on disk`;
      const chosen = await this.askAboutConflict(plan, cause);
      if (isCurrent(plan)) {
        await this.carryOut({ ...plan, ...chosen });
      }
    }
  }

  private async askAboutConflict({ document, onDisk = "" }: Snapshot, cause: string): Promise<SaveAction> {
    const choices: [string, SaveAction | "compare"][] = [["Compare with the disk", "compare"]];
    // A merge cannot hold what the agent wrote after the user looked.
    if (this.compared.get(document) === onDisk) {
      choices.push(["My version is the merge: save it", { kind: "overwrite", text: document.getText() }]);
    }
    choices.push([RELOAD_LABEL, { kind: "reload" }]);
    const chosen = await askToChoose(capitalized(cause), choices);
    if (chosen === "compare") {
      this.compared.set(document, onDisk);
      await compareWithDisk(document);
    } else if (chosen) {
      return chosen;
    }
    throw new Error(`${cause}; merge the changes into your version, and try again`);
  }
}

async function askAboutHistory(document: TextDocument, warning: string, saving: SaveAction): Promise<SaveAction> {
  const chosen = await askToChoose<SaveAction | undefined>(warning, [
    [`Do not save ${nameOf(document)}`, undefined],
    [RELOAD_LABEL, { kind: "reload" }],
    ["Save it anyway", saving],
  ]);
  if (!chosen) {
    throw new Error(`${nameOf(document)} is not saved: ${warning}`);
  }
  return chosen;
}

function isCurrent({ document, version, onDisk }: Snapshot): boolean {
  return document.version === version && readText(document.uri.fsPath) === onDisk;
}

/**
 * VS Code would meet this save with its own "file is newer" prompt. So the file is written first and the document
 * reverted to it afterwards. In that order, the user's edits are at every moment in the document or on the disk.
 */
async function overwrite({ document, version, onDisk = "" }: Snapshot, text: string): Promise<void> {
  try {
    writeFileSync(document.uri.fsPath, inFormatOf(text, onDisk));
  } catch (error) {
    throw new Error(`${nameOf(document)} could not be saved: ${messageOf(error)}`, { cause: error });
  }
  await revert(document, version);
}

function nameOf(document: TextDocument): string {
  return basename(document.fileName);
}
