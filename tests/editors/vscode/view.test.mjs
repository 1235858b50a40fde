import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { eventually, sees } from "./support/editor.mjs";
import { ADVISORY, BLOCKING, closed, Project, STATE, WORKSPACE } from "./support/project.mjs";
import { editorTest, ownWindowTest } from "./support/session.mjs";

editorTest("the view shows a workspace and closes its questions", async ({ project, start, expectFiles }) => {
  const answered = closed(project.files(), BLOCKING, "answered", "The member who was last refused");
  const editor = await start();
  await editor.showView();
  await sees(editor.row(project.slug), /waiting \d+ days · blocking · build · active/);
  await sees(editor.row("Phase: build"), "1 of 2 slices built · awaiting_human");
  await sees(editor.row("Required sections"), "4 of 4");
  await sees(editor.row("Gate: blocked"), "1 finding");
  await sees(editor.rows.filter({ has: editor.page.locator(".codicon-lightbulb") }), /answer|resolve/i);
  await sees(editor.row("Next:"), `Next: answer ${BLOCKING.id}`);
  await editor.clickRow("questions.md:12");
  await sees(editor.activeTab, "questions.md");
  await sees(editor.page.locator(".statusbar"), "Ln 12,");

  await editor.clickRow(BLOCKING.text);
  await editor.choose("The member who was last refused");
  await expectFiles(answered);
  await sees(editor.rows, "Gate: pass");
  await editor.openPromptByMenu("Drop Question", ADVISORY.text);
  await editor.answer(ADVISORY.text, "");
  await expectFiles(closed(answered, ADVISORY, "dropped", "dropped"));
  await editor.badge.waitFor({ state: "hidden" });
  await editor.clickRow("Next:");
  await eventually(async () => assert.equal(await editor.clipboard(), "/rite-build"));

  fs.rmSync(project.path(`${WORKSPACE}/plan.md`));
  await sees(editor.row("Required sections"), "3 of 4");
  await editor.clickRow("Required sections");
  await sees(editor.rows, /^planmissing$/m);
  await sees(editor.rows, "missing-section");

  project.write(`${WORKSPACE}/seal.md`, "# Seal\n\nVerdict: NO-GO\n");
  project.replace(STATE, "| phase | build", "| phase | seal");
  await sees(editor.statusItem, `${project.slug} is stopped`);
  await sees(editor.rows, /Seal: NO-GO\nGate: blocked/);
  project.write(`${WORKSPACE}/seal.md`, "# Seal\n\nVerdict: GO\n");
  project.replace(STATE, "| phase | seal", "| phase | done");
  await sees(editor.rows, /Phase: done.*Seal: GO/s);
  assert.equal(await editor.rows.filter({ hasText: "Gate:" }).count(), 0);
});

editorTest("the view offers no question that Resolve Question lacks", async ({ project, start }) => {
  project.restore(closed(project.files(), BLOCKING, "answered", "By lot"));
  const editor = await start();
  await editor.showView();
  await sees(editor.rows, ADVISORY.text);

  project.replace(STATE, "| phase | build", "| phase | done");
  await sees(editor.rows, "Phase: done");
  await editor.command("DevRites: Resolve Question");
  await sees(editor.notices, "No DevRites question is open");
  assert.equal(await editor.rows.filter({ hasText: ADVISORY.text }).count(), 0);
  assert.equal(await editor.badge.count(), 0);
});

editorTest("a result recommends what the view does", async ({ project, start }) => {
  project.restore(closed(project.files(), BLOCKING, "answered", "By lot"));
  project.replace(STATE, "| status | running", "| status | blocked");
  project.replace(STATE, "/rite-build", "ask the committee");
  const editor = await start();
  await editor.showView();
  await sees(editor.rows, "the status is blocked");
  await editor.openPromptByMenu("Resolve Question", ADVISORY.text);
  await editor.answer(ADVISORY.text, "Just a date");
  await sees(editor.notices, /is answered.*Next: \/rite-status/);
  await sees(editor.rows, "Next: /rite-status");
  await editor.press("Copy", "Next:");
  await eventually(async () => assert.equal(await editor.clipboard(), "/rite-status"));
});

editorTest("workspaces come, change and go, and the others stay", async ({ project, home, start }) => {
  const other = ".devrites/work/allotment";
  const editor = await start();
  await editor.showView();
  const workspaces = editor.rows.filter({ hasText: /^(case-|allotment)/ });

  fs.cpSync(project.path(WORKSPACE), project.path(other), { recursive: true });
  await sees(workspaces, /^case-.*\nallotment.*$/);
  project.replace(`${other}/state.md`, "| phase | build", "| phase | prove");
  await sees(workspaces, /^case-.*build.*\nallotment.*prove.*$/);
  project.write(".devrites/ACTIVE", "allotment\n");
  await sees(workspaces, /^allotment.*\ncase-.*$/);
  fs.renameSync(project.path(other), join(home, "gone"));
  await sees(workspaces, /^case-.*$/);
});

ownWindowTest("several folders are served, and told apart", async ({ project, home, start, expectFiles }) => {
  const before = project.files();
  const other = new Project(join(home, "theirs/seed-swap"));
  const pause = other.unpause();
  project.unpause();
  project.replace(STATE, "| phase | build", "| phase | prove");
  const unpaused = project.files();
  const workspace = join(home, "both.code-workspace");
  fs.writeFileSync(workspace, JSON.stringify({ folders: [{ path: project.folder }, { path: other.folder }] }));
  const editor = await start({ location: { workspace } });
  await editor.showView();
  await sees(editor.rows, /^test-\w+\/seed-swap\/seed-swap.*\ntheirs\/seed-swap\/seed-swap/s);

  await editor.command("DevRites: Copy Next Command");
  await editor.choose("test-");
  await sees(editor.notices, /Copied for test-.*: \/rite-prove/);
  await editor.open(other.path("src/main.py"));
  await sees(editor.statusItem, "theirs/seed-swap/seed-swap: build");
  await editor.command("DevRites: Copy Next Command");
  await eventually(async () => assert.equal(await editor.clipboard(), "/rite-build"));

  pause();
  await editor.follow("Answer", "theirs/seed-swap/seed-swap waits for you");
  await editor.answer(BLOCKING.text, "By lot");
  await eventually(() => assert.deepEqual(other.files(), closed(before, BLOCKING, "answered", "By lot")));
  await sees(editor.notices, `theirs/seed-swap/seed-swap: ${BLOCKING.id} is answered`);
  await expectFiles(unpaused);
});
