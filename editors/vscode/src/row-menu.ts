// The commands of a row's context menu.

import { commands, Disposable, env } from "vscode";
import type { Inbox } from "./inbox";
import { copyNextCommand } from "./next";
import { notify } from "./notify";
import { DROP, RESOLVE } from "./protocol";
import { opening, type Row } from "./rows";
import type { Server } from "./server";

export function registerRowMenu(server: Server, inbox: Inbox): Disposable {
  return Disposable.from(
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
  return commands.registerCommand(command, (row?: Row) =>
    row ? act(row) : notify("Information", "The DevRites view changed just then, so nothing was done. Try again."),
  );
}
