// The entry point, which wires the parts together.

import { commands, type ExtensionContext, type Uri, window, workspace } from "vscode";
import { AnswerBuffers } from "./answer-buffers";
import { watchOpenFiles } from "./buffers";
import { Drafts } from "./drafts";
import { Inbox } from "./inbox";
import { copyNextCommand } from "./next";
import { Notice } from "./notice";
import { DROP, RESOLVE, SUPERSEDE } from "./protocol";
import { onceThereIsARoot } from "./roots";
import type { Row } from "./rows";
import { Saver } from "./saving";
import { Server } from "./server";
import { ANSWER_WAITING, createStatusBarItem } from "./status-bar";
import { createView } from "./view";

let current: Server | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("DevRites", { log: true });
  const server = new Server(context.extensionPath, log, (command, target) => inbox.run(command, target));
  const drafts = new Drafts(context.workspaceState);
  const buffers = new AnswerBuffers(context.globalStorageUri.fsPath, context.workspaceState, drafts);
  const inbox: Inbox = new Inbox(server, new Saver(server), drafts, buffers);
  current = server;

  context.subscriptions.push(
    log,
    buffers,
    buffers.onDidFinish(({ command, target }) => inbox.run(command, target)),
    watchOpenFiles(),
    createView(server),
    createStatusBarItem(server),
    new Notice(server, context.workspaceState),
    commands.registerCommand(ANSWER_WAITING, () => inbox.answerWaiting()),
    commands.registerCommand("devrites.resolve", (row?: Row) => inbox.run(RESOLVE, row?.target)),
    commands.registerCommand("devrites.drop", (row?: Row) => inbox.run(DROP, row?.target)),
    commands.registerCommand("devrites.changeAnswer", () => inbox.run(SUPERSEDE)),
    commands.registerCommand("devrites.recordAnswer", (uri?: Uri) => buffers.record(uri)),
    commands.registerCommand("devrites.copyNext", (row?: Row) => copyNextCommand(server, row?.workspace)),
    commands.registerCommand("devrites.refresh", () => server.ensureStarted().then(() => server.refresh())),
    commands.registerCommand("devrites.restart", () => server.restart()),
    commands.registerCommand("devrites.showOutput", () => log.show()),
    workspace.onDidChangeConfiguration((change) => server.reconfigure(change)),
    onceThereIsARoot(() => server.ensureStarted()),
  );
}

export async function deactivate(): Promise<void> {
  await current?.stop();
}
