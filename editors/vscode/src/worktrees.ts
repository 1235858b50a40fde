// Git's records of a repository's worktrees, read only to tell whether the server is needed at all.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

export interface Repository {
  /** The top folder of each worktree. */
  worktrees: string[];
  /** The folders in which Git records a new one. */
  records: string[];
}

/** The repository of the worktree at `top`. Undefined if that is none. */
export function repositoryAt(top: string): Repository | undefined {
  const dotGit = join(top, ".git");
  if (!existsSync(dotGit)) {
    return undefined;
  }
  // In a linked worktree `.git` is a file, which leads to the worktree's record, and that to the repository.
  const own = pathIn(dotGit, "gitdir: ") ?? dotGit;
  const common = pathIn(join(own, "commondir")) ?? own;
  const list = join(common, "worktrees");
  const linked = entriesOf(list);
  const dotGits = linked.flatMap((record) => pathIn(join(record, "gitdir")) ?? []);
  if (basename(common) === ".git") {
    dotGits.push(common);
  }
  return { worktrees: dotGits.map((path) => dirname(path)), records: [common, list, ...linked] };
}

/** The path that `file` holds after `prefix`. */
function pathIn(file: string, prefix = ""): string | undefined {
  const text = readText(file)?.trim();
  return text && text.startsWith(prefix) ? resolve(dirname(file), text.slice(prefix.length)) : undefined;
}

function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** Undefined if the file cannot be read. */
function readText(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return undefined;
  }
}
