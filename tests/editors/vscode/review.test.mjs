import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { eventually, sees } from "./support/editor.mjs";
import { BLOCKING, QUESTIONS, WORKSPACE } from "./support/project.mjs";
import { editorTest } from "./support/session.mjs";

const MORNING = join(import.meta.dirname, "../../../examples/morning/.devrites/work");
const DECISIONS = `${WORKSPACE}/decisions.md`;

function unreviewed(project) {
  const output = execFileSync(process.env.DEVRITES_LSP, ["review", "--format", "json"], { cwd: project.folder });
  return JSON.parse(output).items.map(({ slug, id }) => `${slug}/${id}`);
}

/** VS Code may drop a click that comes during a redraw. */
function expandGroup(editor, isExpanded) {
  return eventually(async () => {
    const group = editor.row("To review");
    if ((await group.getAttribute("aria-expanded")) !== String(isExpanded)) {
      await editor.clickRow("To review");
    }
    await group.and(editor.page.locator(`[aria-expanded="${isExpanded}"]`)).waitFor({ timeout: 3000 });
  });
}

/** Presses a row's button until `hasWorked`. A click on a row that has only just moved does nothing. */
function pressOnRow(editor, text, button, hasWorked) {
  return eventually(async () => {
    await editor.row(text).hover({ timeout: 3000 });
    await editor.row(text).getByRole("button", { name: button }).click({ timeout: 3000 });
    await hasWorked.waitFor({ timeout: 3000 });
  });
}

editorTest("a night's decisions are reviewed in the view", async ({ project, start, screenshot }) => {
  fs.cpSync(join(MORNING, "tool-loans"), project.path(WORKSPACE), { recursive: true });
  const all = unreviewed(project);
  const editor = await start();
  await editor.showView();
  await sees(editor.row("To review"), `${all.length} left`);
  await expandGroup(editor, true);
  await editor.seesTooltip(editor.row("Three days"), "Picked");
  await sees(editor.page.locator(".workbench-hover"), /Picked: Three days.*One week.*Built on it: SLICE-001/s);
  await screenshot("review tooltip");

  // The next row moves under the mouse, and the second click is not meant for it.
  const agree = editor.row("Three days").getByRole("button", { name: "Agree" });
  await agree.click({ clickCount: 2, delay: 120 });
  await sees(editor.row("To review"), `${all.length - 1} left · agreed to q-2026-03-04-001`);
  assert.deepEqual(unreviewed(project), all.slice(1));
  await pressOnRow(editor, "To review", "Take Back", editor.row("Three days"));
  assert.deepEqual(unreviewed(project), all);

  await pressOnRow(editor, "Three days", "Change Answer", editor.input);
  await sees(editor.prompt, "SLICE-001 (built): Borrow a tool");
  await screenshot("review prompt");
  await editor.choose("One week");
  await sees(editor.rows, "Next: /rite-plan course-correct");
  await sees(editor.row("To review"), `${all.length - 1} left`);
  assert.match(project.read(QUESTIONS), /^supersedes: q-2026-03-04-001$.*^answer: One week$/ms);
  await expandGroup(editor, false);
});

editorTest("an entry is agreed to and changed by quick fixes", async ({ project, start }) => {
  const editor = await start();
  await editor.open(project.path(DECISIONS), 4);
  await editor.quickFix("Agree");
  await sees(editor.notices, "you have agreed to DEC-002");
  assert.ok(!unreviewed(project).includes(`${project.slug}/DEC-002`));
  await editor.press("Take Back", "you have agreed");
  await sees(editor.notices, "is taken back");
  assert.ok(unreviewed(project).includes(`${project.slug}/DEC-002`));

  await editor.text.click();
  await editor.open(project.path(DECISIONS), 4);
  await editor.quickFix("Change answer");
  await sees(editor.choiceLabels, /^Record what I typed\nWrite several lines…$/);
  await editor.answer("no scheduled job", "A nightly job");
  await eventually(() => assert.match(project.read(QUESTIONS), /^impact: DEC-002$.*^answer: A nightly job$/ms));
});

editorTest("the prompt that a notice opens says what the ids in its question stand for", async ({ project, start }) => {
  const pause = project.unpause();
  const editor = await start({ status: `${project.slug}: build` });
  pause();
  await editor.follow("Answer", "waits for you");
  await sees(editor.promptTitle, BLOCKING.text);
  await sees(editor.prompt, "SLICE-002 (not built): Let holds lapse");
  await editor.writeSeveralLines();
  await eventually(async () => assert.match(await editor.answerHelp(), /SLICE-002 \(not built\): Let holds lapse/));
});
