import assert from "node:assert/strict";
import { eventually, sees } from "./support/editor.mjs";
import { BLOCKING, closed, NEW, QUESTIONS, STATE } from "./support/project.mjs";
import { autoSaveTests, editorTest } from "./support/session.mjs";

autoSaveTests({
  "an answer that a saved undo loses is restored by one click": async (session) => {
    const { project, editor, autoSave, expectFiles } = session;
    const before = project.files();
    const answered = closed(before, BLOCKING, "answered", "By lot");
    await editor.open(project.path(QUESTIONS), 12);
    await editor.statusItem.click();
    await editor.answer(BLOCKING.text, "By lot");
    await sees(editor.text, "answer: By lot");
    await editor.undo();
    if (!autoSave) {
      await editor.page.keyboard.press("Control+S");
    }
    await expectFiles({ ...answered, questions: before.questions });

    await sees(editor.lastingNotice, `has lost your answer: "By lot" (${BLOCKING.text})`);
    await session.screenshot("a lost answer");
    await editor.follow("Record it again", "By lot");
    await eventually(() => assert.equal(project.read(QUESTIONS), answered.questions));
    assert.match(project.read(STATE), /\| status \| running/);
    await sees(editor.text, "answer: By lot");
    await editor.lastingNotice.waitFor({ state: "hidden" });
  },
});

editorTest("a lost answer is offered wherever one answers", async ({ project, start, expectFiles, screenshot }) => {
  const stale = project.files();
  const answered = closed(stale, BLOCKING, "answered", "By lot");
  project.resolve(BLOCKING.id, "By lot");
  const editor = await start();
  const seesNoLoss = async () => {
    await sees(editor.statusItem, `${project.slug}: build`);
    await editor.lastingNotice.waitFor({ state: "hidden" });
  };
  const lose = async () => {
    await seesNoLoss();
    project.restore(stale);
    // The pause is back too, but is no news of its own.
    await sees(editor.lastingNotice, `${project.slug} has lost your answer: "By lot"`);
    await sees(editor.statusItem, "has lost your answer");
  };

  await lose();
  await editor.command("DevRites: Drop Question");
  await editor.choose(BLOCKING.text);
  await sees(editor.choiceLabels, /^Record it again: By lot\nDrop the question$/);
  await sees(editor.markedChoice, "Drop the question");
  await editor.escape();
  await editor.statusItem.click();
  await sees(editor.choiceLabels, /^Record it again: By lot\nWhoever asks first\n/);
  await screenshot("a prompt with a lost answer");
  await editor.input.press("Enter");
  await expectFiles(answered);

  await lose();
  await editor.open(project.path(QUESTIONS), 12);
  await editor.quickFix("Record it again");
  await expectFiles(answered);

  await seesNoLoss();
  project.replace(QUESTIONS, "answer: By lot", "answer: Theirs");
  await sees(editor.lastingNotice, 'has lost your answer: "By lot"');
  await sees(editor.statusItem, `${project.slug} has lost your answer`);
  await editor.showView();
  await sees(editor.row(project.slug), "stuck");
  await editor.clickRow("Record it again: By lot");
  await eventually(() => assert.match(project.read(QUESTIONS), new RegExp(`Theirs.*## ${NEW.id}.*By lot`, "s")));
});
