// The DevRites view and its badge.

import { commands, Disposable, TreeItem, window } from "vscode";
import { type Row, workspaceRows } from "./rows";
import type { Server } from "./server";
import { openQuestions } from "./status";
import { counted } from "./text";

export const VIEW = "devrites.workspaces";

export function createView(server: Server): Disposable {
  const view = window.createTreeView<Row>(VIEW, {
    treeDataProvider: {
      onDidChangeTreeData: server.onDidChange,
      getTreeItem: (row) => Object.assign(new TreeItem(row.label), row),
      getChildren: (row) => (row ? row.children?.() : workspaceRows(server.workspaces)),
    },
  });
  const listener = server.onDidChange(() => {
    void commands.executeCommand("setContext", "devrites.server", server.health);
    const value = openQuestions(server.workspaces).length;
    view.badge = { value, tooltip: counted(value, "open question") };
  });
  return Disposable.from(listener, view);
}
