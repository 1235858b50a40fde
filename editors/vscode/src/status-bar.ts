// The status bar item: the first pause, or else the active workspace.

import { commands, Disposable, StatusBarAlignment, ThemeColor, window } from "vscode";
import type { Target, Workspace } from "./protocol";
import type { Server } from "./server";
import { namesAmong, openQuestions, targetOf, unsavedNote, wording } from "./status";
import { counted, dotted, withoutIcons } from "./text";
import { VIEW } from "./view";

/** A command with arguments is replaced at each redraw, and a click just then would be lost. */
const CLICK = "devrites.statusBarClick";

interface Look {
  icon: string;
  text: string;
  tooltip: string;
  command: string;
  target?: Target;
  background?: "warningBackground" | "errorBackground";
}

function withUnsavedNote(tooltip: string, workspace?: Workspace): string {
  const note = workspace && unsavedNote(workspace);
  return note ? `${tooltip}\nGate: ${workspace.gate.verdict} (${note})` : tooltip;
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
      tooltip: withUnsavedNote(wording(first.question), first.workspace),
      command: "devrites.resolve",
      target: targetOf(first),
      background: "warningBackground",
    };
  }
  const active = workspaces.find((workspace) => workspace.active);
  const place = active ? `${nameOf(active)}: ${active.phase ?? "unknown phase"}` : "DevRites";
  const text = dotted(place, open.length > 0 && counted(open.length, "question"));
  const icon = health === "starting" ? "loading~spin" : "inbox";
  return { icon, text, tooltip: withUnsavedNote("Show the DevRites view", active), command: `${VIEW}.focus` };
}

export function createStatusBarItem(server: Server): Disposable {
  const item = window.createStatusBarItem("status", StatusBarAlignment.Left);
  item.name = "DevRites";
  item.command = CLICK;
  const click = commands.registerCommand(CLICK, () => {
    const { command, target } = lookOf(server);
    return commands.executeCommand(command, { target });
  });
  const listener = server.onDidChange(() => {
    const { icon, text, tooltip, background } = lookOf(server);
    item.text = `$(${icon}) ${withoutIcons(text)}`;
    item.tooltip = tooltip;
    item.backgroundColor = background && new ThemeColor(`statusBarItem.${background}`);
    item.show();
  });
  return Disposable.from(listener, click, item);
}
