import { sees } from "./support/editor.mjs";
import { BLOCKING, STATE, WORKSPACE } from "./support/project.mjs";
import { editorTest } from "./support/session.mjs";

editorTest("diagnostics follow typing, the disk and the gate setting", async ({ project, start }) => {
  const editor = await start();
  const problems = editor.panel.locator(".monaco-list-row");
  await editor.command("View: Focus Problems");
  const waiting = problems.filter({ hasText: BLOCKING.id });
  await waiting.locator(".codicon-warning").waitFor();
  project.configure({ "devrites.gate": true });
  await waiting.locator(".codicon-error").waitFor();

  project.write(`${WORKSPACE}/plan.md`, "# Plan\n");
  await sees(problems, "stub-section");

  await editor.open(project.path(STATE), 7, 12);
  await editor.edit("x");
  await sees(problems, /bxuild.*invalid-phase/);
  await editor.page.locator(".editor-instance .squiggly-error").first().waitFor();
});

editorTest("an id has a hover and a definition", async ({ project, start }) => {
  const editor = await start();
  await editor.open(project.path(`${WORKSPACE}/tasks.md`), 5, 14);
  await editor.command("Show or Focus Hover");
  await sees(editor.page.locator(".editor-instance .monaco-hover"), /Reserving a free packet.*SLICE-001/s);

  await editor.page.keyboard.press("F12");
  await sees(editor.activeTab, "spec.md");
  await sees(editor.page.locator(".statusbar"), "Ln 8, Col 3");
});
