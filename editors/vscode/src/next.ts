// The command to run next, on the clipboard. Nothing here runs one.

import { commands, env, window } from "vscode";
import { namesIn } from "./names";
import { notify } from "./notify";
import { askWhichWorkspace } from "./prompts";
import type { Workspace } from "./protocol";
import { NOT_RUNNING, type Server } from "./server";
import { activeWorkspaces, projectOf } from "./status";
import { capitalized } from "./text";

const OWN_NAME = "devrites-lsp";

export const RESTART_BUTTON = { "Restart Server": () => commands.executeCommand("devrites.restart") };

/** Copies the next command of `given`, or else of the active workspace of the project that the user is in. */
export async function copyNextCommand(server: Server, given?: Workspace): Promise<void> {
  if (server.health === "starting") {
    await server.ensureStarted();
  }
  if (server.health === "stopped") {
    notify("Error", `${capitalized(NOT_RUNNING)}.`, RESTART_BUTTON);
    return;
  }
  const candidates = given ? [given] : activeWorkspaces(server.status, window.activeTextEditor?.document.uri);
  if (candidates.length === 0) {
    notify("Information", "No DevRites workspace is active.");
  }
  const workspace = await askWhichWorkspace(server.status, candidates);
  if (!workspace) {
    return;
  }
  const { uri, next_command: command, next_question: id } = workspace;
  const name = namesIn(server.status)(uri);
  if (id) {
    const Answer = () => commands.executeCommand("devrites.resolve", { target: { uri, id } });
    notify("Information", `${name} needs an answer to ${id} first.`, { Answer });
  } else if (command) {
    notify("Information", `Copied for ${name}: ${await copyCommand(server, uri, command)}`);
  } else {
    notify("Information", `${name} has no next command.`);
  }
}

/**
 * Copies `command` of the workspace at `uri`, and gives what was copied. The server inside the extension is not on
 * PATH, and a terminal may be in any folder, so a command of the server's own gets both paths.
 */
export async function copyCommand(server: Server, uri: string, command: string): Promise<string> {
  let text = command;
  if (command.startsWith(`${OWN_NAME} `)) {
    const program = shellWord(server.program ?? OWN_NAME);
    // PowerShell takes a quoted path for a mere string.
    const call = process.platform === "win32" && program.startsWith("'") ? "& " : "";
    text = `${call}${program} -C ${shellWord(projectOf(uri).fsPath)}${command.slice(OWN_NAME.length)}`;
  }
  await env.clipboard.writeText(text);
  return text;
}

/** For PowerShell on Windows, and for a POSIX shell elsewhere. */
function shellWord(text: string): string {
  if (/^[\w./-]+$/.test(text)) {
    return text;
  }
  const escaped = process.platform === "win32" ? text.replace(/['‘’‚‛]/g, "$&$&") : text.replaceAll("'", "'\\''");
  return `'${escaped}'`;
}
