import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { eventually, sees } from "./support/editor.mjs";
import { ADVISORY, BLOCKING, closed, QUESTIONS, STATE, WORKSPACE } from "./support/project.mjs";
import { editorTest } from "./support/session.mjs";

editorTest("a reworded question is refused, and then shown anew", async ({ project, start, expectFiles }) => {
  const editor = await start();
  await editor.statusItem.click();
  await sees(editor.promptTitle, BLOCKING.text);
  project.replace(QUESTIONS, "Who gets a packet", "Who loses a packet");
  const reworded = project.files();

  await editor.answer(BLOCKING.text, "By lot");
  await sees(editor.notices, /Not recorded.*"By lot"/);
  assert.deepEqual(project.files(), reworded);

  await editor.press("Try Again", "Not recorded");
  await sees(editor.promptTitle, "Who loses a packet");
  await editor.recordDraft("By lot");
  await expectFiles(closed(reworded, BLOCKING, "answered", "By lot"));
});

editorTest("drift is refused, and the answer outlives the window", async ({ project, start, expectFiles }) => {
  const sound = project.files();
  project.replace(STATE, `question_id | ${BLOCKING.id}`, "question_id | q-2026-03-05-009");
  const drifted = project.files();
  const editor = await start({ status: "stuck" });
  const pickQuestion = async () => {
    await editor.command("DevRites: Resolve Question");
    await editor.choose(ADVISORY.text);
  };

  await pickQuestion();
  await editor.answer(ADVISORY.text, "Only to the committee");
  await sees(editor.notices, /drifted apart.*\/rite-plan repair.*"Only to the committee"/);
  assert.deepEqual(project.files(), drifted);

  project.write(STATE, sound.state);
  await Promise.all([editor.page.waitForEvent("load"), editor.command("Developer: Reload Window")]);
  await sees(editor.statusItem, "waits for you");
  await pickQuestion();
  await editor.recordDraft("Only to the committee");
  await expectFiles(closed(sound, ADVISORY, "answered", "Only to the committee"));

  await editor.press("Answer", `${BLOCKING.id} still holds the pause`);
  await sees(editor.promptTitle, BLOCKING.text);
});

editorTest("a question that is closed meanwhile keeps its answer", async ({ project, start }) => {
  const theirs = closed(project.files(), BLOCKING, "answered", "Theirs");
  const editor = await start();
  await editor.statusItem.click();
  await sees(editor.promptTitle, BLOCKING.text);
  project.write(QUESTIONS, theirs.questions);
  project.write(STATE, theirs.state);

  await editor.answer(BLOCKING.text, "Mine");
  await sees(editor.notices, /Not recorded in case-\d+.*already answered/);
  await sees(
    editor.notices.filter({ hasText: "Not recorded" }).locator(".monaco-button"),
    /^Change Answer\nCopy Text$/,
  );
  await editor.press("Copy Text", "Not recorded");
  await eventually(async () => assert.equal(await editor.clipboard(), "Mine"));
  assert.deepEqual(project.files(), theirs);

  await editor.command("DevRites: Change Answer");
  await editor.choose("Theirs");
  await editor.continueDraft("Mine");
});

editorTest("a held lock is refused, and the reason is kept", async ({ project, start, expectFiles }) => {
  const before = project.files();
  const editor = await start();
  await editor.showView();
  await editor.openPromptByMenu("Drop Question", BLOCKING.text);

  const holder = spawn("flock", [project.path(`${WORKSPACE}/.lock`), "cat"]);
  try {
    holder.stdin.write("held\n");
    await once(holder.stdout, "data");
    await editor.answer(BLOCKING.text, "Moot");
    await sees(editor.notices, /Not recorded.*lock.*"Moot"/);
    assert.deepEqual(project.files(), before);
  } finally {
    holder.stdin.end();
  }

  await editor.press("Try Again", "Not recorded");
  await editor.recordDraft("Moot");
  await expectFiles(closed(before, BLOCKING, "dropped", "Moot"));
});
