// The status bar item: the first pause, or else the active workspace.

import { type Command, Disposable, StatusBarAlignment, ThemeColor, window } from "vscode";
import type { Server } from "./server";
import { namesAmong, openQuestions, targetOf, wording } from "./status";
import { counted, dotted, withoutIcons } from "./text";
import { VIEW } from "./view";

interface Look {
  icon: string;
  text: string;
  tooltip: string;
  command: string | Command;
  background?: "warningBackground" | "errorBackground";
}

function lookOf({ health, workspaces }: Server): Look {
  if (health === "stopped") {
    const tooltip = "The server is not running. Click to start it.";
    return { icon: "error", text: "DevRites", tooltip, command: "devrites.restart", background: "errorBackground" };
  }
  const nameOf = namesAmong(workspaces);
  const open = openQuestions(workspaces);
  const [first] = open;
  if (first?.question.paused) {
    return {
      icon: "debug-pause",
      text: `${nameOf(first.workspace)} waits for you`,
      tooltip: wording(first.question),
      command: { title: "Answer", command: "devrites.resolve", arguments: [{ target: targetOf(first) }] },
      background: "warningBackground",
    };
  }
  const active = workspaces.find((workspace) => workspace.active);
  const place = active ? `${nameOf(active)}: ${active.phase ?? "unknown phase"}` : "DevRites";
  const text = dotted(place, open.length > 0 && counted(open.length, "question"));
  return { icon: "inbox", text, tooltip: "Show the DevRites view", command: `${VIEW}.focus` };
}

export function createStatusBarItem(server: Server): Disposable {
  const item = window.createStatusBarItem("status", StatusBarAlignment.Left);
  item.name = "DevRites";
  const listener = server.onDidChange(() => {
    const { icon, text, tooltip, command, background } = lookOf(server);
    item.text = `$(${icon}) ${withoutIcons(text)}`;
    item.tooltip = tooltip;
    item.command = command;
    item.backgroundColor = background && new ThemeColor(`statusBarItem.${background}`);
    item.show();
  });
  return Disposable.from(listener, item);
}
