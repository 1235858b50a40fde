import assert from "node:assert/strict";
import { eventually, sees } from "./support/editor.mjs";
import { ADVISORY, BLOCKING, closed, NEW, QUESTIONS } from "./support/project.mjs";
import { autoSaveTests, editorTest } from "./support/session.mjs";

const HELP = /lapses\?.*Whoever asks first \(Recommended\) — logic/s;

editorTest(
  "a half-typed answer outlives Quick Open, its tab and the window",
  async ({ project, start, expectFiles }) => {
    const before = project.files();
    const editor = await start();
    await editor.statusItem.click();
    await sees(editor.promptTitle, BLOCKING.text);
    await editor.input.fill("Whoever digs");
    await editor.page.keyboard.press("Control+P");
    await sees(editor.choices.or(editor.prompt), /^(?!.*Write several lines)/s);
    await editor.escape();

    await editor.statusItem.click();
    await editor.continueDraft("Whoever digs");
    await editor.prompt.getByRole("button", { name: "Write several lines" }).click();
    await editor.seesAnswerBuffer();
    await editor.edit(" it,\nor else");
    await editor.page.keyboard.press("Control+S");
    await editor.dirtyTabs.waitFor({ state: "hidden" });
    await editor.edit(" anyone");
    await editor.reloadWindow();
    await sees(editor.text, "or else anyone");
    await sees(editor.statusItem, "waits for you");
    await eventually(async () => assert.match(await editor.answerHelp(), HELP));
    assert.deepEqual(project.files(), before);

    // A save that the user did not ask for makes no answer.
    project.configure({ "files.autoSave": "afterDelay" });
    await editor.dirtyTabs.waitFor({ state: "hidden" });
    await editor.closeTab();
    await sees(editor.notices, /Nothing was recorded.*kept/);
    assert.deepEqual(project.files(), before);

    await editor.statusItem.click();
    await editor.choose("Continue my draft: Whoever digs it, ⏎ or else anyone");
    await editor.seesAnswerBuffer();
    await editor.page.keyboard.insertText(".");
    await sees(editor.text, "anyone.");
    // VS Code replaces its lenses a while after an edit, and drops a click in that moment.
    const lens = editor.lenses.getByText("Record this answer");
    await eventually(async () => {
      if (await lens.isVisible()) {
        await lens.click({ timeout: 5000 });
      }
      await editor.activeTab.waitFor({ state: "hidden", timeout: 5000 });
    });
    await expectFiles(closed(before, BLOCKING, "answered", "Whoever digs it,\nor else anyone."));
  },
);

editorTest("an answer is changed in one step", async ({ project, start, expectFiles }) => {
  const answered = closed(project.files(), BLOCKING, "answered", "memb");
  const editor = await start();
  const line = (text) => project.read(QUESTIONS).split("\n").indexOf(text) + 1;
  await editor.statusItem.click();
  await editor.writeSeveralLines();
  await editor.page.getByRole("button", { name: /^Record This Answer/ }).click();
  await sees(editor.notices, "Nothing was recorded");

  await editor.statusItem.click();
  await sees(editor.promptTitle, BLOCKING.text);
  await editor.input.fill("memb");
  await sees(editor.choiceLabels, /^The member who was last refused\nRecord what I typed\nWrite/);
  await editor.input.press("Enter");
  await editor.choose("membWhat I typed");
  await expectFiles(answered);

  await editor.press("Change Answer", "is answered");
  await editor.choose("Whoever asks first");
  await eventually(() => assert.match(project.read(QUESTIONS), /^answer: Whoever asks first$/m));
  assert.ok(project.read(QUESTIONS).startsWith(answered.questions));
  assert.match(project.read(QUESTIONS), new RegExp(`## ${NEW.id}\n.*supersedes: ${BLOCKING.id}`, "s"));

  await editor.open(project.path(QUESTIONS), line(`## ${BLOCKING.id}`), 8);
  await editor.command("Show or Focus Hover");
  await sees(editor.page.locator(".editor-instance .monaco-hover"), new RegExp(`superseded by.*${NEW.id}`, "is"));

  await editor.open(project.path(QUESTIONS), line(`## ${NEW.id}`));
  await editor.quickFix("Change answer");
  await editor.answer(BLOCKING.text, "By lot");
  await eventually(() => assert.match(project.read(QUESTIONS), /## q-2026-03-05-004\n.*answer: By lot\n/s));
  await sees(editor.page.locator(".quick-input-widget:visible"), /^$/);
});

autoSaveTests({
  "a save half-way and a closed tab leave a draft": async ({ project, editor, expectFiles }) => {
    const before = project.files();
    await editor.statusItem.click();
    await editor.choose("Write several lines");
    await editor.page.locator(".editor-instance .monaco-editor.focused").waitFor();
    await editor.page.keyboard.insertText("By lot,");
    await editor.page.keyboard.press("Control+S");
    await editor.seesAllSaved();
    await editor.page.keyboard.insertText("\nbut never twice");
    await editor.closeTab();
    await sees(editor.notices, /Nothing was recorded.*kept as a draft/);
    assert.deepEqual(project.files(), before);

    // Nor does it record to save by hand and then close.
    await editor.statusItem.click();
    await editor.choose("Continue my draft: By lot, ⏎ but never twice");
    await editor.seesAnswerBuffer();
    await editor.page.keyboard.insertText(".");
    await editor.page.keyboard.press("Control+S");
    await editor.seesAllSaved();
    await editor.closeTab();
    await editor.statusItem.click();
    await editor.choose("but never twice.");
    await editor.seesAnswerBuffer();
    assert.deepEqual(project.files(), before);
    await editor.page.keyboard.press("Control+Enter");
    await expectFiles(closed(before, BLOCKING, "answered", "By lot,\nbut never twice."));
  },

  "the whole file is the answer, and none of the help": async ({ project, editor, expectFiles, screenshot }) => {
    const before = project.files();
    await editor.statusItem.click();
    await editor.choose("Write several lines");
    await editor.page.locator(".editor-instance .monaco-editor.focused").waitFor();
    const last = "# ------------------------ >8 ------------------------\nAt the very end.";
    await editor.page.keyboard.insertText("By lot.\n");
    await editor.page.keyboard.press("Control+End");
    await editor.page.keyboard.insertText(last);
    await sees(editor.activeTab, `Who gets a packet when its hold lapses (${project.slug}, ${BLOCKING.id})`);
    await sees(editor.lenses, "Record this answer (Ctrl+Enter)");
    await eventually(async () => assert.match(await editor.answerHelp(), HELP));
    await screenshot("an answer of several lines");
    await editor.page.keyboard.press("Control+Enter");
    await expectFiles(closed(before, BLOCKING, "answered", `By lot.\n${last}`));
  },

  "two answers are written at once": async ({ project, editor, expectFiles }) => {
    const before = project.files();
    for (const { id, text } of [BLOCKING, ADVISORY]) {
      await editor.command("DevRites: Resolve Question");
      await editor.choose(text);
      await editor.choose("Write several lines");
      await sees(editor.activeTab, id);
      await editor.seesAnswerBuffer();
      await editor.page.keyboard.insertText(`For\n${id}`);
    }
    // The draft's row leads to the tab that is open.
    await editor.statusItem.click();
    await editor.choose("Continue my draft");
    await sees(editor.activeTab, BLOCKING.id);
    assert.equal(await editor.page.locator(".tab").count(), 2);
    await editor.command("DevRites: Record This Answer");
    const first = closed(before, BLOCKING, "answered", `For\n${BLOCKING.id}`);
    await expectFiles(first);
    await editor.command("DevRites: Record This Answer");
    await expectFiles(closed(first, ADVISORY, "answered", `For\n${ADVISORY.id}`));
  },

  "an answer that is recorded unchanged adds nothing": async ({ project, editor, expectFiles }) => {
    const answered = closed(project.files(), BLOCKING, "answered", "By lot,\n\nyearly");
    project.restore(answered);
    await editor.command("DevRites: Change Answer");
    await editor.choose(BLOCKING.text);
    await editor.writeSeveralLines();
    await sees(editor.text, "yearly");
    await editor.page.keyboard.press("Control+Enter");
    await sees(editor.notices, new RegExp(`Nothing was recorded.*${BLOCKING.id} already has this answer`));
    await expectFiles(answered);
  },
});
