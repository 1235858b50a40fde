// The DevRites view and its badge.

import { commands, Disposable, EventEmitter, TreeItem, window } from "vscode";
import { type Row, topRows } from "./rows";
import type { Server } from "./server";
import { isWaiting } from "./status";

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
    const { count, summary } = server.status.inbox;
    view.badge = { value: count, tooltip: summary };
    view.message = server.isHung ? "The server does not answer, so this may be out of date." : undefined;
    redraw.fire();
  });
  // A row says for how long its agent has waited.
  const clock = setInterval(() => server.status.inbox.items.some(isWaiting) && redraw.fire(), 60_000);
  return Disposable.from(listener, view, redraw, new Disposable(() => clearInterval(clock)));
}
