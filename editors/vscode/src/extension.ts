// The entry point, which wires the parts together.

import { commands, type ExtensionContext, type Uri, window, workspace } from "vscode";
import { AnswerBuffers } from "./answer-buffers";
import { RECORD_ANSWER, showAnswerHelp } from "./answer-help";
import { watchOpenFiles } from "./buffers";
import { Drafts } from "./drafts";
import { Inbox } from "./inbox";
import { copyNextCommand, TAKE_STEP } from "./next";
import { Notice } from "./notice";
import { OldDrafts } from "./old-drafts";
import { DROP, RECORD_AGAIN, RESOLVE, SUPERSEDE } from "./protocol";
import { onceThereIsARoot } from "./roots";
import type { Row } from "./rows";
import { Server } from "./server";
import { ANSWER_WAITING, createStatusBarItem, RESTORE_ANSWER } from "./status-bar";
import { createView } from "./view";

let current: Server | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("DevRites", { log: true });
  const server = new Server(context.extensionPath, log, (command, target) => inbox.run(command, target));
  const drafts = new Drafts(context.workspaceState);
  const buffers = new AnswerBuffers(context.globalStorageUri.fsPath, context.workspaceState, drafts);
  const inbox: Inbox = new Inbox(server, drafts, new OldDrafts(context.workspaceState, drafts), buffers);
  current = server;

  context.subscriptions.push(
    log,
    buffers,
    showAnswerHelp(buffers),
    watchOpenFiles(),
    createView(server),
    createStatusBarItem(server),
    new Notice(server, context.workspaceState),
    commands.registerCommand(ANSWER_WAITING, () => inbox.answerWaiting()),
    commands.registerCommand("devrites.resolve", (row?: Row) => inbox.run(RESOLVE, row?.target)),
    commands.registerCommand("devrites.drop", (row?: Row) => inbox.run(DROP, row?.target)),
    commands.registerCommand("devrites.changeAnswer", () => inbox.run(SUPERSEDE)),
    commands.registerCommand(RESTORE_ANSWER, (row?: Row) => inbox.run(RECORD_AGAIN, row?.target)),
    commands.registerCommand(RECORD_ANSWER, (uri?: Uri) => inbox.recordBuffer(uri)),
    commands.registerCommand("devrites.copyNext", (row?: Row) => copyNextCommand(server, row?.workspace)),
    commands.registerCommand(TAKE_STEP, (row?: Row) => row?.action && inbox.run(row.action.command, row.action.target)),
    commands.registerCommand("devrites.refresh", () => server.ensureStarted().then(() => server.tryRefresh())),
    commands.registerCommand("devrites.restart", () => server.restart()),
    commands.registerCommand("devrites.showOutput", () => log.show()),
    workspace.onDidChangeConfiguration((change) => server.reconfigure(change)),
    onceThereIsARoot(context.extensionPath, log, () => server.ensureStarted()),
  );
}

export async function deactivate(): Promise<void> {
  await current?.stop();
}
