// What the DevRites view shows. Labels and tooltips are strings, which a tree shows as plain text.
//
// These rows act when they are clicked, and have no buttons. A row's command carries its own argument, while a button
// is given its row by a look-up that fails during a redraw.

import { Range, ThemeColor, ThemeIcon, type TreeItem, TreeItemCollapsibleState, Uri } from "vscode";
import type { Location } from "vscode-languageclient/node";
import { actionOf, COPY_MESSAGE, messagesOf, TAKE_STEP } from "./next";
import {
  type Blocker,
  type Decision,
  type Item,
  RECORD_AGAIN,
  RESOLVE,
  type Section,
  type Status,
  type Target,
  type Workspace,
} from "./protocol";
import {
  hasQuestion,
  isLost,
  isWaiting,
  openQuestionAt,
  progressNote,
  projectOf,
  type QuestionItem,
  targetOf,
  unsavedNote,
  wording,
} from "./status";
import { againLabel, counted, dotted, elapsedSince, onOneLine } from "./text";

export interface Row extends Omit<TreeItem, "label" | "description" | "tooltip"> {
  label: string;
  description?: string;
  tooltip?: string;
  children?: () => Row[];
  /** Which entries its context menu has, and what they act on. */
  menu?: "question" | "workspace" | "decision" | "agreed";
  decision?: Decision;
  target?: Target;
  workspace?: Workspace;
  location?: Location;
}

const { Collapsed, Expanded, None } = TreeItemCollapsibleState;
const GOOD = new ThemeIcon("pass", new ThemeColor("testing.iconPassed"));
const BAD = new ThemeIcon("error", new ThemeColor("list.errorForeground"));
const WAITING = new ThemeColor("list.warningForeground");

const STATE_ICONS: Record<string, ThemeIcon | undefined> = {
  waiting: new ThemeIcon("debug-pause", WAITING),
  stuck: BAD,
  stopped: new ThemeIcon("debug-stop", WAITING),
  idle: new ThemeIcon("bell", new ThemeColor("notificationsInfoIcon.foreground")),
  open: new ThemeIcon("question"),
};

export function topRows({ workspaces, inbox }: Status): Row[] {
  const itemsByUri = new Map(workspaces.map(({ uri }): [string, Item[]] => [uri, []]));
  const rows: Row[] = [];
  for (const item of inbox.items) {
    const items = itemsByUri.get(item.uri);
    if (items) {
      items.push(item);
    } else {
      rows.push(unreadableRootRow(item));
    }
  }
  for (const workspace of workspaces) {
    const items = itemsByUri.get(workspace.uri) ?? [];
    // Every worktree has a copy of the finished work that was committed.
    if (!workspace.in_other_worktree || workspace.active || workspace.running || items.length > 0) {
      rows.push(workspaceRow(workspace, items));
    }
  }
  return rows;
}

function unreadableRootRow({ uri, name, state, detail }: Item): Row {
  return {
    id: uri,
    label: name,
    description: state,
    tooltip: projectOf(uri).fsPath,
    iconPath: STATE_ICONS[state],
    collapsibleState: Expanded,
    children: () => [reasonRow(detail)],
  };
}

function workspaceRow(workspace: Workspace, items: Item[]): Row {
  const { uri, name, state, location } = workspace;
  const isActiveHere = workspace.active && !workspace.in_other_worktree;
  const isOfInterest = isActiveHere || items.length > 0;
  const heldUp = items.find((item) => item.held_up);
  const description = dotted(
    // The items of a copy are listed under the worktree that stands for it.
    heldUp ? stateNote(heldUp) : state !== "open" && state,
    workspace.running ? progressNote(workspace) : workspace.phase,
    workspace.verdict,
    isActiveHere && "active",
  );
  return {
    // VS Code remembers by id whether a row is expanded, and a first question should expand it.
    id: `${uri} ${String(isOfInterest)}`,
    label: name,
    description,
    tooltip: `${name}\n${description}\n${projectOf(uri).fsPath}`,
    iconPath: STATE_ICONS[state ?? ""] ?? new ThemeIcon(workspace.running ? "pulse" : "folder"),
    collapsibleState: isOfInterest ? Expanded : Collapsed,
    menu: "workspace",
    workspace,
    location,
    children: () => {
      const rows = items.flatMap((item) => itemRows(item, workspace));
      // The reason for a stop often is that for the step too, and then the item leaves it out.
      const next = nextRows(workspace, (heldUp ?? workspace).next_reason);
      // The row of a question is the way to answer it.
      if (heldUp && workspace.next?.kind !== "answer") {
        return [...rows, ...next, ...progressRows(workspace, [], !isActiveHere)];
      }
      return [...rows, ...progressRows(workspace, next, !isActiveHere && items.length > 0)];
    },
  };
}

/** The gate is here too, since beside a question the side bar seldom has room for it. */
function stateNote({ label, since, question }: Item): string {
  return dotted(`${label} ${elapsedSince(since) ?? ""}`.trimEnd(), question?.gate);
}

function itemRows(item: Item, workspace: Workspace): Row[] {
  const rows: Row[] = [];
  const location = openQuestionAt(item, workspace);
  if (location && hasQuestion(item)) {
    rows.push(questionRow(item, location));
  }
  if (isLost(item)) {
    rows.push(lostAnswerRow(item));
  } else if (item.held_up && !isWaiting(item)) {
    rows.push(reasonRow(item.detail, workspace.location));
  }
  return rows;
}

/** `isFolded` puts all below the phase, so that every agent that needs the user fits on the screen. */
function progressRows(workspace: Workspace, next: Row[], isFolded: boolean): Row[] {
  const details = [sectionsRow(workspace)];
  if (workspace.verdict) {
    details.push({ label: `Seal: ${workspace.verdict}`, iconPath: workspace.verdict === "GO" ? GOOD : BAD });
  }
  if (!workspace.finished) {
    details.push(gateRow(workspace));
  }
  details.push(...next);
  if (!isFolded) {
    return [phaseRow(workspace), ...details];
  }
  const id = `${workspace.uri} phase`;
  return [{ ...phaseRow(workspace), id, command: undefined, collapsibleState: Collapsed, children: () => details }];
}

function reasonRow(reason: string, location?: Location): Row {
  return { label: reason, iconPath: new ThemeIcon("info"), ...leadingTo(location) };
}

function questionRow(item: QuestionItem, location: Location): Row {
  const { question } = item;
  const target = targetOf(item);
  return {
    label: wording(question),
    description: dotted(question.gate, question.id),
    iconPath: new ThemeIcon("reply", isWaiting(item) ? WAITING : undefined),
    command: taking(RESOLVE, target),
    menu: "question",
    target,
    location,
  };
}

function lostAnswerRow(item: QuestionItem): Row {
  const { id, earlier_answer: answer, earlier_status: status } = item.question;
  return {
    label: `${againLabel(status)}: ${onOneLine(answer ?? "")}`,
    description: dotted("lost answer", id),
    tooltip: `${wording(item.question)}\n${status ?? ""}: ${answer ?? ""}`,
    iconPath: new ThemeIcon("history", WAITING),
    command: taking(RECORD_AGAIN, targetOf(item)),
  };
}

function phaseRow({ phase, status, slices, afk_slices_remaining: left, location }: Workspace): Row {
  return {
    label: `Phase: ${phase ?? "unknown"}`,
    description: dotted(
      slices && `${slices.built} of ${counted(slices.total, "slice")} built`,
      status,
      left !== null && `${counted(left, "AFK slice")} left`,
    ),
    iconPath: phase ? new ThemeIcon("milestone") : BAD,
    ...leadingTo(location),
  };
}

function sectionsRow({ uri, sections }: Workspace): Row {
  const required = sections.filter((section) => section.required);
  const present = required.filter((section) => section.present);
  return {
    id: `${uri} sections`,
    label: "Required sections",
    description: `${present.length} of ${required.length}`,
    iconPath: present.length === required.length ? GOOD : BAD,
    collapsibleState: required.length > 0 ? Collapsed : None,
    children: () => required.map(sectionRow),
  };
}

function sectionRow({ name, present, location }: Section): Row {
  const absence = location ? "not filled in" : "missing";
  return {
    label: name,
    description: present ? undefined : absence,
    iconPath: present ? GOOD : BAD,
    ...leadingTo(location),
  };
}

function gateRow(workspace: Workspace): Row {
  const { uri, gate } = workspace;
  if (gate.verdict === "pass") {
    return { label: "Gate: pass", description: unsavedNote(workspace), iconPath: GOOD };
  }
  const unlisted = gate.blocker_count - gate.blockers.length;
  return {
    id: `${uri} gate`,
    label: "Gate: blocked",
    description: dotted(unsavedNote(workspace), counted(gate.blocker_count, "finding")),
    iconPath: new ThemeIcon("lock", WAITING),
    collapsibleState: Expanded,
    children: () => [...gate.blockers.map(blockerRow), ...(unlisted > 0 ? [{ label: `and ${unlisted} more` }] : [])],
  };
}

function blockerRow({ code, message, help, file, line, location }: Blocker): Row {
  const description = dotted(`${file}:${line}`, code);
  return {
    label: message,
    description,
    tooltip: [message, help, description].filter(Boolean).join("\n"),
    iconPath: new ThemeIcon("warning", WAITING),
    ...leadingTo(location),
    // Beside a long message the remedy would be cut off.
    collapsibleState: help ? Expanded : None,
    children: () => (help ? [{ label: help, iconPath: new ThemeIcon("lightbulb"), ...leadingTo(location) }] : []),
  };
}

/** A row for each message, since the agent takes one at a time. */
function nextRows({ uri, name, next: step }: Workspace, reason: string | null): Row[] {
  if (!step) {
    return [];
  }
  const action = actionOf(uri, step);
  const rows: Row[] = [];
  if (action) {
    const command = taking(action.command, action.target);
    rows.push({ label: `Next: ${step.label}`, iconPath: new ThemeIcon("arrow-right"), command });
  } else {
    for (const [index, message] of messagesOf(step).entries()) {
      const command = { title: "Copy", command: COPY_MESSAGE, arguments: [name, step, index] };
      rows.push({ label: `${index === 0 ? "Next" : "Then"}: ${message}`, iconPath: new ThemeIcon("copy"), command });
    }
  }
  return reason ? [...rows, { label: reason, iconPath: new ThemeIcon("lightbulb") }] : rows;
}

function taking(command: string, target: Target): TreeItem["command"] {
  return { title: "Take This Step", command: TAKE_STEP, arguments: [command, target] };
}

/** The part of a row that opens `location`, on a click and from its menu. */
export function leadingTo(location?: Location): Pick<Row, "command" | "location"> {
  return { command: opening(location), location };
}

export function opening(location?: Location): TreeItem["command"] {
  if (!location) {
    return undefined;
  }
  const { line, character } = location.range.start;
  const selection = new Range(line, character, line, character);
  return { title: "Open", command: "vscode.open", arguments: [Uri.parse(location.uri), { selection }] };
}
