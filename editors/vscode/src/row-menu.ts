// The commands of a row's buttons and context menu.

import { commands, Disposable, env } from "vscode";
import type { Inbox } from "./inbox";
import type { Moves } from "./moves";
import { copyNextCommand } from "./next";
import { notify } from "./notify";
import { DROP, RESOLVE } from "./protocol";
import type { Reviewing } from "./review";
import { opening, type Row } from "./rows";
import type { Server } from "./server";

export function registerRowMenu(server: Server, inbox: Inbox, reviewing: Reviewing, moves: Moves): Disposable {
  return Disposable.from(
    // The others open a prompt that names their row. This one writes at once.
    register("devrites.row.agree", (row) =>
      row.decision && !moves.hasJustMoved(row) ? reviewing.agreeTo(row.decision) : sayLost(),
    ),
    register(
      "devrites.row.change",
      ({ decision }) => decision && inbox.run(decision.change.command, ...decision.change.arguments),
    ),
    register("devrites.row.resolve", ({ target }) => target && inbox.run(RESOLVE, target)),
    register("devrites.row.drop", ({ target }) => target && inbox.run(DROP, target)),
    register("devrites.row.copyNext", ({ workspace }) => workspace && copyNextCommand(server, workspace)),
    register("devrites.row.open", ({ location }) => {
      const open = opening(location);
      return open && commands.executeCommand(open.command, ...(open.arguments as unknown[]));
    }),
    register("devrites.row.copyText", ({ tooltip }) => env.clipboard.writeText(tooltip ?? "")),
  );
}

/** During a redraw VS Code does not know which row the menu was for. A guess could answer another agent. */
function register(command: string, act: (row: Row) => unknown): Disposable {
  return commands.registerCommand(command, (row?: Row) => (row ? act(row) : sayLost()));
}

function sayLost(): void {
  notify("Information", "The DevRites view had just changed: that click did nothing.");
}
