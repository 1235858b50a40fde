// What the DevRites view shows. Labels and tooltips are strings, which a tree shows as plain text.

import { Range, ThemeColor, ThemeIcon, type TreeItem, TreeItemCollapsibleState, Uri } from "vscode";
import type { Location } from "vscode-languageclient/node";
import { type Action, actionOf } from "./next";
import type { Blocker, Item, Section, Status, Step, Target, Workspace } from "./protocol";
import {
  hasQuestion,
  isLost,
  isWaiting,
  openQuestionAt,
  projectOf,
  type QuestionItem,
  targetOf,
  unsavedNote,
  wording,
} from "./status";
import { counted, dotted, elapsedSince, onOneLine } from "./text";

export interface Row extends Omit<TreeItem, "label"> {
  label: string;
  children?: () => Row[];
  /** What the row's inline commands act on. */
  target?: Target;
  workspace?: Workspace;
  action?: Action;
}

const { Collapsed, Expanded, None } = TreeItemCollapsibleState;
const GOOD = new ThemeIcon("pass", new ThemeColor("testing.iconPassed"));
const BAD = new ThemeIcon("error", new ThemeColor("list.errorForeground"));
const WAITING = new ThemeColor("list.warningForeground");

const STATE_ICONS: Record<string, ThemeIcon | undefined> = {
  waiting: new ThemeIcon("debug-pause", WAITING),
  stuck: BAD,
  stopped: new ThemeIcon("debug-stop", WAITING),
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
    // Every worktree has a copy of each workspace that was ever committed.
    if (!workspace.in_other_worktree || workspace.active || items.length > 0) {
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
  const { uri, name, state } = workspace;
  const isActiveHere = workspace.active && !workspace.in_other_worktree;
  const isOfInterest = isActiveHere || items.length > 0;
  const description = dotted(stateNote(workspace), isActiveHere && "active", workspace.phase, workspace.verdict);
  return {
    // VS Code remembers by id whether a row is expanded, and a first question should expand it.
    id: `${uri} ${String(isOfInterest)}`,
    label: name,
    description,
    tooltip: `${name}\n${description}\n${projectOf(uri).fsPath}`,
    iconPath: STATE_ICONS[state ?? ""] ?? new ThemeIcon("folder"),
    collapsibleState: isOfInterest ? Expanded : Collapsed,
    children: () => [...items.flatMap((item) => itemRows(item, workspace)), ...progressRows(workspace)],
  };
}

function stateNote({ state, waiting_since }: Workspace): string | undefined {
  if (state === "waiting") {
    const elapsed = elapsedSince(waiting_since);
    return elapsed ? `waiting ${elapsed}` : "waiting";
  }
  return state === "open" ? undefined : (state ?? undefined);
}

function itemRows(item: Item, workspace: Workspace): Row[] {
  const rows: Row[] = [];
  if (isLost(item)) {
    rows.push(lostAnswerRow(item));
  } else if (item.state !== "waiting" && item.held_up) {
    rows.push(reasonRow(item.detail, workspace.location));
  }
  const location = openQuestionAt(item, workspace);
  if (location && hasQuestion(item)) {
    rows.push(questionRow(item, location));
  }
  return rows;
}

function progressRows(workspace: Workspace): Row[] {
  const details = [sectionsRow(workspace)];
  if (workspace.verdict) {
    details.push({ label: `Seal: ${workspace.verdict}`, iconPath: workspace.verdict === "GO" ? GOOD : BAD });
  }
  if (!workspace.finished) {
    details.push(gateRow(workspace));
  }
  if (workspace.next) {
    details.push(nextRow(workspace, workspace.next));
  }
  if (!workspace.in_other_worktree) {
    return [phaseRow(workspace), ...details];
  }
  // Folded away, so that all the agents fit on the screen.
  const id = `${workspace.uri} phase`;
  return [{ ...phaseRow(workspace), id, command: undefined, collapsibleState: Collapsed, children: () => details }];
}

function reasonRow(reason: string, location?: Location): Row {
  return { label: reason, iconPath: new ThemeIcon("info"), command: opening(location) };
}

function questionRow(item: QuestionItem, location: Location): Row {
  const { question } = item;
  const description = dotted(question.gate, question.id);
  return {
    label: wording(question),
    description,
    tooltip: `${wording(question)}\n${description}`,
    iconPath: new ThemeIcon("question", isWaiting(item) ? WAITING : undefined),
    contextValue: "devrites.question",
    target: targetOf(item),
    command: opening(location),
  };
}

function lostAnswerRow(item: QuestionItem): Row {
  const { id, earlier_answer: answer, earlier_status: status } = item.question;
  return {
    label: `Lost answer: ${onOneLine(answer ?? "")}`,
    description: id,
    tooltip: `${wording(item.question)}\n${status ?? ""}: ${answer ?? ""}`,
    iconPath: new ThemeIcon("history", WAITING),
    contextValue: "devrites.lost",
    target: targetOf(item),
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
    command: opening(location),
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
  return {
    label: name,
    description: !present && (location ? "not filled in" : "missing"),
    iconPath: present ? GOOD : BAD,
    command: opening(location),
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
    command: opening(location),
    // Beside a long message the remedy would be cut off.
    collapsibleState: help ? Expanded : None,
    children: () => (help ? [{ label: help, iconPath: new ThemeIcon("lightbulb"), command: opening(location) }] : []),
  };
}

function nextRow(workspace: Workspace, step: Step): Row {
  const row = { label: `Next: ${step.label}`, iconPath: new ThemeIcon("arrow-right") };
  const action = actionOf(workspace.uri, step);
  if (!action) {
    return { ...row, contextValue: "devrites.next", workspace };
  }
  if (step.kind === "answer") {
    return { ...row, contextValue: "devrites.question", target: action.target };
  }
  return { ...row, contextValue: "devrites.step", action };
}

function opening(location?: Location): TreeItem["command"] {
  if (!location) {
    return undefined;
  }
  const { line, character } = location.range.start;
  const selection = new Range(line, character, line, character);
  return { title: "Open", command: "vscode.open", arguments: [Uri.parse(location.uri), { selection }] };
}
