// Setting up a test: a project of its own, and a window on it. The tests share a browser and a code-server.

import assert from "node:assert/strict";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";
import { onPath, startCodeServer } from "./code-server.mjs";
import { Editor, eventually, PATIENCE, sees } from "./editor.mjs";
import { Project } from "./project.mjs";

// On an interrupt, the handler of "exit" ends code-server.
for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => process.exit(1));
}

const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "devrites-vscode-")));
let browser, sharedServer;

before(async () => {
  browser = await chromium.launchPersistentContext(join(scratch, "browser"), {
    executablePath: onPath("chromium"),
    args: [
      ...["--disable-gpu", "--disable-gpu-compositing", "--disable-gpu-rasterization", "--disable-software-rasterizer"],
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
    permissions: ["clipboard-read", "clipboard-write"],
    viewport: { width: 1200, height: 800 },
  });
  browser.setDefaultTimeout(PATIENCE);
  sharedServer = await startCodeServer(join(scratch, "shared"));
});

after(async () => {
  await browser?.close();
  await sharedServer?.stop();
  fs.rmSync(scratch, { recursive: true, maxRetries: 5 });
});

/**
 * A test whose `body` gets a project, and `start`, which opens a window on it and waits for the status bar item.
 * With SCREENSHOTS set to a folder, the window's last state is saved there.
 */
export function editorTest(name, body) {
  test(name, async () => {
    const home = fs.mkdtempSync(join(scratch, "test-"));
    const project = new Project(join(home, "seed-swap"));
    const page = await browser.newPage();
    let ownServer;
    const start = async ({ location = { folder: project.folder }, status = "seed-swap", server } = {}) => {
      ownServer = server && (await startCodeServer(home, server));
      await page.goto(`${(ownServer ?? sharedServer).url}/?${new URLSearchParams(location)}`);
      const editor = new Editor(page);
      await page.locator(".explorer-item").first().waitFor();
      if (status) {
        await sees(editor.statusItem, status);
      }
      return editor;
    };
    const expectFiles = (expected) => eventually(() => assert.deepEqual(project.files(), expected));
    try {
      await body({ project, home, start, expectFiles });
    } finally {
      if (process.env.SCREENSHOTS) {
        await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name.replace(/\W+/g, "-")}.png`) });
      }
      // Leaving the page, unlike closing it, ends its extension host.
      await page.goto("about:blank");
      await page.close();
      await ownServer?.stop();
    }
  });
}
