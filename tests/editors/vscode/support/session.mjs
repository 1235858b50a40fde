// Setting up a test. A window takes far longer to start than a case to run, so most cases share one, and each gets a
// fresh workspace in it. All share a browser and a code-server.

import assert from "node:assert/strict";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { chromium } from "playwright-core";
import { onPath, startCodeServer } from "./code-server.mjs";
import { Editor, eventually, PATIENCE, sees } from "./editor.mjs";
import { Project, SETTINGS } from "./project.mjs";

// On an interrupt, the handler of "exit" ends code-server.
for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => process.exit(1));
}

/** VS Code pops up at most three notifications in 800 ms. After this, earlier ones cannot crowd out the next. */
export function makeRoomForNotices() {
  return setTimeout(900);
}

const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "devrites-vscode-")));
let browser, sharedServer, sharedWindow;
let caseCount = 0;

before(async () => {
  browser = await chromium.launchPersistentContext(join(scratch, "browser"), {
    executablePath: onPath("chromium"),
    args: [
      ...["--disable-gpu", "--disable-gpu-compositing", "--disable-gpu-rasterization", "--disable-software-rasterizer"],
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
    permissions: ["clipboard-read", "clipboard-write"],
    reducedMotion: "reduce",
    viewport: { width: 1200, height: 800 },
  });
  // Without a GPU, each frame of a spinner or a progress bar is drawn by the processor.
  await browser.addInitScript(`{
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("*, ::before, ::after { animation: none !important; box-shadow: none !important }");
    document.adoptedStyleSheets = [sheet];
  }`);
  browser.setDefaultTimeout(PATIENCE);
  sharedServer = await startCodeServer(join(scratch, "shared"));
});

after(async () => {
  await browser?.close();
  await sharedServer?.stop();
  fs.rmSync(scratch, { recursive: true, maxRetries: 5 });
});

/** Gives the extension this `workspaceState`. VS Code keeps it in a database that the first window on a folder makes. */
async function storeWorkspaceState(page, url, state) {
  const leaveWindow = () => page.goto(new URL("/healthz", url).href);
  const databases = () => page.evaluate("indexedDB.databases().then((all) => all.map(({ name }) => name))");
  await leaveWindow();
  const known = await databases();
  await page.goto(url);
  await page.locator(".explorer-item").first().waitFor();
  await leaveWindow();
  const name = (await databases()).find(
    (name) => /^vscode-web-state-db-(?!global)/.test(name) && !known.includes(name),
  );
  await page.evaluate(
    async ([name, value]) => {
      const opening = globalThis.indexedDB.open(name);
      await new Promise((resolve) => (opening.onsuccess = resolve));
      const transaction = opening.result.transaction("ItemTable", "readwrite");
      transaction.objectStore("ItemTable").put(value, "devrites-lsp.devrites");
      await new Promise((resolve) => (transaction.oncomplete = resolve));
    },
    [name, JSON.stringify(state)],
  );
}

/** In a browser, VS Code at times fails to read a `.code-workspace` file as it starts, and then has no folders. */
async function openWindow(page, url) {
  const file = page.locator(".explorer-item").first();
  await eventually(async () => {
    await page.goto(url);
    await file.or(page.getByText("You have not yet added a folder")).first().waitFor();
    await file.waitFor({ timeout: 5000 });
  });
}

/** A project, and a page in which `start` opens a window on it and waits for the status bar item. */
async function createSession() {
  const home = fs.mkdtempSync(join(scratch, "test-"));
  const project = new Project(join(home, "seed-swap"));
  const page = await browser.newPage();
  let ownServer;
  return {
    project,
    home,
    page,
    async start({ location = { folder: project.folder }, status = "seed-swap", server, stored } = {}) {
      ownServer = server && (await startCodeServer(home, server));
      const url = `${(ownServer ?? sharedServer).url}/?${new URLSearchParams(location)}`;
      if (stored) {
        await storeWorkspaceState(page, url, stored);
      }
      await openWindow(page, url);
      const editor = new Editor(page, project);
      if (status) {
        await sees(editor.statusItem, status);
      }
      return editor;
    },
    expectFiles: (expected) => eventually(() => assert.deepEqual(project.files(), expected)),
    /** With SCREENSHOTS set to a folder, the window is saved there. */
    async screenshot(name) {
      if (process.env.SCREENSHOTS) {
        await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name.replace(/\W+/g, "-")}.png`) });
      }
    },
    async end() {
      // Leaving the page, unlike closing it, ends its extension host. Unsaved text must not hold it back.
      page.removeAllListeners("dialog");
      page.on("dialog", (dialog) => dialog.accept());
      await page.goto("about:blank");
      await page.close();
      await ownServer?.stop();
    },
  };
}

/** A test whose `body` gets a project and a window of its own. Only for what is decided as a window starts. */
export function ownWindowTest(name, body) {
  test(name, async () => {
    const session = await createSession();
    try {
      await body(session);
    } finally {
      await session.screenshot(name);
      await session.end();
    }
  });
}

/**
 * A test in the shared window. `body` may change the project's fresh workspace, which is named `project.slug`, and then
 * calls `start`. That waits until the window has `settings`, and its status bar item has `status`.
 */
export function editorTest(name, body) {
  test(name, async () => {
    if (!sharedWindow) {
      sharedWindow = await createSession();
      sharedWindow.project.configure({});
      sharedWindow.editor = await sharedWindow.start();
    }
    const { project, editor, screenshot } = sharedWindow;
    await makeRoomForNotices();
    project.startOver(`case-${++caseCount}`);
    const start = async ({ status = project.slug, settings = {} } = {}) => {
      await applySettings(sharedWindow, settings);
      await sees(editor.statusItem, status);
      await editor.clearWindow();
      return editor;
    };
    try {
      await body({ ...sharedWindow, start, codeServerHome: join(scratch, "shared") });
      await screenshot(name);
      await editor.closeEditors();
    } catch (error) {
      await screenshot(name);
      await sharedWindow.end();
      sharedWindow = undefined;
      throw error;
    }
  });
}

/** The window's title shows when VS Code has read them. */
async function applySettings({ project, page }, settings) {
  const settingsFor = (title) => ({ ...settings, "window.title": title });
  if (project.read(SETTINGS) !== JSON.stringify(settingsFor(await page.title()))) {
    project.configure(settingsFor(project.slug));
    await eventually(async () => assert.equal(await page.title(), project.slug));
  }
}

/**
 * Runs each of `cases`, a body by its name, with Auto Save off and then on. A body also gets `editor` and `autoSave`,
 * and must leave nothing unsaved. `settings` say how Auto Save works when it is on.
 */
export function autoSaveTests(cases, settings = { "files.autoSave": "afterDelay" }) {
  for (const autoSave of [false, true]) {
    for (const [title, body] of Object.entries(cases)) {
      editorTest(`${title} (Auto Save ${autoSave ? "on" : "off"})`, async (session) => {
        const status = `${session.project.slug} waits for you`;
        const editor = await session.start({ status, settings: autoSave ? settings : {} });
        await body({ ...session, autoSave });
        await editor.seesAllSaved();
      });
    }
  }
}
