// A workspace's next step: taking it if it is the server's, and otherwise copying its command. Nothing here runs that.

import { commands, env, window } from "vscode";
import { notify } from "./notify";
import { askWhichWorkspace } from "./prompts";
import { CLEAR_PAUSE, RECORD_AGAIN, RESOLVE, type Step, type Target, type Workspace } from "./protocol";
import type { Server } from "./server";
import { activeWorkspaces } from "./status";

/** The command that runs the server's command in its first argument, on the target in its second. */
export const TAKE_STEP = "devrites.takeStep";
/** The command for `copyMessage`. */
export const COPY_MESSAGE = "devrites.copyMessage";

/** A command of the server, and the label of its button. */
export interface Action {
  button: string;
  command: string;
  target: Target;
}

/** Undefined for a step that the user takes outside the editor. */
export function actionOf(uri: string, step: Step): Action | undefined {
  switch (step.kind) {
    case "answer":
      return { button: "Answer", command: RESOLVE, target: { uri, id: step.id } };
    case "record-again":
      return { button: "Record It Again", command: RECORD_AGAIN, target: { uri, id: step.id } };
    case "clear-pause":
      return { button: "Clear the Pause", command: CLEAR_PAUSE, target: { uri, id: step.id } };
    default:
      return undefined;
  }
}

/** Copies the next command of `given`, or else of the active workspace of the project that the user is in. */
export async function copyNextCommand(server: Server, given?: Workspace): Promise<void> {
  if (server.health === "starting") {
    await server.ensureStarted();
  }
  if (server.health === "stopped") {
    server.sayStopped();
    return;
  }
  const candidates = given ? [given] : activeWorkspaces(server.status, window.activeTextEditor?.document.uri);
  if (candidates.length === 0) {
    notify("Information", "No DevRites workspace is active.");
  }
  const workspace = await askWhichWorkspace(candidates);
  if (!workspace) {
    return;
  }
  const { uri, name, next } = workspace;
  if (!next) {
    notify("Information", `${name} has no next command.`);
    return;
  }
  const action = actionOf(uri, next);
  if (action) {
    const need = next.kind === "answer" ? `an answer to ${next.id}` : `you to ${next.label}`;
    const take = () => commands.executeCommand(TAKE_STEP, action.command, action.target);
    notify("Information", `${name} needs ${need} first.`, { [action.button]: take });
  } else {
    await copyMessage(server, name, next);
  }
}

/** What the user pastes for `step`, one after the other. */
export function messagesOf(step: Step): string[] {
  return step.kind === "agent" ? step.messages : [step.command];
}

/** Copies one message of the step of the workspace `name`, and offers the one that follows. */
export async function copyMessage(server: Server, name: string, step: Step, index = 0): Promise<void> {
  const [message = "", following] = messagesOf(step).slice(index);
  // The server inside the extension is not on PATH.
  const text = step.kind === "check" && server.program ? shellLine([server.program, ...step.arguments]) : message;
  await env.clipboard.writeText(text);
  if (following) {
    const buttons = { "Copy the Second": () => copyMessage(server, name, step, index + 1) };
    notify("Information", `Copied for ${name}: ${text}. Send that first, and then ${following}`, buttons);
  } else {
    notify("Information", `Copied for ${name}: ${text}`);
  }
}

function shellLine(words: string[]): string {
  const line = words.map(shellWord).join(" ");
  // PowerShell takes a quoted path for a mere string.
  return process.platform === "win32" && line.startsWith("'") ? `& ${line}` : line;
}

/** For PowerShell on Windows, and for a POSIX shell elsewhere. */
function shellWord(text: string): string {
  if (/^[\w./-]+$/.test(text)) {
    return text;
  }
  const escaped = process.platform === "win32" ? text.replace(/['‘’‚‛]/g, "$&$&") : text.replaceAll("'", "'\\''");
  return `'${escaped}'`;
}
