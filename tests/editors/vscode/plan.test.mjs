import assert from "node:assert/strict";
import { eventually, sees, textsOf } from "./support/editor.mjs";
import { BLOCKING, STATE, WORKSPACE } from "./support/project.mjs";
import { editorTest } from "./support/session.mjs";

const TASKS = `${WORKSPACE}/tasks.md`;
const MARKUP = "<img src=x> <b>bold</b> &amp;";

const id = (number) => `SLICE-${String(number).padStart(3, "0")}`;

function chain(count, title = "Step") {
  const slice = (_, at) => `## ${id(at + 1)} ${title}\nDependencies: ${at > 0 ? id(at) : "none"}\n`;
  return Array.from({ length: count }, slice).join("");
}

async function showPlan(editor) {
  await editor.command("DevRites: Show Plan");
  return editor.page.frameLocator("iframe.webview").frameLocator("#active-frame");
}

editorTest("Show Plan follows the disk, keeps its place, and leads to the files", async ({ project, start }) => {
  const editor = await start();
  const page = await showPlan(editor);
  const cards = page.locator(".card");
  await sees(cards, /SLICE-001.built.*SLICE-002.buildingLet holds lapse/s);
  await sees(page.locator(".proof tr"), /AC-001Reserving a free packet.*unproven/);

  project.write(TASKS, chain(30));
  await sees(cards, id(30));
  const frame = page.locator(".frame");
  await cards.locator(".body").nth(19).focus();
  await editor.page.keyboard.press("ArrowDown");
  await sees(page.locator(":focus"), id(21));
  const scrolled = await frame.evaluate((it) => it.scrollTop);
  assert.ok(scrolled > 0);
  project.write(TASKS, chain(30).replace("Step", MARKUP.slice(0, 11)));
  await sees(cards, MARKUP.slice(0, 11));
  assert.equal(await frame.evaluate((it) => it.scrollTop), scrolled);
  await sees(page.locator(":focus"), id(21));

  project.write(TASKS, chain(301, MARKUP));
  await sees(page.locator(".note"), "over 300 slices");
  assert.equal(await page.locator("td.text", { hasText: MARKUP }).count(), 301);
  assert.equal(await page.locator("img, b").count(), 0);

  project.write(TASKS, chain(2).replace("none", id(2)));
  await sees(page.locator(".problem"), "A cycle");
  await eventually(async () => assert.deepEqual(await textsOf(page.locator("svg text")), ["cycle", "cycle"]));
  await page.getByRole("button", { name: BLOCKING.id }).click();
  await sees(editor.page.locator(".tab"), "questions.md");
  await cards.locator(".body").last().press("Enter");
  await sees(editor.page.locator(".tab"), "tasks.md");
  await sees(editor.page.locator(".statusbar"), "Ln 3,");
});

editorTest("inlay hints give a slice's state, and follow another file", async ({ project, start }) => {
  const editor = await start();
  await editor.open(project.path(TASKS));
  await sees(editor.text, `◐ building · open: ${BLOCKING.id}`);
  project.replace(STATE, "| active_slice | SLICE-002 |", "| active_slice | none |");
  await sees(editor.text, "○ ready");
});
