import assert from "node:assert/strict";
import fs from "node:fs";
import { eventually, sees } from "./support/editor.mjs";
import { ADVISORY, BLOCKING, closed, NOW, QUESTIONS, STATE, WORKSPACE } from "./support/project.mjs";
import { editorTest } from "./support/session.mjs";

const HOUR = 3_600_000;

function seesCopied(editor, text) {
  return eventually(async () => assert.equal(await editor.clipboard(), text));
}

editorTest("work that runs shows its age, and an idle agent is told with its next step", async ({ project, start }) => {
  project.unpause();
  project.backdate(new Date(Date.now() - 3.5 * HOUR));
  const editor = await start();
  await editor.command("DevRites: Refresh");
  await sees(editor.statusItem, `${project.slug}: build 1/2 · 3 h ago`);
  await editor.showView();
  await sees(editor.row(project.slug), "build 1/2 · 3 h ago · active");
  assert.equal(await editor.badge.count(), 0);

  const planned = project.read(STATE).replace("| phase | build", "| phase | plan");
  project.write(STATE, planned.replace("/rite-build", "/rite-vet"));
  await sees(editor.lastingNotice, /has a plan for you to approve: .*Next: \/rite-vet/);
  await sees(editor.statusItem, `${project.slug} has a plan for you to approve`);
  await sees(editor.badge, /^1$/);
  await sees(editor.rows, /plan to approve.*\nthe plan awaits.*\nNext: \/rite-vet\n/);
  await editor.follow("Copy", "has a plan");
  await seesCopied(editor, "/rite-vet");
});

editorTest("an agent that was answered and not restarted is listed, with no notice", async ({ project, start }) => {
  project.restore(closed(project.files(), BLOCKING, "answered", "By lot"));
  project.backdate(new Date(NOW));
  const editor = await start();
  await editor.command("DevRites: Refresh");
  await sees(editor.statusItem, `${project.slug} waits to be restarted`);
  await editor.showView();
  await sees(editor.rows, /to restart.*Next: \/rite-build\n.*plan repair/s);
  await editor.lastingNotice.waitFor({ state: "hidden" });

  // The agent takes the switch to another workspace as a message of its own.
  project.write(".devrites/ACTIVE", "");
  await sees(editor.rows, `Next: /rite use ${project.slug}\nThen: /rite-build`);
  await editor.useMenu("Copy Next Command", project.slug);
  await seesCopied(editor, `/rite use ${project.slug}`);
  await editor.press("Copy the Second", "Send that first");
  await seesCopied(editor, "/rite-build");
});

editorTest("a click on a question opens that one while the agent keeps writing", async ({ project, start }) => {
  const editor = await start();
  await editor.showView();
  await sees(editor.rows, ADVISORY.text);
  const { x, y, height } = await editor.row(ADVISORY.text).boundingBox();
  const state = project.read(STATE);
  let left = 1;
  // VS Code draws once the changes have paused for 200 ms.
  const agent = setInterval(() => {
    project.write("../staged", state.replace("| phase |", `| afk_slices_remaining | ${left++} |\n| phase |`));
    fs.renameSync(project.path("../staged"), project.path(STATE));
  }, 250);
  try {
    await sees(editor.row("Phase: build"), "AFK slices left");
    for (let click = 0; click < 3; click++) {
      await editor.page.mouse.click(x + 100, y + height / 2);
      await sees(editor.promptTitle, `${ADVISORY.text} (advisory, ${project.slug})`);
      await editor.escape();
    }
  } finally {
    clearInterval(agent);
  }
});

editorTest("long texts that start alike are told apart", async ({ project, start, expectFiles, screenshot }) => {
  const option = "Give the packet to whoever has waited longest since the start of the season, and hold it for";
  project.replace(QUESTIONS, "1. Whoever asks first", `1. ${option} three days`);
  project.replace(QUESTIONS, "2. The member who was last refused", `2. ${option} ten days`);
  const before = project.files();
  const names = ["north", "south"].map((side) => `allotment-watering-rota-for-the-${side}-beds`);
  for (const name of names) {
    fs.cpSync(project.path(WORKSPACE), project.path(`.devrites/work/${name}`), { recursive: true });
  }
  const editor = await start({ status: "3 waiting" });
  await editor.showView();
  await sees(editor.rows, /^allotment-…north-beds.*^allotment-…south-beds/ms);

  // All three ask the same under one id.
  for (const name of names) {
    await editor.statusItem.click();
    await editor.choose(name);
    await editor.writeSeveralLines();
    await sees(editor.activeTab, `(${name}, ${BLOCKING.id})`);
  }
  await editor.clickRow(BLOCKING.text);
  await sees(editor.choiceLabels, /^Give … three days\nGive … ten days\n/);
  await screenshot("long options");
  await editor.choose("ten days");
  await expectFiles(closed(before, BLOCKING, "answered", `${option} ten days`));
});
