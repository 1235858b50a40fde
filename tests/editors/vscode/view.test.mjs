import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { eventually, sees } from "./support/editor.mjs";
import { ADVISORY, BLOCKING, closed, Project, WORKSPACE } from "./support/project.mjs";
import { editorTest } from "./support/session.mjs";

editorTest("the view shows a workspace and closes its questions", async ({ project, start, expectFiles }) => {
  const answered = closed(project.files(), BLOCKING, "answered", "The member who was last refused");
  const editor = await start();
  await editor.showView();
  await sees(editor.row("seed-swap"), "active · build · waits for you");
  await sees(editor.row("Phase: build"), "awaiting_human");
  await sees(editor.row("Required sections"), "4 of 4");
  await sees(editor.row("Gate: blocked"), "1 finding");
  await editor.row("questions.md:12").click();
  await sees(editor.activeTab, "questions.md");
  await sees(editor.page.locator(".statusbar"), "Ln 12,");

  await editor.pressInRow("Resolve Question", BLOCKING.text);
  await editor.choose("The member who was last refused");
  await expectFiles(answered);
  await sees(editor.rows, "Gate: pass");
  await editor.pressInRow("Drop Question", ADVISORY.text);
  await editor.answer(ADVISORY.text, "");
  await expectFiles(closed(answered, ADVISORY, "dropped", "dropped"));
  await editor.badge.waitFor({ state: "hidden" });
  await editor.pressInRow("Copy Next Command", "Next:");
  await eventually(async () => assert.equal(await editor.clipboard(), "/rite-build"));

  fs.rmSync(project.path(`${WORKSPACE}/plan.md`));
  await sees(editor.row("Required sections"), "3 of 4");
  await editor.row("Required sections").click();
  await sees(editor.rows, /^planmissing$/m);
  await sees(editor.rows, "missing-section");
});

editorTest("workspaces come, change and go, and the others stay", async ({ project, home, start }) => {
  const other = ".devrites/work/allotment";
  const editor = await start();
  await editor.showView();
  const workspaces = editor.rows.filter({ hasText: /^(seed-swap|allotment)/ });

  fs.cpSync(project.path(WORKSPACE), project.path(other), { recursive: true });
  await sees(workspaces, /^seed-swap.*\nallotment.*$/);
  project.replace(`${other}/state.md`, "| phase | build", "| phase | prove");
  await sees(workspaces, /^seed-swap.*build.*\nallotment.*prove.*$/);
  project.write(".devrites/ACTIVE", "allotment\n");
  await sees(workspaces, /^allotment.*\nseed-swap.*$/);
  fs.renameSync(project.path(other), join(home, "gone"));
  await sees(workspaces, /^seed-swap.*$/);
});

editorTest("several folders are served, the active workspace first", async ({ project, home, start, expectFiles }) => {
  const before = project.files();
  const other = new Project(join(home, "allotment"));
  fs.rmSync(other.path(".devrites/ACTIVE"));
  const pause = other.unpause();
  const workspace = join(home, "both.code-workspace");
  fs.writeFileSync(workspace, JSON.stringify({ folders: [{ path: other.folder }, { path: project.folder }] }));
  const editor = await start({ location: { workspace } });
  await editor.showView();
  await sees(editor.rows, /^seed-swap\/seed-swap.*\nallotment\/seed-swap/s);

  pause();
  await editor.press("Answer", "allotment/seed-swap waits for you");
  await editor.answer(BLOCKING.text, "By lot");
  await eventually(() => assert.deepEqual(other.files(), closed(before, BLOCKING, "answered", "By lot")));
  await expectFiles(before);
});
