import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { sees, textsOf } from "./support/editor.mjs";
import { BLOCKING, closed, NEW, QUESTIONS, WORKSPACE } from "./support/project.mjs";
import { editorTest, ownWindowTest } from "./support/session.mjs";

editorTest("a pause is noticed and answered from a source file", async ({ project, start, expectFiles }) => {
  const before = project.files();
  const pause = project.unpause();
  const editor = await start({ status: `${project.slug}: build` });
  await editor.open(project.path("src/main.py"));
  assert.equal(await editor.badge.count(), 0);

  pause();
  await sees(editor.notices, `${project.slug} waits for you: ${BLOCKING.text}`);
  await sees(editor.statusItem, `${project.slug} waits for you`);
  await sees(editor.badge, "2");
  assert.equal(await editor.notices.count(), 1);

  await editor.follow("Answer", BLOCKING.text);
  await editor.answer(BLOCKING.text, "By lot");
  await expectFiles(closed(before, BLOCKING, "answered", "By lot"));
  await sees(editor.statusItem, `${project.slug}: build 1/2 · just now · 1 question`);
  await sees(editor.badge, "1");
  assert.deepEqual(await textsOf(editor.page.locator(".tab .label-name")), ["main.py"]);
});

editorTest("a blocking question with no pause counts once", async ({ project, start }) => {
  project.unpause();
  const editor = await start({ status: `${project.slug}: build` });
  project.ask(NEW);
  await sees(editor.statusItem, `${project.slug} is stuck`);
  await sees(editor.badge, /^1$/);
  await editor.showView();
  await sees(editor.rows, /Anything else\?blocking.*\n.*has not paused for it/);
});

editorTest("with unsaved text the status follows the disk, and says so", async ({ project, start }) => {
  const pause = project.unpause();
  const editor = await start({ status: `${project.slug}: build` });
  await editor.open(project.path(QUESTIONS), 1, 12);
  await editor.edit(" of mine");
  await editor.showView();
  await sees(editor.row("Gate: pass"), "unsaved: questions.md");

  pause();
  await sees(editor.notices, `${project.slug} waits for you: ${BLOCKING.text}`);
  await sees(editor.badge, "2");
  await sees(editor.rows, BLOCKING.text);
  await sees(editor.row("Gate: blocked"), "unsaved: questions.md");
  await editor.seesStatusTooltip("Gate: blocked (unsaved: questions.md)");
});

editorTest("notifications can be turned off", async ({ project, start }) => {
  const pause = project.unpause();
  const editor = await start({ settings: { "devrites.notifications": false } });
  pause();
  await sees(editor.statusItem, "waits for you");
  // A notice of the pause would have come before this one.
  await editor.command("DevRites: Copy Next Command");
  await sees(editor.notices, `${project.slug} needs an answer to ${BLOCKING.id}`);
  assert.equal(await editor.notices.count(), 1);
  await editor.press("Answer", "needs an answer");
  await sees(editor.promptTitle, BLOCKING.text);
});

editorTest("a notice lasts as long as its pause, whenever that began", async ({ project, start }) => {
  const editor = await start();
  await sees(editor.lastingNotice, BLOCKING.text);
  const pause = project.unpause();
  await editor.lastingNotice.waitFor({ state: "hidden" });

  project.configure({ "devrites.server.path": "/nowhere" });
  await sees(editor.statusItem, "no server");
  await editor.command("DevRites: Copy Next Command");
  await sees(editor.notices, "The DevRites server is not running");
  pause();
  project.configure({});
  await sees(editor.lastingNotice, BLOCKING.text);
  await sees(editor.notices, /^(?!.*DevRites server)/s);

  // What was dismissed is left out of the next notice.
  await editor.press("Dismiss", BLOCKING.text);
  await editor.lastingNotice.waitFor({ state: "hidden" });
  await editor.command("DevRites: Restart Server");
  fs.cpSync(project.path(WORKSPACE), project.path(".devrites/work/allotment"), { recursive: true });
  await sees(editor.statusItem, "2 waiting");
  await sees(editor.lastingNotice, "allotment waits for you: ");
});

ownWindowTest("a .devrites folder that is made later is noticed", async ({ project, home, start }) => {
  fs.renameSync(project.path(".devrites"), join(home, "later"));
  const editor = await start({ status: null });
  await editor.command("DevRites: Copy Next Command");
  await sees(editor.notices, "No DevRites workspace is active");
  assert.equal(await editor.statusItem.count(), 0);

  fs.renameSync(join(home, "later"), project.path(".devrites"));
  await sees(editor.notices, `${project.slug} waits for you: ${BLOCKING.text}`);
});

editorTest("a question's text never becomes markup", async ({ project, start, expectFiles }) => {
  const markup = "[go](command:devrites.restart) $(bug) **b** <b>c</b>";
  project.replace(QUESTIONS, BLOCKING.text, markup);
  project.replace(QUESTIONS, "1. Whoever asks first", `1. ${markup}`);
  project.replace(QUESTIONS, "needs no waiting list", markup);
  const before = project.files();
  const pause = project.unpause();
  const editor = await start();
  const seesAsText = async (place) => {
    await sees(place, markup);
    assert.equal(await place.locator('.codicon-bug, b, strong, a:text-is("go")').count(), 0);
  };

  pause();
  await seesAsText(editor.notices);
  const tooltip = editor.page.locator(".workbench-hover");
  await editor.seesStatusTooltip("[go]");
  await seesAsText(tooltip);
  await editor.showView();
  await seesAsText(editor.rows);
  await editor.seesTooltip(editor.row("[go]"), BLOCKING.id);
  await seesAsText(tooltip);

  await editor.command("DevRites: Drop Question");
  await seesAsText(editor.choices);
  await editor.choose("[go]");
  await seesAsText(editor.promptTitle);
  await editor.escape();

  await editor.open(project.path(QUESTIONS), 12);
  await editor.showQuickFixes("Resolve question");
  await seesAsText(editor.quickFixes);
  await editor.quickFix("Resolve question");
  await seesAsText(editor.promptTitle);
  await seesAsText(editor.choices);
  await editor.input.press("Enter");
  await expectFiles(closed(before, BLOCKING, "answered", markup));
});
