// What the DevRites view shows. Labels and tooltips are strings, which a tree shows as plain text.

import { Range, ThemeColor, ThemeIcon, type TreeItem, TreeItemCollapsibleState, Uri } from "vscode";
import type { Location } from "vscode-languageclient/node";
import { namesIn } from "./names";
import type { Blocker, Section, Status, Target, Workspace } from "./protocol";
import { type Loss, type OpenQuestion, projectOf, targetOf, targetOfLost, unsavedNote, wording } from "./status";
import { counted, dotted, elapsedSince, onOneLine } from "./text";

export interface Row extends Omit<TreeItem, "label"> {
  label: string;
  children?: () => Row[];
  /** What the row's inline commands act on. */
  target?: Target;
  workspace?: Workspace;
}

const { Collapsed, Expanded, None } = TreeItemCollapsibleState;
const GOOD = new ThemeIcon("pass", new ThemeColor("testing.iconPassed"));
const BAD = new ThemeIcon("error", new ThemeColor("list.errorForeground"));
const WAITING = new ThemeColor("list.warningForeground");

const STATE_ICONS = {
  waiting: new ThemeIcon("debug-pause", WAITING),
  stuck: BAD,
  stopped: new ThemeIcon("debug-stop", WAITING),
  open: new ThemeIcon("question"),
};

export function topRows(status: Status): Row[] {
  const nameOf = namesIn(status);
  const unreadable = status.unreadable_roots.map(({ root, reason }): Row => ({
    id: root,
    label: nameOf(root),
    description: "stuck",
    tooltip: projectOf(root).fsPath,
    iconPath: STATE_ICONS.stuck,
    collapsibleState: Expanded,
    children: () => [reasonRow(reason)],
  }));
  // Every worktree has a copy of each workspace that was ever committed.
  const listed = status.workspaces.filter(
    (workspace) => !workspace.in_other_worktree || workspace.active || needsUser(workspace),
  );
  return [...unreadable, ...listed.map((workspace) => workspaceRow(workspace, nameOf(workspace.uri)))];
}

function needsUser({ state, lost_answers }: Workspace): boolean {
  return state !== null || lost_answers.length > 0;
}

function workspaceRow(workspace: Workspace, name: string): Row {
  const { uri, state } = workspace;
  const isActiveHere = workspace.active && !workspace.in_other_worktree;
  const isOfInterest = isActiveHere || needsUser(workspace);
  const description = dotted(stateNote(workspace), isActiveHere && "active", workspace.phase, workspace.verdict);
  return {
    // VS Code remembers by id whether a row is expanded, and a first question should expand it.
    id: `${uri} ${String(isOfInterest)}`,
    label: name,
    description,
    tooltip: `${name}\n${description}\n${projectOf(uri).fsPath}`,
    iconPath: state ? STATE_ICONS[state] : new ThemeIcon("folder"),
    collapsibleState: isOfInterest ? Expanded : Collapsed,
    children: () => [...needRows(workspace), ...progressRows(workspace)],
  };
}

function stateNote({ state, waiting_since }: Workspace): string | undefined {
  if (state === "waiting") {
    const elapsed = elapsedSince(waiting_since);
    return elapsed ? `waiting ${elapsed}` : "waiting";
  }
  return state === "stuck" || state === "stopped" ? state : undefined;
}

/** What the workspace needs of the user. */
function needRows(workspace: Workspace): Row[] {
  const { state, state_reason, open_questions, location } = workspace;
  const questions = open_questions.toSorted((a, b) => Number(b.paused) - Number(a.paused));
  const rows = questions.map((question) => questionRow({ workspace, question }));
  if ((state === "stuck" || state === "stopped") && state_reason) {
    rows.unshift(reasonRow(state_reason, location));
  }
  return [...workspace.lost_answers.map((lost) => lostAnswerRow({ workspace, lost })), ...rows];
}

function progressRows(workspace: Workspace): Row[] {
  const details = [sectionsRow(workspace)];
  if (workspace.verdict) {
    details.push({ label: `Seal: ${workspace.verdict}`, iconPath: workspace.verdict === "GO" ? GOOD : BAD });
  }
  if (!workspace.finished) {
    details.push(gateRow(workspace));
  }
  if (workspace.next_command) {
    details.push(nextRow(workspace, workspace.next_command));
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

function questionRow(open: OpenQuestion): Row {
  const { question } = open;
  const description = dotted(question.gate, question.id);
  return {
    label: wording(question),
    description,
    tooltip: `${wording(question)}\n${description}`,
    iconPath: new ThemeIcon("question", question.paused ? WAITING : undefined),
    contextValue: "devrites.question",
    target: targetOf(open),
    command: opening(question.location),
  };
}

function lostAnswerRow(loss: Loss): Row {
  const { lost } = loss;
  return {
    label: `Lost answer: ${onOneLine(lost.answer)}`,
    description: lost.id,
    tooltip: `${wording(lost)}\n${lost.status}: ${lost.answer}`,
    iconPath: new ThemeIcon("history", WAITING),
    contextValue: "devrites.lost",
    target: targetOfLost(loss),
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

function nextRow(workspace: Workspace, command: string): Row {
  const { uri, next_question: id } = workspace;
  const iconPath = new ThemeIcon("arrow-right");
  if (id) {
    return { label: `Next: answer ${id}`, iconPath, contextValue: "devrites.question", target: { uri, id } };
  }
  return { label: `Next: ${command}`, iconPath, contextValue: "devrites.next", workspace };
}

function opening(location?: Location): TreeItem["command"] {
  if (!location) {
    return undefined;
  }
  const { line, character } = location.range.start;
  const selection = new Range(line, character, line, character);
  return { title: "Open", command: "vscode.open", arguments: [Uri.parse(location.uri), { selection }] };
}
