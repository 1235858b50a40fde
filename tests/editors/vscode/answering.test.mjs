import assert from "node:assert/strict";
import { eventually, sees } from "./support/editor.mjs";
import { ADVISORY, BLOCKING, closed, QUESTIONS, STATE } from "./support/project.mjs";
import { editorTest } from "./support/session.mjs";

editorTest("a quick fix resolves one question and a lens drops another", async ({ project, start, expectFiles }) => {
  const answered = closed(project.files(), BLOCKING, "answered", "Whoever asks, for $1 ✓");
  const editor = await start();
  await editor.open(project.path(QUESTIONS), 12);

  await editor.quickFix("Resolve question");
  await editor.answer(BLOCKING.text, "Whoever asks, for $1 ✓");
  await expectFiles(answered);
  await sees(editor.notices, "Next: /rite-build");
  await editor.press("Copy", "Next:");
  await eventually(async () => assert.equal(await editor.clipboard(), "/rite-build"));
  await sees(editor.text, "answer: Whoever asks, for $1 ✓");

  const lenses = editor.page.locator(".codelens-decoration a", { hasText: "Drop question" });
  await eventually(async () => assert.equal(await lenses.count(), 1));
  await lenses.click();
  await editor.answer(ADVISORY.text, "Out of scope");
  await expectFiles(closed(answered, ADVISORY, "dropped", "Out of scope"));
  await sees(editor.text, "answer: Out of scope");
  assert.equal(await editor.dirtyTabs.count(), 0);
});

editorTest("the recommended option is first, and Escape writes nothing", async ({ project, start, expectFiles }) => {
  project.replace(QUESTIONS, " (Recommended)", "");
  const long = `The member who was last refused${", and was refused before".repeat(8)}`;
  project.replace(QUESTIONS, "The member who was last refused", `${long} (Recommended)`);
  const before = project.files();
  const editor = await start();

  for (const verb of ["Drop", "Resolve"]) {
    await editor.command(`DevRites: ${verb} Question`);
    await editor.choose(BLOCKING.text);
    await sees(editor.promptTitle, BLOCKING.text);
    await editor.input.fill("Never mind");
    await editor.escape();
  }
  await editor.statusItem.click();
  await sees(editor.choiceLabels, /Record what I typed\nContinue my draft: Never mind\nWrite several lines…$/);
  await editor.seesTyped("");
  await sees(editor.choices, /^The member who was last refused.*Recommended.*fairer.*\nWhoever asks first/);
  // However long the option, the word starts a line of its own.
  await sees(editor.markedChoice.locator(".quick-input-list-label-meta"), /^Recommended/);
  assert.deepEqual(project.files(), before);

  await editor.input.press("Enter");
  await expectFiles(closed(before, BLOCKING, "answered", long));
});

editorTest("a quick fix with an option asks nothing", async ({ project, start, expectFiles }) => {
  const before = project.files();
  const editor = await start();
  await editor.open(project.path(STATE), 15);
  await editor.quickFix('Resolve with "Whoever asks first"');
  await expectFiles(closed(before, BLOCKING, "answered", "Whoever asks first"));
  await sees(editor.text, "| status | running |");
});

editorTest(
  "edits are written with the answer, and a typed answer is offered",
  async ({ project, start, expectFiles }) => {
    const { questions, state } = project.files();
    const editor = await start();
    await editor.open(project.path(STATE), 1, 8);
    await editor.edit(" of play");
    await editor.open(project.path(QUESTIONS), 24, 8);
    await editor.edit(" By lot");
    await editor.page.keyboard.press("Escape");

    await editor.statusItem.click();
    await editor.seesTyped("By lot");
    assert.deepEqual(project.files(), { questions, state });
    await editor.answer(BLOCKING.text, "By lot, yearly");
    await expectFiles(
      closed({ questions, state: state.replace("State", "State of play") }, BLOCKING, "answered", "By lot, yearly"),
    );
    await sees(editor.text, "answered_at: 2026-03-05T10:00:00Z");
    await editor.seesAllSaved();
  },
);

editorTest("a BOM and mixed line endings are kept", async ({ project, start, expectFiles }) => {
  project.write(QUESTIONS, `\ufeff${project.read(QUESTIONS).replace(/^(status|gate|answer):.*/gm, "$&\r")}`);
  project.write(STATE, `\ufeff${project.read(STATE).replaceAll("\n", "\r\n").replace("Cursor\r\n", "Cursor\n")}`);
  const before = project.files();
  const editor = await start();
  await editor.open(project.path(STATE));
  await editor.open(project.path(QUESTIONS), 12);

  await editor.quickFix("Resolve question");
  await editor.answer(BLOCKING.text, "By lot");
  await expectFiles(closed(before, BLOCKING, "answered", "By lot"));
  await sees(editor.text, "answer: By lot");
  assert.equal(await editor.dirtyTabs.count(), 0);
});

editorTest("an editor reloads though VS Code does not watch its file", async ({ project, start }) => {
  const editor = await start({ settings: { "files.watcherExclude": { "**/.devrites/**": true } } });
  await editor.open(project.path(QUESTIONS), 12);
  await editor.statusItem.click();
  await editor.answer(BLOCKING.text, "By lot");
  await sees(editor.text, "answer: By lot");
});
