// Telling whether this window has anything for the server, so that other projects start no process.

import { existsSync, type FSWatcher, statSync, watch } from "node:fs";
import { dirname, join } from "node:path";
import { Disposable, languages, type LogOutputChannel, type TextDocument, workspace } from "vscode";
import { runProgram } from "./binary";
import type { Survey } from "./protocol";
import { messageOf } from "./text";

export const ROOT_FILES = { scheme: "file", pattern: "**/.devrites/**" };

/** One Git command makes and removes many entries, and they all get one look. */
const LOOK_DELAY_MS = 300;

/** `folder` and those above it, up to the top of its Git repository. */
function atOrAbove(folder: string): string[] {
  const isTop = dirname(folder) === folder || existsSync(join(folder, ".git"));
  return isTop ? [folder] : [folder, ...atOrAbove(dirname(folder))];
}

function hasWorktrees(dotGit: string): boolean {
  return existsSync(join(dotGit, "worktrees")) || (existsSync(dotGit) && statSync(dotGit).isFile());
}

/** Whether a root serves `folder`, and where one would show. Only a repository with worktrees takes a process. */
async function survey(folder: string, extensionPath: string, log: LogOutputChannel): Promise<Survey> {
  const folders = atOrAbove(folder);
  const project = folders.find((candidate) => existsSync(join(candidate, ".devrites"))) ?? null;
  if (project !== null || !workspace.getConfiguration("devrites").get("worktrees")) {
    return { project, watch: folders };
  }
  const dotGit = join(folders.at(-1) ?? folder, ".git");
  try {
    if (hasWorktrees(dotGit)) {
      return JSON.parse(await runProgram(extensionPath, ["-C", folder, "worktrees"])) as Survey;
    }
  } catch (error) {
    // This may be a project that has nothing to do with DevRites, so it is no cause for a notice.
    log.warn(`The worktrees of ${folder} cannot be looked into: ${messageOf(error)}`);
  }
  return { project, watch: [...folders, dotGit] };
}

/** VS Code's own watcher starts late, and obeys `files.watcherExclude`. */
function watchEntries(folder: string, changed: () => void): FSWatcher[] {
  try {
    return [watch(folder, (event) => event === "rename" && changed()).on("error", () => undefined)];
  } catch {
    // A root in a folder that cannot be watched is found once one of its files is opened.
    return [];
  }
}

/** Calls `found` once, as soon as there is a `.devrites` folder, here or in another worktree. */
export function onceThereIsARoot(extensionPath: string, log: LogOutputChannel, found: () => unknown): Disposable {
  let watched: string[] = [];
  let watchers: FSWatcher[] = [];
  let timer: NodeJS.Timeout | undefined;
  let isOver = false;
  const unwatch = () => watchers.forEach((watcher) => watcher.close());
  const finish = () => {
    listeners.dispose();
    found();
  };
  const lookSoon = () => {
    timer ??= setTimeout(() => void look(), LOOK_DELAY_MS);
  };
  const look = async () => {
    timer = undefined;
    const folders = workspace.workspaceFolders ?? [];
    const surveys = await Promise.all(folders.map(({ uri }) => survey(uri.fsPath, extensionPath, log)));
    if (isOver) {
      return;
    }
    if (workspace.textDocuments.some(isInRoot) || surveys.some(({ project }) => project !== null)) {
      finish();
      return;
    }
    const places = surveys.flatMap(({ watch }) => watch).filter((place) => existsSync(place));
    // A root may have come between the look and the start of a watch.
    if (places.some((place) => !watched.includes(place))) {
      lookSoon();
    }
    const started = places.flatMap((place) => watchEntries(place, lookSoon));
    unwatch();
    watched = places;
    watchers = started;
  };
  const listeners = Disposable.from(
    workspace.onDidOpenTextDocument((document) => isInRoot(document) && finish()),
    workspace.onDidChangeWorkspaceFolders(lookSoon),
    workspace.onDidChangeConfiguration(lookSoon),
    new Disposable(() => {
      isOver = true;
      clearTimeout(timer);
      unwatch();
    }),
  );
  void look();
  return listeners;
}

function isInRoot(document: TextDocument): boolean {
  return languages.match(ROOT_FILES, document) > 0;
}
