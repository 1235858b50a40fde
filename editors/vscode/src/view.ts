// The DevRites view and its badge.

import { commands, Disposable, EventEmitter, TreeItem, window } from "vscode";
import { tellingApart } from "./lookalikes";
import type { Moves } from "./moves";
import type { Reviewing } from "./review";
import { reviewRows } from "./review-rows";
import { type Row, topRows } from "./rows";
import type { Server } from "./server";

const VIEW = "devrites.workspaces";
export const SHOW_VIEW = `${VIEW}.focus`;

/** How much of a label a narrow side bar shows. */
const ROOM = 16;

export function createView(server: Server, reviewing: Reviewing, moves: Moves): Disposable {
  const allRows = () => {
    const rows = [...topRows(server.status), ...reviewRows(reviewing)];
    moves.note(rows);
    return rows;
  };
  const changes = new EventEmitter<void>();
  const view = window.createTreeView<Row>(VIEW, {
    treeDataProvider: {
      onDidChangeTreeData: changes.event,
      getTreeItem: (row) => Object.assign(new TreeItem(row.label), row),
      getChildren: (row) => drawn(row ? (row.children?.() ?? []) : allRows()),
    },
  });
  // A hidden view comes back with its old rows. Had it been told of a change, their commands would be gone by then.
  const redraw = () => view.visible && changes.fire();
  const update = () => {
    redraw();
    // A list that came only once the view was open would redraw it under the first click.
    if (view.visible || server.status.inbox.unreviewed !== reviewing.review.count) {
      void reviewing.refresh();
    }
  };
  const listener = server.onDidChange(() => {
    void commands.executeCommand("setContext", "devrites.server", server.health);
    const { count, summary } = server.status.inbox;
    view.badge = { value: count, tooltip: summary };
    view.message = server.isHung ? "The server does not answer, so this may be out of date." : undefined;
    update();
  });
  // Rows say how long ago something happened.
  const clock = setInterval(update, 60_000);
  return Disposable.from(listener, reviewing.onDidChange(redraw), view.onDidChangeVisibility(update), view, changes, {
    dispose: () => clearInterval(clock),
  });
}

/** Rows that stand beside each other, as VS Code is to show them. */
function drawn(rows: Row[]): Row[] {
  const shorten = tellingApart(
    rows.map(({ label }) => label),
    ROOM,
  );
  return rows.map((row) => ({
    ...row,
    // With words left out, "No, only … it is due" is not what the user agrees to.
    label: row.decision ? row.label : shorten(row.label),
    tooltip: row.tooltip ?? [row.label, row.description].filter(Boolean).join("\n"),
    // The manifest picks the entries of the context menu by these words.
    contextValue: [row.menu, row.location && "place"].filter(Boolean).join(" "),
  }));
}
