import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { eventually, sees } from "./support/editor.mjs";
import { BLOCKING, closed, QUESTIONS, STATE, WORKSPACE } from "./support/project.mjs";
import { editorTest, makeRoomForNotices, ownWindowTest } from "./support/session.mjs";

const BUNDLED = /Starting devrites-lsp .*\/devrites-lsp\.devrites-.*\/server\/devrites-lsp/s;

/** Settings that name a server in the project, which leaves its process id in `wrapper.ran` if it is run. */
function chooseServerIn(project) {
  project.write("wrapper", `#!/bin/sh\necho $$ >"$0.ran"\nexec "${process.env.DEVRITES_LSP}" "$@"\n`);
  fs.chmodSync(project.path("wrapper"), 0o755);
  fs.rmSync(project.path("wrapper.ran"), { force: true });
  return { "devrites.server.path": project.path("wrapper") };
}

/** Starts the window's server through the wrapper, so that the test can send it signals. */
async function startWrapped({ project, start }) {
  const editor = await start();
  project.configure(chooseServerIn(project));
  const serverId = async () => {
    const id = await eventually(() => {
      const id = Number(project.read("wrapper.ran"));
      // The wrapper first runs with `--version`.
      assert.equal(fs.readFileSync(`/proc/${id}/cmdline`, "utf8"), `${process.env.DEVRITES_LSP}\0`);
      return id;
    });
    await sees(editor.statusItem, "waits for you");
    return id;
  };
  const signal = async (name) => {
    const id = await serverId();
    process.kill(id, name);
    return id;
  };
  return { editor, serverId, signal };
}

editorTest("the server inside the package runs, and restarts", async ({ project, start, expectFiles }) => {
  const before = project.files();
  const editor = await start();
  await editor.showOutput();
  await sees(editor.panel, BUNDLED);
  await editor.command("View: Clear Output");
  await sees(editor.panel, /^(?!.*Starting)/s);
  await editor.command("DevRites: Restart Server");
  await sees(editor.panel, BUNDLED);

  await sees(editor.statusItem, "waits for you");
  await editor.open(project.path(QUESTIONS), 12);
  await editor.quickFix("Resolve question");
  await editor.answer(BLOCKING.text, "By lot");
  await expectFiles(closed(before, BLOCKING, "answered", "By lot"));
});

editorTest("a missing server is explained, and then found on PATH", async ({ project, codeServerHome, start }) => {
  const editor = await start();
  const [bundled] = fs.readdirSync(process.env.DEVRITES_EXTENSIONS).filter((name) => name.startsWith("devrites-lsp."));
  const folder = join(process.env.DEVRITES_EXTENSIONS, bundled, "server");
  const bin = join(codeServerHome, "bin");
  fs.renameSync(folder, `${folder}.away`);
  try {
    await editor.command("DevRites: Restart Server");
    await sees(editor.notices, /"devrites-lsp" was not found.*put devrites-lsp on PATH/);

    fs.mkdirSync(bin);
    fs.symlinkSync(process.env.DEVRITES_LSP, join(bin, "devrites-lsp"));
    await editor.follow("Try Again", "was not found");
    await sees(editor.statusItem, `${project.slug} waits for you`);
    await sees(editor.notices, /^(?!.*was not found)/s);
  } finally {
    fs.renameSync(`${folder}.away`, folder);
    fs.rmSync(bin, { recursive: true, force: true });
  }
});

editorTest("a trusted workspace may choose the server", async ({ project, start }) => {
  const editor = await start({ settings: chooseServerIn(project) });
  await eventually(() => assert.ok(fs.existsSync(project.path("wrapper.ran"))));

  project.configure({ "devrites.server.path": "./wrapper" });
  await sees(editor.notices, /"\.\/wrapper" was not found.*Correct or clear the setting/);
  await editor.follow("Open Setting", "was not found");
  await sees(editor.page.locator(".settings-editor .search-container"), "devrites.server.path");
  await editor.page.keyboard.press("Escape");
});

editorTest("a server that hangs is shown until it answers again, or is restarted", async (session) => {
  const { editor, serverId, signal } = await startWrapped(session);
  const seesHang = async () => {
    await sees(editor.statusItem, "server not answering");
    await sees(editor.notices, "The DevRites server does not answer");
  };
  const seesRecovery = async () => {
    await sees(editor.statusItem, "waits for you");
    await sees(editor.notices, /^(?!.*does not answer)/s);
  };

  const id = await signal("SIGSTOP");
  try {
    await editor.statusItem.click();
    await seesHang();
  } finally {
    process.kill(id, "SIGCONT");
  }
  await sees(editor.promptTitle, BLOCKING.text);
  await editor.escape();
  await seesRecovery();

  // This time the user asks for nothing.
  await signal("SIGSTOP");
  await seesHang();
  await editor.follow("Restart Server", "does not answer");
  await seesRecovery();
  assert.notEqual(await serverId(), id);
  await eventually(() => assert.ok(!fs.existsSync(`/proc/${id}`)));
});

editorTest("no error about a lost server stays once it is back", async (session) => {
  const { project, expectFiles } = session;
  const before = project.files();
  const { editor, serverId, signal } = await startWrapped(session);
  await serverId();
  await editor.statusItem.click();
  await sees(editor.promptTitle, BLOCKING.text);
  // The client starts it again four times.
  for (let crashes = 0; crashes < 5; crashes++) {
    await makeRoomForNotices();
    const id = await signal("SIGKILL");
    await eventually(() => assert.ok(!fs.existsSync(`/proc/${id}`)));
  }
  await sees(editor.statusItem, "no server");
  await makeRoomForNotices();
  await editor.answer(BLOCKING.text, "By lot");
  await sees(editor.notices, /Not recorded.*"By lot"/);
  await makeRoomForNotices();
  await editor.command("DevRites: Refresh");

  await editor.follow("Restart Server", "server is not running");
  await sees(editor.statusItem, "waits for you");
  await sees(editor.notices, /^(?!.*(not running|crashed|Restart Server))/s);
  await editor.press("Try Again", "Not recorded");
  await editor.recordDraft("By lot");
  await expectFiles(closed(before, BLOCKING, "answered", "By lot"));
});

// Each of these two needs flags that the shared code-server lacks, so they get one between them.
ownWindowTest("an untrusted workspace may not choose the server, and its files are highlighted", async (session) => {
  const { project, start } = session;
  project.configure(chooseServerIn(project));
  project.write(".devrites/AFK", "# limits\nmax_slices: 3\n");
  project.write(`${WORKSPACE}/answers.batch`, `# today\n--drop ${BLOCKING.id}: moot\n`);
  const editor = await start({ server: { trusted: false, allBuiltIns: true } });
  await sees(editor.page.locator(".statusbar"), "Restricted Mode");
  await editor.showOutput();
  await sees(editor.panel, BUNDLED);
  assert.ok(!fs.existsSync(project.path("wrapper.ran")));

  await seesLanguages(editor, project);
});

/** AFK and batch files are highlighted, and Markdown stays Markdown. */
async function seesLanguages(editor, project) {
  const language = editor.page.locator('[id="status.editor.mode"]');
  const coloursOf = async (words) => {
    const spans = words.map((word) => editor.text.locator("span > span", { hasText: word }).getAttribute("class"));
    return new Set(await Promise.all(spans));
  };

  for (const [file, name, words] of [
    [".devrites/AFK", "DevRites AFK", ["limits", "max_slices", "3"]],
    [`${WORKSPACE}/answers.batch`, "DevRites Batch", ["today", "--drop", BLOCKING.id, "moot"]],
  ]) {
    await editor.open(project.path(file));
    await sees(language, name);
    await eventually(async () => assert.equal((await coloursOf(words)).size, words.length));
  }

  await editor.open(project.path(STATE));
  await sees(language, "Markdown");
  await editor.command("Markdown: Open Locked Preview to the Side");
  await sees(editor.activeTab, "[Preview] state.md");
}
