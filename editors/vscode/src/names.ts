// What a workspace is called. Slugs repeat from one worktree to the next, and so may the names of project folders.

import type { Status } from "./protocol";
import { folderOf, projectOf } from "./status";

/**
 * Gives a function that names the workspace of a URI: by its slug, after its project unless the window's own is the
 * only one. A `.devrites` folder is named by its project.
 */
export function namesIn({ workspaces, unreadable_roots }: Status): (uri: string) => string {
  const roots = new Set([...workspaces, ...unreadable_roots].map(({ root }) => root));
  const projects = [...roots].map((root) => projectOf(root).path);
  const isPlain = projects.length <= 1 && !workspaces.some((workspace) => workspace.in_other_worktree);
  return (uri) => {
    const project = shortestEnding(projectOf(uri).path, projects);
    const slug = folderOf(uri).path.replace(/.*\//s, "");
    if (slug === ".devrites") {
      return project;
    }
    return isPlain ? slug : `${project}/${slug}`;
  };
}

/** As few of the last parts of `path` as tell it from the other `paths`. */
function shortestEnding(path: string, paths: string[]): string {
  const parts = path.split("/");
  for (let count = 1; count < parts.length; count++) {
    const ending = parts.slice(-count).join("/");
    if (!paths.some((other) => other !== path && other.endsWith(`/${ending}`))) {
      return ending;
    }
  }
  return path;
}
