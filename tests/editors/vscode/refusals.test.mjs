import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { eventually, sees } from "./support/editor.mjs";
import { ADVISORY, BLOCKING, closed, QUESTIONS, STATE, WORKSPACE } from "./support/project.mjs";
import { editorTest } from "./support/session.mjs";

async function editQuestions(editor, project) {
  await editor.open(project.path(QUESTIONS), 1, 12);
  // Extensions run behind the window. A heading among the breadcrumbs shows that they have seen the file as it is now.
  await sees(editor.page.locator(".breadcrumbs-control"), "Questions");
  await editor.edit(" of mine");
}

editorTest("an edited buffer that is behind the disk is never saved", async ({ project, start, expectFiles }) => {
  const editor = await start();
  await editQuestions(editor, project);
  // The size stays the same, so VS Code alone may see no conflict.
  project.replace(QUESTIONS, "Seven days", "Eight days");
  const moved = project.files();

  await editor.statusItem.click();
  await editor.answer(BLOCKING.text, "By lot");
  await sees(editor.notices, /questions.md has unsaved edits and has changed on disk.*"By lot"/);
  assert.deepEqual(project.files(), moved);
  await sees(editor.text, "# Questions of mine");
  assert.equal(await editor.dirtyTabs.count(), 1);

  await editor.command("File: Revert File");
  await sees(editor.text, "Eight days");
  await editor.press("Try Again", "Not recorded");
  await sees(editor.choices, "By lot");
  await editor.input.press("Enter");
  await expectFiles(closed(moved, BLOCKING, "answered", "By lot"));
});

editorTest("a pause is noticed though an edited buffer lacks its question", async ({ project, start, expectFiles }) => {
  const paused = project.files();
  const pause = project.unpause();
  const editor = await start();
  await editQuestions(editor, project);

  pause();
  await editor.press("Answer", "seed-swap waits for you");
  await sees(editor.notices, "questions.md has unsaved edits and has changed on disk");
  await expectFiles(paused);
  await sees(editor.text, "# Questions of mine");
});

editorTest("drift is refused, and the answer outlives the window", async ({ project, start, expectFiles }) => {
  const sound = project.files();
  project.replace(STATE, `question_id | ${BLOCKING.id}`, "question_id | q-2026-03-05-009");
  const drifted = project.files();
  const editor = await start();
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
  await sees(editor.choices, "Only to the committee");
  await editor.input.press("Enter");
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
  await sees(editor.notices, "already answered");
  await editor.press("Copy Text", "Not recorded");
  await eventually(async () => assert.equal(await editor.clipboard(), "Mine"));
  assert.deepEqual(project.files(), theirs);
});

editorTest("a held lock is refused, and the reason is kept", async ({ project, start, expectFiles }) => {
  const before = project.files();
  const editor = await start();
  await editor.showView();
  await editor.pressInRow("Drop Question", BLOCKING.text);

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
  await editor.input.press("Enter");
  await expectFiles(closed(before, BLOCKING, "dropped", "Moot"));
});
