// A user's words must come out of Mermaid and Markdown as the words that went in.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { Window } from "happy-dom";
import { marked } from "marked";

// Mermaid looks for a window as it is loaded.
const window = new Window();
Object.assign(globalThis, { window, document: window.document });
const { default: mermaid } = await import("mermaid");

const AWKWARD = [
  'Say "no" and close it"] --> evil["',
  "end",
  "Set direction LR and direction\u00a0TB",
  "%%{init: {'theme': 'dark'}}%% and %% a comment",
  "style s1 fill:#f00; classDef x color:#fff;",
  "<img src=x onerror=alert(1)> <br> &amp; #quot; #35;",
  "`code` **bold** _it_ ~~gone~~ [link](https://example.org) ![i](x.png)",
  "www.example.org, ana@example.org, @ana, #12 and :smile:",
  "fa:fa-user costs $$x^2$$ or $5 and $6",
  "a | b \\| c \\ {d} (e) [[f]] g:::h @{ shape: circle }",
  "click s1 call alert() accTitle: x",
  "種を予約 🌱 é",
];

const project = fs.mkdtempSync(join(tmpdir(), "devrites-markup-"));
after(() => fs.rmSync(project, { recursive: true }));

function print(files, ...args) {
  const folder = join(project, ".devrites/work/awkward");
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries({ "state.md": "- [x] SLICE-001 built\n", ...files })) {
    fs.writeFileSync(join(folder, name), text);
  }
  return execFileSync(process.env.DEVRITES_LSP, args, { cwd: project, env: {}, encoding: "utf8" });
}

const padded = (number) => String(number).padStart(3, "0");

/** Mermaid wraps a label wherever it likes. */
const squeezed = (text) => text.replace(/[\s\u200b]/g, "");

function elementOf(html) {
  const element = window.document.createElement("div");
  element.innerHTML = html;
  return element;
}

/** The text of each node as Mermaid draws it, and the edges. */
async function chartOf(files) {
  const text = print(files, "plan", "--format", "mermaid");
  assert.deepEqual((await mermaid.parse(text)).config, {});
  assert.doesNotMatch(text, /(\$|#36;){2}/);
  const chart = elementOf((await mermaid.render("chart", text)).svg);
  assert.equal(chart.querySelector("a, img, image, script"), null);
  const labels = [...chart.querySelectorAll(".node")].map((node) => squeezed(node.textContent));
  const edges = [...chart.querySelectorAll(".edge")].map((edge) =>
    edge.getAttribute("data-id").match(/s\d+/g).join(" "),
  );
  return { labels, edges };
}

test("awkward titles stay text in Mermaid", async () => {
  const slices = AWKWARD.map((title, at) => `## SLICE-${padded(at + 1)} ${title}\nDependencies: SLICE-${padded(at)}\n`);
  const questions = '## q-"]<b>\nstatus: open\nslice: SLICE-002\n';
  const { labels, edges } = await chartOf({ "tasks.md": slices.join(""), "questions.md": questions });
  const states = ["✓ built", '○ ready q-"]<b> is open'];
  assert.deepEqual(
    labels,
    AWKWARD.map((title, at) => {
      return squeezed(`SLICE-${padded(at + 1)} ${title} ${states[at] ?? `◌ blocked by SLICE-${padded(at)}`}`);
    }),
  );
  assert.deepEqual(
    edges,
    AWKWARD.slice(1).map((_, at) => `s${at + 1} s${at + 2}`),
  );
});

test("a cycle, a repeated id and no plan are charts too", async () => {
  const tasks = "## SLICE-001\nDependencies: SLICE-002\n## SLICE-002\nDependencies: SLICE-001\n## SLICE-002\n";
  const { labels, edges } = await chartOf({ "tasks.md": tasks });
  assert.equal(labels.length, 3);
  assert.deepEqual(edges, ["s2 s1", "s1 s2"]);
  assert.deepEqual((await chartOf({})).labels, [squeezed("no slices yet")]);
});

test("awkward criteria stay text in Markdown", () => {
  const criteria = AWKWARD.map((text, at) => `- AC-${padded(at + 1)}: ${text}\n`);
  const markdown = print({ "spec.md": `## Acceptance criteria\n${criteria.join("")}` }, "trace", "--format=markdown");
  const cells = [...elementOf(marked.parse(markdown)).querySelectorAll("td:nth-child(2)")];
  assert.deepEqual(
    cells.map((cell) => [cell.textContent, cell.children.length]),
    AWKWARD.map((text) => [text, 0]),
  );
});
