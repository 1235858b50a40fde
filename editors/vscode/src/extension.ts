// The entry point, which wires the parts together.

import { commands, env, type ExtensionContext, window, workspace } from "vscode";
import { watchOpenFiles } from "./buffers";
import { Inbox } from "./inbox";
import { notify } from "./notify";
import { DROP, RESOLVE } from "./protocol";
import { onceThereIsARoot } from "./roots";
import type { Row } from "./rows";
import { Saver } from "./saving";
import { Server } from "./server";
import { openQuestions, targetOf } from "./status";
import { createStatusBarItem } from "./status-bar";
import { createView } from "./view";

let current: Server | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("DevRites", { log: true });
  const server = new Server(context.extensionPath, log, (command, target) => inbox.run(command, target));
  const inbox: Inbox = new Inbox(server, new Saver(server), context.workspaceState);
  current = server;

  context.subscriptions.push(
    log,
    watchOpenFiles(),
    createView(server),
    createStatusBarItem(server),
    server.onDidPause((pause) => inbox.announce(pause)),
    commands.registerCommand("devrites.resolve", (row?: Row) => inbox.run(RESOLVE, row?.target)),
    commands.registerCommand("devrites.drop", (row?: Row) => inbox.run(DROP, row?.target)),
    commands.registerCommand("devrites.copyNext", (row?: Row) => copyNextCommand(server, row)),
    commands.registerCommand("devrites.refresh", () => server.ensureStarted().then(() => server.refresh())),
    commands.registerCommand("devrites.restart", () => server.restart()),
    commands.registerCommand("devrites.showOutput", () => log.show()),
    workspace.onDidChangeConfiguration((change) => server.reconfigure(change)),
    onceThereIsARoot(async (isNew) => {
      await server.ensureStarted();
      // To a server that has only just started, no pause is new.
      const unheard = openQuestions(server.workspaces).filter(({ question }) => isNew && question.paused);
      unheard.forEach((open) => inbox.announce(targetOf(open)));
    }),
  );
}

export async function deactivate(): Promise<void> {
  await current?.stop();
}

async function copyNextCommand(server: Server, row?: Row): Promise<void> {
  const command = row?.nextCommand ?? server.workspaces.find(({ active }) => active)?.next_command;
  if (command) {
    await env.clipboard.writeText(command);
  }
  notify("Information", command ? `Copied: ${command}` : "No DevRites workspace is active.");
}
