import assert from "node:assert/strict";
import { eventually, sees, textsOf } from "./support/editor.mjs";
import { ADVISORY, BLOCKING, closed, NEW, QUESTIONS, STATE } from "./support/project.mjs";
import { editorTest } from "./support/session.mjs";

const MINE = "My version is the merge";

/** Adds " of mine" to the file's title, without saving. */
async function editTitle(editor, project, file) {
  await editor.open(project.path(file), 1, file === QUESTIONS ? 12 : 8);
  await editor.edit(" of mine");
}

/** A merge needs the text that the edits began from. Once its lenses show, the server has seen the file unedited. */
async function readAndEditTitle(editor, project, file) {
  await editor.open(project.path(file));
  await sees(editor.page.locator(".codelens-decoration:visible"), file === QUESTIONS ? "Resolve question" : /build/i);
  await editTitle(editor, project, file);
}

function withTitle(text) {
  return text.replace(/# \w+/, "$& of mine");
}

function withQuestionsTitle(files) {
  return { ...files, questions: withTitle(files.questions) };
}

async function retry(editor, text) {
  await editor.press("Try Again", "Not recorded");
  await editor.seesTyped(text);
  await editor.input.press("Enter");
}

function seesAllSaved(editor) {
  return eventually(async () => assert.deepEqual(await textsOf(editor.dirtyTabs), []));
}

editorTest("an undone answer is not saved unasked", async ({ project, start, expectFiles }) => {
  const answered = closed(project.files(), BLOCKING, "answered", "By lot");
  const editor = await start();
  await editor.open(project.path(QUESTIONS), 12);
  await editor.statusItem.click();
  await editor.answer(BLOCKING.text, "By lot");
  await sees(editor.text, "answer: By lot");
  await editor.text.click();
  await editor.page.keyboard.press("Control+Z");
  await editor.dirtyTabs.waitFor();

  await editor.showView();
  await editor.pressInRow("Resolve Question", ADVISORY.text);
  await editor.answer(ADVISORY.text, "Just a date");
  await sees(editor.choiceLabels, /^Do not save questions.md\nReload it from disk.*\nSave it anyway$/);
  await sees(editor.promptTitle, BLOCKING.id);
  await editor.input.press("Enter");
  await sees(editor.notices, /questions.md is not saved.*"Just a date"/);
  assert.deepEqual(project.files(), answered);

  await retry(editor, "Just a date");
  await editor.choose("Reload it from disk");
  await expectFiles(closed(answered, ADVISORY, "answered", "Just a date"));
  await sees(editor.text, "answer: By lot");
  await seesAllSaved(editor);
});

editorTest("edits to both files are merged with the agent's", async ({ project, start, expectFiles }) => {
  project.write(QUESTIONS, `\ufeff${project.read(QUESTIONS).replaceAll("\n", "\r\n")}`);
  const editor = await start();
  await readAndEditTitle(editor, project, STATE);
  await readAndEditTitle(editor, project, QUESTIONS);
  await editor.open(project.path("src/main.py"));
  await editor.edit("# unsaved ");
  // Its lines end in LF, so the file's endings are now mixed.
  project.ask(NEW);
  // The size stays the same, so VS Code alone may see no conflict.
  project.replace(STATE, "SLICE-001 built", "SLICE-001 BUILT");
  const { questions, state } = project.files();

  await editor.statusItem.click();
  await editor.answer(BLOCKING.text, "By lot");
  const merged = { questions: withTitle(questions), state: withTitle(state) };
  await expectFiles(closed(merged, BLOCKING, "answered", "By lot"));
  await sees(editor.activeTab, "main.py");
  await sees(editor.text, "# unsaved");
  await sees(editor.dirtyTabs, /^main\.py$/);
  await editor.open(project.path(QUESTIONS));
  await sees(editor.text, /# Questions of mine.*answer: By lot/s);
});

editorTest(
  "a pause is answered though an edited buffer lacks its question",
  async ({ project, start, expectFiles }) => {
    const editor = await start();
    await readAndEditTitle(editor, project, QUESTIONS);
    project.ask(NEW);
    project.replace(STATE, `question_id | ${BLOCKING.id}`, `question_id | ${NEW.id}`);
    const paused = project.files();

    await editor.follow("Answer", NEW.text);
    await editor.answer(NEW.text, "By lot");
    await expectFiles(closed(withQuestionsTitle(paused), NEW, "answered", "By lot"));
    await seesAllSaved(editor);
  },
);

editorTest("overlapping edits are compared, and saved once called merged", async ({ project, start, expectFiles }) => {
  const editor = await start();
  await readAndEditTitle(editor, project, QUESTIONS);
  project.replace(QUESTIONS, "# Questions", "# Questions of theirs");
  const theirs = project.files();

  await editor.statusItem.click();
  await editor.answer(BLOCKING.text, "By lot");
  await sees(editor.choiceLabels, /^Compare with the disk\nReload it from disk[^\n]*$/);
  await editor.input.press("Enter");
  await sees(editor.notices, /edits to questions.md overlap with changes on disk.*"By lot"/);
  await sees(editor.page.locator(".monaco-diff-editor .view-lines"), /Questions of theirs.*Questions of mine/s);
  assert.deepEqual(project.files(), theirs);

  // The agent writes again while the choice is open, so the user has to look again.
  await retry(editor, "By lot");
  await sees(editor.choices, MINE);
  project.replace(QUESTIONS, "of theirs", "of all");
  await editor.choose(MINE);
  await sees(editor.choiceLabels, /^Compare with the disk\nReload it from disk[^\n]*$/);
  await editor.input.press("Enter");

  await retry(editor, "By lot");
  await editor.choose(MINE);
  const mine = { ...theirs, questions: theirs.questions.replace("of theirs", "of mine") };
  await expectFiles(closed(mine, BLOCKING, "answered", "By lot"));
  await seesAllSaved(editor);
});

editorTest("a buffer that was merged by hand is saved unasked", async ({ project, start, expectFiles }) => {
  const editor = await start();
  await readAndEditTitle(editor, project, QUESTIONS);
  project.replace(QUESTIONS, "# Questions\n", "# Questions\nTheirs.\n");
  const theirs = project.files();
  await editor.edit("\nTheirs.");

  await editor.statusItem.click();
  await editor.answer(BLOCKING.text, "By lot");
  await expectFiles(closed(withQuestionsTitle(theirs), BLOCKING, "answered", "By lot"));
  await seesAllSaved(editor);
});

editorTest("restored edits are not saved over what the agent wrote", async ({ project, start, expectFiles }) => {
  const editor = await start();
  await editTitle(editor, project, STATE);
  project.replace(STATE, "## Log\n", "## Log\n- from the agent\n");
  const theirs = project.files();
  await editor.reloadWindow();
  await sees(editor.text, "# State of mine");
  await sees(editor.statusItem, "waits for you");

  await editor.statusItem.click();
  await editor.answer(BLOCKING.text, "By lot");
  await sees(editor.promptTitle, "state.md");
  assert.deepEqual(project.files(), theirs);
  await editor.choose("Reload it from disk");
  await expectFiles(closed(theirs, BLOCKING, "answered", "By lot"));
});

editorTest("unsaved edits that a window reload restores are saved", async ({ project, start, expectFiles }) => {
  const { questions, state } = project.files();
  const editor = await start();
  await editTitle(editor, project, STATE);
  await editTitle(editor, project, QUESTIONS);
  await editor.reloadWindow();
  await sees(editor.text, "# Questions of mine");
  await sees(editor.statusItem, "waits for you");

  await editor.statusItem.click();
  await editor.answer(BLOCKING.text, "By lot");
  const edited = { questions: withTitle(questions), state: withTitle(state) };
  await expectFiles(closed(edited, BLOCKING, "answered", "By lot"));
  await seesAllSaved(editor);
});
