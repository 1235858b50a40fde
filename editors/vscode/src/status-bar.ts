// The status bar item: the agents that need the user, or else the active workspace.

import { Disposable, StatusBarAlignment, ThemeColor, window } from "vscode";
import type { Status, Workspace } from "./protocol";
import type { Server } from "./server";
import { activeWorkspaces, findWorkspace, isWaiting, progressNote, unsavedNote } from "./status";
import { counted, dotted, withoutIcons } from "./text";
import { SHOW_VIEW } from "./view";

/** The command that answers a question on which an agent waits. */
export const ANSWER_WAITING = "devrites.answerWaiting";
/** The command that records a lost answer again. */
export const RESTORE_ANSWER = "devrites.restoreAnswer";

interface Look {
  icon: string;
  text: string;
  tooltip: string;
  command: string;
  background?: "warningBackground" | "errorBackground";
}

function withUnsavedNote(tooltip: string, workspace?: Workspace): string {
  const note = workspace && !workspace.finished && unsavedNote(workspace);
  return note ? `${tooltip}\nGate: ${workspace.gate.verdict} (${note})` : tooltip;
}

function runningLines({ workspaces }: Status): string[] {
  return workspaces.filter(({ running }) => running).map((it) => `${it.name}: ${progressNote(it)}`);
}

/** Undefined if no agent needs the user. */
function urgentLook(status: Status): Look | undefined {
  const heldUp = status.inbox.items.filter((item) => item.held_up);
  const [first] = heldUp;
  if (!first) {
    return undefined;
  }
  const counts = status.inbox.counts.filter(({ state }) => heldUp.some((item) => item.state === state));
  const lines = heldUp.map(({ headline, detail }) => `${headline}: ${detail}`);
  const waiting = heldUp.find(isWaiting);
  return {
    icon: waiting ? "debug-pause" : first.state === "idle" ? "bell" : "warning",
    text: heldUp.length === 1 ? first.headline : dotted(...counts.map(({ count, state }) => `${count} ${state}`)),
    tooltip: withUnsavedNote(
      [...lines, ...runningLines(status)].join("\n"),
      waiting && findWorkspace(status, waiting.uri),
    ),
    command: waiting ? ANSWER_WAITING : SHOW_VIEW,
    // An agent that the user has just answered is no alarm.
    background: heldUp.some(({ due }) => due) ? "warningBackground" : undefined,
  };
}

function calmLook({ health, status }: Server): Look {
  const [active] = activeWorkspaces(status, window.activeTextEditor?.document.uri);
  const progress = active?.running ? progressNote(active) : (active?.phase ?? "unknown phase");
  const place = active ? `${active.name}: ${progress}` : "DevRites";
  const open = status.inbox.count;
  return {
    icon: health === "starting" ? "loading~spin" : "inbox",
    text: dotted(place, active?.verdict, open > 0 && counted(open, "question")),
    tooltip: withUnsavedNote([...runningLines(status), "Show the DevRites view"].join("\n"), active),
    command: SHOW_VIEW,
  };
}

function lookOf(server: Server): Look {
  if (server.health === "stopped") {
    const tooltip = "The server is not running. Click to start it.";
    const text = "DevRites: no server";
    return { icon: "error", text, tooltip, command: "devrites.restart", background: "errorBackground" };
  }
  if (server.isHung) {
    const tooltip = "The server does not answer, so a pause may go unnoticed. Click to restart it.";
    const text = "DevRites: server not answering";
    return { icon: "error", text, tooltip, command: "devrites.restart", background: "errorBackground" };
  }
  return urgentLook(server.status) ?? calmLook(server);
}

export function createStatusBarItem(server: Server): Disposable {
  const item = window.createStatusBarItem("status", StatusBarAlignment.Left);
  item.name = "DevRites";
  const draw = () => {
    if (!server.health) {
      return;
    }
    const { icon, text, tooltip, command, background } = lookOf(server);
    item.text = `$(${icon}) ${withoutIcons(text)}`;
    item.tooltip = tooltip;
    item.command = command;
    item.backgroundColor = background && new ThemeColor(`statusBarItem.${background}`);
    item.show();
  };
  // It says how long ago the workspace changed.
  const clock = setInterval(draw, 60_000);
  return Disposable.from(server.onDidChange(draw), window.onDidChangeActiveTextEditor(draw), item, {
    dispose: () => clearInterval(clock),
  });
}
