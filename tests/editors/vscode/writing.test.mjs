import assert from "node:assert/strict";
import { eventually, sees } from "./support/editor.mjs";
import { BLOCKING, closed, NEW, QUESTIONS } from "./support/project.mjs";
import { editorTest } from "./support/session.mjs";

editorTest(
  "a half-typed answer outlives Quick Open, its tab and the window",
  async ({ project, start, expectFiles }) => {
    const before = project.files();
    const editor = await start();
    await editor.statusItem.click();
    await sees(editor.promptTitle, BLOCKING.text);
    await editor.input.fill("Whoever");
    await editor.page.keyboard.press("Control+P");
    await sees(editor.choices.or(editor.prompt), /^(?!.*Write several lines)/s);
    await editor.escape();

    await editor.statusItem.click();
    await editor.seesTyped("Whoever");
    // It is a part of an option too, but Enter must take it as it stands.
    await sees(editor.markedChoice, "Record what I typed");
    await editor.writeSeveralLines();
    await sees(editor.text, /lapses\?.*Whoever asks first \(Recommended\) — logic/s);
    await editor.edit(" waters it,\nor else");
    await editor.page.keyboard.press("Control+S");
    await editor.dirtyTabs.waitFor({ state: "hidden" });
    await editor.edit(" anyone");
    await editor.reloadWindow();
    await sees(editor.text, "or else anyone");
    await sees(editor.statusItem, "waits for you");
    assert.deepEqual(project.files(), before);

    // A save that the user did not ask for makes no answer.
    project.configure({ "files.autoSave": "afterDelay" });
    await editor.dirtyTabs.waitFor({ state: "hidden" });
    await editor.closeTab();
    await sees(editor.notices, /Nothing was recorded.*kept/);
    assert.deepEqual(project.files(), before);

    await editor.statusItem.click();
    await editor.seesAnswerBuffer();
    await editor.page.keyboard.insertText(".");
    await editor.page.keyboard.press("Control+S");
    await sees(editor.text, "anyone.");
    await editor.dirtyTabs.waitFor({ state: "hidden" });
    await editor.closeTab();
    await expectFiles(closed(before, BLOCKING, "answered", "Whoever waters it,\nor else anyone."));
  },
);

editorTest("an answer is changed in one step, or superseded by hand", async ({ project, start, expectFiles }) => {
  const answered = closed(project.files(), BLOCKING, "answered", "memb");
  const editor = await start();
  const line = (text) => project.read(QUESTIONS).split("\n").indexOf(text) + 1;
  await editor.statusItem.click();
  await editor.writeSeveralLines();
  await editor.page.getByRole("button", { name: "Record This Answer" }).click();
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

  // The draft of a long file's first question lies off the screen, and is brought into view.
  await editor.open(project.path(QUESTIONS), 3);
  await editor.quickFix("Supersede question");
  await sees(editor.text, "supersedes: q-2026-03-02-001");
  await editor.page.keyboard.insertText("Ten days");
  await sees(editor.text, /answer: ?Ten days/);
});
