// The entry point, which wires the parts together.

import { commands, type ExtensionContext, type Uri, window, workspace } from "vscode";
import { AnswerBuffers } from "./answer-buffers";
import { RECORD_ANSWER, showAnswerHelp } from "./answer-help";
import { watchOpenFiles } from "./buffers";
import { Drafts } from "./drafts";
import { Inbox } from "./inbox";
import { Moves } from "./moves";
import { COPY_MESSAGE, copyMessage, copyNextCommand, TAKE_STEP } from "./next";
import { Notice } from "./notice";
import { OldDrafts } from "./old-drafts";
import { registerShowPlan } from "./plan-panel";
import { AGREE, DROP, RECORD_AGAIN, RESOLVE, type Step, SUPERSEDE, type Target } from "./protocol";
import { Reviewing } from "./review";
import { onceThereIsARoot } from "./roots";
import { registerRowMenu } from "./row-menu";
import { Server } from "./server";
import { ANSWER_WAITING, createStatusBarItem, RESTORE_ANSWER } from "./status-bar";
import { createView } from "./view";

let current: Server | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("DevRites", { log: true });
  const server = new Server(context.extensionPath, log, (command, target) =>
    command === AGREE ? reviewing.agree(target) : inbox.run(command, target),
  );
  const drafts = new Drafts(context.workspaceState);
  const buffers = new AnswerBuffers(context.globalStorageUri.fsPath, context.workspaceState, drafts);
  const inbox: Inbox = new Inbox(server, drafts, new OldDrafts(context.workspaceState, drafts), buffers);
  const reviewing: Reviewing = new Reviewing(server, inbox);
  const moves = new Moves();
  current = server;

  context.subscriptions.push(
    log,
    buffers,
    showAnswerHelp(buffers),
    watchOpenFiles(),
    createView(server, reviewing, moves),
    registerRowMenu(server, inbox, reviewing, moves),
    registerShowPlan(server, context.extensionUri),
    createStatusBarItem(server),
    new Notice(server, context.workspaceState),
    commands.registerCommand(ANSWER_WAITING, () => inbox.answerWaiting()),
    commands.registerCommand("devrites.resolve", () => inbox.run(RESOLVE)),
    commands.registerCommand("devrites.drop", () => inbox.run(DROP)),
    commands.registerCommand("devrites.changeAnswer", () => inbox.run(SUPERSEDE)),
    commands.registerCommand("devrites.takeBack", () => reviewing.takeBack()),
    commands.registerCommand(RESTORE_ANSWER, () => inbox.run(RECORD_AGAIN)),
    commands.registerCommand(RECORD_ANSWER, (uri?: Uri) => inbox.recordBuffer(uri)),
    commands.registerCommand("devrites.copyNext", () => copyNextCommand(server)),
    commands.registerCommand(TAKE_STEP, (command: string, target: Target) => inbox.run(command, target)),
    commands.registerCommand(COPY_MESSAGE, (name: string, step: Step, index: number) =>
      copyMessage(server, name, step, index),
    ),
    commands.registerCommand("devrites.refresh", () =>
      server
        .ensureStarted()
        .then(() => server.tryRefresh())
        .then(() => reviewing.refresh()),
    ),
    commands.registerCommand("devrites.restart", () => server.restart()),
    commands.registerCommand("devrites.showOutput", () => log.show()),
    workspace.onDidChangeConfiguration((change) => server.reconfigure(change)),
    onceThereIsARoot(context.extensionPath, log, () => server.ensureStarted()),
  );
}

export async function deactivate(): Promise<void> {
  await current?.stop();
}
