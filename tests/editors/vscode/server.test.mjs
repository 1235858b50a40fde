import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { sees } from "./support/editor.mjs";
import { BLOCKING, closed, QUESTIONS } from "./support/project.mjs";
import { editorTest } from "./support/session.mjs";

const BUNDLED = /Starting devrites-lsp .*\/devrites-lsp\.devrites-.*\/server\/devrites-lsp/s;

/** Has the project's own settings name a server, which leaves a mark if it is run. Gives the mark's path. */
function chooseServerIn(project) {
  project.write("wrapper", `#!/bin/sh\ntouch "$0.ran"\nexec "${process.env.DEVRITES_LSP}" "$@"\n`);
  fs.chmodSync(project.path("wrapper"), 0o755);
  project.configure({ "devrites.server.path": project.path("wrapper") });
  return project.path("wrapper.ran");
}

editorTest("the server inside the package runs, and restarts", async ({ project, start, expectFiles }) => {
  const before = project.files();
  const editor = await start();
  await editor.showOutput();
  await sees(editor.panel, BUNDLED);
  await editor.command("DevRites: Restart Server");
  await sees(editor.panel, /Starting.*Starting/s);

  await sees(editor.statusItem, "waits for you");
  await editor.open(project.path(QUESTIONS), 12);
  await editor.quickFix("Resolve question");
  await editor.answer(BLOCKING.text, "By lot");
  await expectFiles(closed(before, BLOCKING, "answered", "By lot"));
});

editorTest("a missing server is explained, and then found on PATH", async ({ home, start }) => {
  const extensions = join(home, "extensions");
  const filter = (path) => !path.endsWith("/server") && !path.endsWith("extensions.json");
  fs.cpSync(process.env.DEVRITES_EXTENSIONS, extensions, { recursive: true, filter });
  const editor = await start({ server: { extensions }, status: "DevRites" });
  await sees(editor.notices, /"devrites-lsp" was not found.*put devrites-lsp on PATH/);

  fs.mkdirSync(join(home, "bin"));
  fs.symlinkSync(process.env.DEVRITES_LSP, join(home, "bin/devrites-lsp"));
  await editor.press("Try Again", "was not found");
  await sees(editor.statusItem, "seed-swap waits for you");
});

editorTest("a trusted workspace may choose the server", async ({ project, start }) => {
  const mark = chooseServerIn(project);
  const editor = await start();
  assert.ok(fs.existsSync(mark));

  project.configure({ "devrites.server.path": "./wrapper" });
  await sees(editor.notices, /"\.\/wrapper" was not found.*Correct or clear the setting/);
});

editorTest("an untrusted workspace may not choose the server", async ({ project, start }) => {
  const mark = chooseServerIn(project);
  const editor = await start({ server: { trusted: false } });
  await sees(editor.page.locator(".statusbar"), "Restricted Mode");
  await editor.showOutput();
  await sees(editor.panel, BUNDLED);
  assert.ok(!fs.existsSync(mark));
});
