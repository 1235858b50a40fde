// The DevRites view and its badge.

import { commands, Disposable, EventEmitter, TreeItem, window } from "vscode";
import { type Row, topRows } from "./rows";
import type { Server } from "./server";
import { halts, openQuestions, pauses } from "./status";
import { counted, dotted } from "./text";

const VIEW = "devrites.workspaces";
export const SHOW_VIEW = `${VIEW}.focus`;

export function createView(server: Server): Disposable {
  const redraw = new EventEmitter<void>();
  const view = window.createTreeView<Row>(VIEW, {
    treeDataProvider: {
      onDidChangeTreeData: redraw.event,
      getTreeItem: (row) => Object.assign(new TreeItem(row.label), row),
      getChildren: (row) => (row ? row.children?.() : topRows(server.status)),
    },
  });
  const listener = server.onDidChange(() => {
    void commands.executeCommand("setContext", "devrites.server", server.health);
    const open = openQuestions(server.status).length;
    const halted = halts(server.status).length;
    const tooltip = dotted(open > 0 && counted(open, "open question"), halted > 0 && `${halted} stuck or stopped`);
    view.badge = { value: open + halted, tooltip };
    redraw.fire();
  });
  // A row says for how long its agent has waited.
  const clock = setInterval(() => pauses(server.status).length > 0 && redraw.fire(), 60_000);
  return Disposable.from(listener, view, redraw, new Disposable(() => clearInterval(clock)));
}
