import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { sees } from "./support/editor.mjs";
import { BLOCKING, closed, QUESTIONS, WORKSPACE } from "./support/project.mjs";
import { autoSaveTests, ownWindowTest } from "./support/session.mjs";

const OPTIONS = "Whoever asks first\nThe member who was last refused\nRecord what I typed";

async function typeAndEscape(editor, text) {
  await editor.statusItem.click();
  await sees(editor.promptTitle, BLOCKING.text);
  await editor.input.fill(text);
  await editor.escape();
}

/** Opens the prompt, which must have an empty box, the options, and just these drafts. */
async function seesDrafts(editor, ...drafts) {
  await editor.statusItem.click();
  const rows = [OPTIONS, ...drafts.map((draft) => `Continue my draft: ${draft}`), "Write several lines…"];
  await sees(editor.choiceLabels, rows.join("\n"));
  await editor.seesTyped("");
}

autoSaveTests({
  "an option that is withdrawn meanwhile is refused": async ({ project, editor, expectFiles }) => {
    await editor.statusItem.click();
    await sees(editor.markedChoice, "Whoever asks first");
    project.write(QUESTIONS, project.read(QUESTIONS).replaceAll("Whoever asks first", "Nobody"));
    const replaced = project.files();
    await editor.input.press("Enter");
    await sees(editor.notices, /Not recorded.*option/);
    assert.deepEqual(project.files(), replaced);

    await editor.press("Try Again", "Not recorded");
    await editor.choose("Nobody");
    await expectFiles(closed(replaced, BLOCKING, "answered", "Nobody"));
  },

  "a filter is no draft": async ({ project, editor, expectFiles }) => {
    const before = project.files();
    await typeAndEscape(editor, "the memb");
    await seesDrafts(editor);
    await editor.input.press("Enter");
    await expectFiles(closed(before, BLOCKING, "answered", "Whoever asks first"));
  },

  "another question with the same id gets no draft": async ({ project, editor }) => {
    await typeAndEscape(editor, "By lot");
    project.replace(QUESTIONS, BLOCKING.text, "Who waters the seedlings?");
    await seesDrafts(editor);
    await sees(editor.promptTitle, "Who waters");
    await editor.escape();

    project.replace(QUESTIONS, "Who waters the seedlings?", BLOCKING.text);
    await seesDrafts(editor, "By lot");
    await editor.escape();
  },

  "no draft replaces another, or hides the options": async ({ project, editor, expectFiles, screenshot }) => {
    const before = project.files();
    await editor.statusItem.click();
    await editor.choose("Write several lines");
    await editor.page.locator(".editor-instance .monaco-editor.focused").waitFor();
    await editor.page.keyboard.insertText("By lot,\nyearly");
    await editor.closeTab();
    await typeAndEscape(editor, "By age");
    await seesDrafts(editor, "By age", "By lot, ⏎ yearly");
    await screenshot("a prompt with drafts");

    // The next key adds to the draft.
    await editor.continueDraft("By age");
    await editor.page.keyboard.insertText(" or height");
    await editor.escape();
    await seesDrafts(editor, "By age or height", "By lot, ⏎ yearly");
    await editor.choose("The member who was last refused");
    await expectFiles(closed(before, BLOCKING, "answered", "The member who was last refused"));
  },

  "lines that are typed into the file stay lines": async ({ project, editor, expectFiles }) => {
    const before = project.files();
    project.replace(QUESTIONS, "answer:\n", "answer: |\n    By lot,\n    yearly\n");
    await seesDrafts(editor, "By lot, ⏎ yearly");
    await editor.choose("Continue my draft");
    await editor.seesAnswerBuffer();
    await editor.page.keyboard.insertText(".");
    await editor.page.keyboard.press("Control+Enter");
    await expectFiles(closed(before, BLOCKING, "answered", "By lot,\nyearly."));
  },
});

const OLD_ANSWER_FILE = `Above the line.

# ------------------------ >8 ------------------------
seed-swap: ${BLOCKING.text}

- Whoever asks first (Recommended) — logic: needs no waiting list
- The member who was last refused — business: fairer, but refusals must be stored
- Below it.

Write your answer above the line with the scissors. Nothing below it is recorded.
To record it, save and close this file, or press the check mark. An empty answer records nothing.
`;

ownWindowTest("the texts that version 0.2 stored are offered", async ({ project, home, start, expectFiles }) => {
  const before = project.files();
  const folder = project.path(WORKSPACE);
  const file = join(home, "answer-old/ANSWER_EDITMSG");
  fs.mkdirSync(join(file, ".."));
  fs.writeFileSync(file, OLD_ANSWER_FILE);
  const command = "devrites.resolveQuestion";
  const target = { uri: pathToFileURL(folder).href, id: BLOCKING.id, question: BLOCKING.text, typed: "" };
  const editor = await start({
    stored: {
      [`draft ${command} ${folder} ${BLOCKING.id}`]: { text: "By age", typed: "" },
      "answer buffers": { [file]: { command, target } },
    },
  });
  await editor.open(file, 1, 16);
  await editor.edit(" Unsaved.");

  await seesDrafts(editor, "Above the line. Unsaved. ⏎ - Below it.", "By age");
  await editor.choose("Above the line");
  await editor.seesAnswerBuffer();
  await editor.page.keyboard.press("Control+Enter");
  await expectFiles(closed(before, BLOCKING, "answered", "Above the line. Unsaved.\n\n\n- Below it."));
});
