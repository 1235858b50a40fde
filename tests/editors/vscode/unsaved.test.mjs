import assert from "node:assert/strict";
import { sees } from "./support/editor.mjs";
import { ADVISORY, BLOCKING, closed, NEW, QUESTIONS, STATE } from "./support/project.mjs";
import { autoSaveTests, editorTest } from "./support/session.mjs";

const COMPARE = "Compare with the disk";
const MINE = "Save my version of those lines";

/** Adds " of mine" to the file's title, without saving. */
async function editTitle(editor, project, file) {
  await editor.open(project.path(file), 1, file === QUESTIONS ? 12 : 8);
  await editor.edit(" of mine");
}

/** A merge needs the text that the edits began from. Once its lenses show, the server has seen the file unedited. */
async function readAndEditTitle(editor, project, file) {
  await editor.open(project.path(file));
  await sees(editor.lenses, file === QUESTIONS ? "Resolve question" : /build/i);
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
  await editor.recordDraft(text);
}

async function answerAdvisory(editor, text) {
  await editor.showView();
  await editor.clickRow(ADVISORY.text);
  await editor.answer(ADVISORY.text, text);
}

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
    await editor.seesAllSaved();
  },
);

editorTest("overlapping edits are compared, and then saved", async ({ project, start, expectFiles, screenshot }) => {
  const editor = await start();
  await readAndEditTitle(editor, project, QUESTIONS);
  project.replace(QUESTIONS, "# Questions", "# Questions of theirs");
  const theirs = project.files();

  await editor.statusItem.click();
  await editor.answer(BLOCKING.text, "By lot");
  await sees(editor.promptTitle, /edits to questions.md overlap/);
  await sees(editor.markedChoice, COMPARE);
  await screenshot("a choice about unsaved edits");
  await editor.input.press("Enter");
  await sees(editor.notices, /edits to questions.md overlap.*"By lot"/);
  await sees(editor.page.locator(".monaco-diff-editor .view-lines"), /Questions of theirs.*Questions of mine/s);
  assert.deepEqual(project.files(), theirs);

  // The agent writes again while the choice is open, so the user is asked again.
  await retry(editor, "By lot");
  await sees(editor.choices, MINE);
  project.replace(QUESTIONS, "of theirs", "of all");
  await editor.choose(MINE);
  await sees(editor.promptTitle, "Questions of all");
  await editor.choose(MINE);
  const mine = { ...theirs, questions: theirs.questions.replace("of theirs", "of mine") };
  await expectFiles(closed(mine, BLOCKING, "answered", "By lot"));
  await editor.seesAllSaved();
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
  await editor.seesAllSaved();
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
  await editor.seesAllSaved();
});

editorTest("Auto Save writes no undo that removes a question or brings back a pause", async (session) => {
  const { project, start, expectFiles } = session;
  const editor = await start({ settings: { "files.autoSave": "afterDelay" } });
  const undoIsTakenBack = async (file, text, loss) => {
    const before = project.files();
    await sees(editor.text, text);
    await editor.undo();
    await sees(editor.notices, new RegExp(`${file}.*${loss}|${loss}.*${file}`));
    await sees(editor.text, text);
    // The save goes on, with the disk's text, and empties the file for a moment.
    await editor.seesAllSaved();
    assert.deepEqual(project.files(), before);
  };

  await editor.open(project.path(QUESTIONS), 34);
  await sees(editor.lenses, "Resolve question");
  project.ask(NEW);
  const answered = closed(project.files(), BLOCKING, "answered", "By lot");
  await undoIsTakenBack("questions.md", NEW.text, `remove the question ${NEW.id}`);

  await editor.open(project.path(STATE), 12);
  await editor.statusItem.click();
  await editor.answer(BLOCKING.text, "By lot");
  await expectFiles(answered);
  await undoIsTakenBack("state.md", "| running |", `bring back the pause on ${BLOCKING.id}`);

  await answerAdvisory(editor, "Just a date");
  await expectFiles(closed(answered, ADVISORY, "answered", "Just a date"));
});

// Here the command comes before Auto Save does.
autoSaveTests(
  {
    "an undone reload does not erase the agent's question": async ({ project, editor, expectFiles }) => {
      await editor.open(project.path(QUESTIONS), 34);
      await sees(editor.lenses, "Resolve question");
      project.ask(NEW);
      const asked = project.files();
      await sees(editor.text, NEW.text);
      await editor.undo();
      await editor.dirtyTabs.waitFor();

      await answerAdvisory(editor, "Just a date");
      await expectFiles(closed(asked, ADVISORY, "answered", "Just a date"));
      await editor.seesAllSaved();
      await editor.page.keyboard.press("Control+End");
      await sees(editor.text, NEW.text);
    },

    "an undone answer is not written back": (session) => answerUndoAndAnswer(session, QUESTIONS, "answer: By lot"),

    "an undone end of a pause is not written back": (session) => answerUndoAndAnswer(session, STATE, "| running |"),

    "an edit that removes a question is written only if the user says so": async ({ project, editor, expectFiles }) => {
      const before = project.files();
      const rest = before.questions.slice(0, before.questions.indexOf(`## ${ADVISORY.id}`));
      await editor.open(project.path(QUESTIONS), rest.split("\n").length);
      await editor.page.keyboard.press("Control+Shift+End");
      await editor.page.keyboard.press("Delete");
      await editor.dirtyTabs.waitFor();

      await editor.statusItem.click();
      await editor.choose("Whoever asks first");
      await sees(editor.promptTitle, `remove the question ${ADVISORY.id}`);
      await editor.escape();
      await sees(editor.notices, "Not recorded");
      assert.deepEqual(project.files(), before);

      await editor.press("Try Again", "Not recorded");
      await editor.choose("Whoever asks first");
      await editor.choose("Discard my edits");
      await expectFiles(closed(before, BLOCKING, "answered", "Whoever asks first"));
    },
  },
  { "files.autoSave": "afterDelay", "files.autoSaveDelay": 3_600_000 },
);

async function answerUndoAndAnswer({ project, editor, expectFiles }, file, written) {
  const answered = closed(project.files(), BLOCKING, "answered", "By lot");
  await editor.open(project.path(file), 12);
  await editor.statusItem.click();
  await editor.answer(BLOCKING.text, "By lot");
  await sees(editor.text, written);
  await editor.undo();
  await editor.dirtyTabs.waitFor();

  await answerAdvisory(editor, "Just a date");
  await expectFiles(closed(answered, ADVISORY, "answered", "Just a date"));
  await sees(editor.text, written);
}

// Auto Save tries as soon as a prompt opens, and fails because the agent has written.
autoSaveTests(
  {
    "restored edits are merged with what the agent wrote": async ({ project, editor, expectFiles }) => {
      await editTitle(editor, project, QUESTIONS);
      project.ask(NEW);
      const theirs = project.files();
      await editor.reloadWindow();
      await sees(editor.text, "# Questions of mine");
      await sees(editor.statusItem, "waits for you");

      await editor.statusItem.click();
      await editor.answer(BLOCKING.text, "By lot");
      await expectFiles(closed(withQuestionsTitle(theirs), BLOCKING, "answered", "By lot"));
    },

    "my version keeps a block that I overlooked": async ({ project, editor, expectFiles }) => {
      await readAndEditTitle(editor, project, QUESTIONS);
      project.replace(QUESTIONS, "# Questions", "# Questions of theirs");
      project.ask(NEW);
      const theirs = project.files();

      await editor.statusItem.click();
      await editor.answer(BLOCKING.text, "By lot");
      await editor.choose(COMPARE);
      await sees(editor.page.locator(".monaco-diff-editor .view-lines"), "Questions of theirs");
      await retry(editor, "By lot");
      await editor.choose(MINE);
      const mine = { ...theirs, questions: theirs.questions.replace("of theirs", "of mine") };
      await expectFiles(closed(mine, BLOCKING, "answered", "By lot"));
    },
  },
  { "files.autoSave": "onFocusChange" },
);

editorTest("a restored state.md keeps the agent's log line", async ({ project, start, expectFiles }) => {
  const editor = await start();
  await editTitle(editor, project, STATE);
  project.replace(STATE, "## Log\n", "## Log\n- from the agent\n");
  const theirs = project.files();
  await editor.reloadWindow();
  await sees(editor.text, "# State of mine");
  await sees(editor.statusItem, "waits for you");

  await editor.statusItem.click();
  await editor.answer(BLOCKING.text, "By lot");
  await expectFiles(closed({ ...theirs, state: withTitle(theirs.state) }, BLOCKING, "answered", "By lot"));
  await editor.seesAllSaved();
});
