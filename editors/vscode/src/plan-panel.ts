// Show Plan: a tab with the picture of a workspace's plan, which follows the disk. `webview/` draws it.

import { type FSWatcher, watch } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { commands, Disposable, Range, Uri, ViewColumn, type WebviewPanel, window } from "vscode";
import { notify } from "./notify";
import type { FromPage, ToPage } from "./plan-protocol";
import { askWhichWorkspace } from "./prompts";
import type { Row } from "./rows";
import type { Server } from "./server";
import { messageOf } from "./text";

/** An agent writes several files in a row, and they all get one redraw. */
const REDRAW_DELAY_MS = 100;

interface Choice {
  uri: string;
  name: string;
}

export function registerShowPlan(server: Server, extension: Uri): Disposable {
  const tabs = new Map<string, PlanTab>();
  return commands.registerCommand("devrites.showPlan", async (from?: Uri | Row) => {
    const choice = await chooseWorkspace(server, from);
    if (!choice) {
      return;
    }
    const open = tabs.get(choice.uri);
    if (open) {
      open.panel.reveal();
      return;
    }
    const tab = new PlanTab(server, extension, choice);
    tabs.set(choice.uri, tab);
    tab.panel.onDidDispose(() => tabs.delete(choice.uri));
  });
}

/** That of the row or the file from which the command came, else the only one, else the one that the user picks. */
async function chooseWorkspace(server: Server, from?: Uri | Row): Promise<Choice | undefined> {
  if (server.health === "starting") {
    await server.ensureStarted();
  }
  if (server.health === "stopped") {
    server.sayStopped();
    return undefined;
  }
  if (from && !(from instanceof Uri) && from.workspace) {
    return from.workspace;
  }
  const { workspaces } = server.status;
  const file = from instanceof Uri ? from : window.activeTextEditor?.document.uri;
  const [, folder, slug] = /^(.*\/\.devrites\/(?:work|archive)\/([^/]+))\//.exec(file?.path ?? "") ?? [];
  if (file?.scheme === "file" && folder && slug) {
    const uri = file.with({ path: folder });
    // The status lists no archived workspace.
    return workspaces.find((it) => Uri.parse(it.uri).fsPath === uri.fsPath) ?? { uri: uri.toString(), name: slug };
  }
  if (workspaces.length === 0) {
    notify("Information", "There is no DevRites workspace yet.");
  }
  return askWhichWorkspace(workspaces);
}

class PlanTab {
  readonly panel: WebviewPanel;
  private watcher?: FSWatcher;
  private timer?: NodeJS.Timeout;
  /** What the page has. */
  private sent?: ToPage;
  private requestCount = 0;

  constructor(
    private readonly server: Server,
    extension: Uri,
    private readonly workspace: Choice,
  ) {
    const media = Uri.joinPath(extension, "media");
    this.panel = window.createWebviewPanel("devrites.plan", `Plan: ${workspace.name}`, ViewColumn.Active, {
      enableScripts: true,
      enableForms: false,
      enableFindWidget: true,
      localResourceRoots: [media],
      // Otherwise each visit to another tab would cost the place and the zoom.
      retainContextWhenHidden: true,
    });
    const { webview } = this.panel;
    const source = (name: string) => webview.asWebviewUri(Uri.joinPath(media, name)).toString();
    webview.html = `<!doctype html>
      <html lang="en">
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none';
          style-src ${webview.cspSource}; script-src ${webview.cspSource}; require-trusted-types-for 'script'">
        <title>Plan</title>
        <link rel="stylesheet" href="${source("plan.css")}">
        <script defer src="${source("plan.js")}"></script>
      </html>`;
    const listeners = Disposable.from(
      webview.onDidReceiveMessage((message: FromPage) => this.receive(message)),
      // The status also changes with other workspaces, and with the project files that a gate depends on.
      server.onDidChange(() => this.redrawSoon()),
      this.panel.onDidChangeViewState(() => this.redrawSoon()),
    );
    this.panel.onDidDispose(() => {
      listeners.dispose();
      this.watcher?.close();
      clearTimeout(this.timer);
      this.requestCount++;
    });
  }

  private async receive(message: FromPage): Promise<void> {
    if (message.kind === "ready") {
      this.sent = undefined;
      await this.redraw();
      return;
    }
    const { start, end } = message.location.range;
    const selection = new Range(start.line, start.character, end.line, end.character);
    const options = { selection, viewColumn: ViewColumn.Beside };
    await commands.executeCommand("vscode.open", Uri.parse(message.location.uri), options);
  }

  private redrawSoon(): void {
    if (this.panel.visible) {
      this.timer ??= setTimeout(() => void this.redraw(), REDRAW_DELAY_MS);
    }
  }

  private async redraw(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.watchFolder();
    const number = ++this.requestCount;
    const message = await this.read();
    if (number === this.requestCount && !isDeepStrictEqual(message, this.sent)) {
      this.sent = message;
      await this.panel.webview.postMessage(message);
    }
  }

  private async read(): Promise<ToPage> {
    const { uri, name } = this.workspace;
    try {
      const result = await this.server.plan(uri);
      return result ? { name, result } : { trouble: `${name} is no longer there. It may have been archived.` };
    } catch (error) {
      return { trouble: messageOf(error) };
    }
  }

  /** A new title changes no status. The watch starts anew each time, since the folder may have been replaced. */
  private watchFolder(): void {
    const before = this.watcher;
    try {
      this.watcher = watch(Uri.parse(this.workspace.uri).fsPath, () => this.redrawSoon()).on("error", () => undefined);
    } catch {
      // If the folder comes back, the status says so.
      this.watcher = undefined;
    }
    before?.close();
  }
}
