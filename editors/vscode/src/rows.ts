// What the DevRites view shows. Labels and tooltips are strings, which a tree shows as plain text.

import { Range, ThemeColor, ThemeIcon, type TreeItem, TreeItemCollapsibleState, Uri } from "vscode";
import type { Location } from "vscode-languageclient/node";
import type { Blocker, Section, Target, Workspace } from "./protocol";
import { namesAmong, type OpenQuestion, openQuestions, targetOf, unsavedNote, wording } from "./status";
import { counted, dotted } from "./text";

export interface Row extends Omit<TreeItem, "label"> {
  label: string;
  children?: () => Row[];
  /** What the row's inline commands act on. */
  target?: Target;
  nextCommand?: string;
}

const { Collapsed, Expanded, None } = TreeItemCollapsibleState;
const GOOD = new ThemeIcon("pass", new ThemeColor("testing.iconPassed"));
const BAD = new ThemeIcon("error", new ThemeColor("list.errorForeground"));
const WAITING = new ThemeColor("list.warningForeground");

export function workspaceRows(workspaces: Workspace[]): Row[] {
  const nameOf = namesAmong(workspaces);
  return workspaces.map((workspace) => {
    const isPaused = workspace.open_questions.some(({ paused }) => paused);
    const isOfInterest = workspace.active || workspace.open_questions.length > 0;
    return {
      // VS Code remembers by id whether a row is expanded, and a first question should expand it.
      id: `${workspace.uri} ${String(isOfInterest)}`,
      label: nameOf(workspace),
      description: dotted(workspace.active && "active", workspace.phase, isPaused && "waits for you"),
      iconPath: isPaused ? new ThemeIcon("debug-pause", WAITING) : new ThemeIcon("folder"),
      collapsibleState: isOfInterest ? Expanded : Collapsed,
      children: () => [
        ...openQuestions([workspace]).map(questionRow),
        phaseRow(workspace),
        sectionsRow(workspace),
        gateRow(workspace),
        ...(workspace.next_command ? [nextRow(workspace.next_command)] : []),
      ],
    };
  });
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

function phaseRow({ phase, status, afk_slices_remaining: slices, location }: Workspace): Row {
  return {
    label: `Phase: ${phase ?? "unknown"}`,
    description: dotted(status, slices !== null && `${counted(slices, "AFK slice")} left`),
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

function blockerRow({ code, message, file, line, location }: Blocker): Row {
  const description = dotted(`${file}:${line}`, code);
  return {
    label: message,
    description,
    tooltip: `${message}\n${description}`,
    iconPath: new ThemeIcon("warning", WAITING),
    command: opening(location),
  };
}

function nextRow(nextCommand: string): Row {
  return {
    label: `Next: ${nextCommand}`,
    iconPath: new ThemeIcon("arrow-right"),
    contextValue: "devrites.next",
    nextCommand,
  };
}

function opening(location?: Location): TreeItem["command"] {
  if (!location) {
    return undefined;
  }
  const { line, character } = location.range.start;
  const selection = new Range(line, character, line, character);
  return { title: "Open", command: "vscode.open", arguments: [Uri.parse(location.uri), { selection }] };
}
