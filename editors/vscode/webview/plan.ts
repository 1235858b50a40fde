// The page of Show Plan. It draws what the server has worked out, and decides nothing.

import type { Criterion, Part, PlanResult, Slice, ToPage } from "../src/plan-protocol";
import { badge, element, extension } from "./dom";
import { arrowsOf, withoutImplied } from "./layout";
import { Picture } from "./picture";
import { sliceTable, traceTable } from "./tables";

/** A larger graph takes too long to lay out, and is past reading. */
const MAX_SLICES = 300;
const MAX_DEPENDENCIES = 1500;

const STATES = ["built", "building", "ready", "blocked", "deferred"];

const picture = new Picture();
const trouble = element("p", "problem trouble");
const header = element("header", "");
const legend = element("div", "legend");
const belowPicture = element("div", "");
const proof = element("section", "proof");
trouble.role = "alert";
picture.frame.hidden = true;
picture.zoomButton.hidden = true;
const toolbar = element("div", "toolbar", [legend, picture.zoomButton]);
document.body.append(trouble, header, toolbar, picture.frame, belowPicture, proof);

function heading(tag: "h1" | "h2", name: string, { summary, problems }: Part<unknown>): HTMLElement[] {
  return [
    element(tag, "", [name, " ", element("span", "summary", [summary])]),
    ...problems.map((problem) => element("p", "problem", [`${problem}.`])),
  ];
}

/** A bar with a stretch for each state, and the legend that counts them. */
function showProgress(slices: Slice[]): void {
  const bar = element("div", "bar");
  legend.replaceChildren();
  for (const state of STATES) {
    const members = slices.filter((slice) => slice.state === state);
    if (members[0]) {
      legend.append(badge(members[0].mark, state, `${members.length} ${state}`));
      const stretch = element("span", state);
      stretch.style.flexGrow = String(members.length);
      bar.append(stretch);
    }
  }
  header.append(bar);
}

function showSlices({ items: slices, problems }: Part<Slice>): void {
  const note = (text: string) => element("p", "note", [text]);
  const dependencyCount = slices.reduce((count, slice) => count + slice.depends_on.length, 0);
  const isTooLarge = slices.length > MAX_SLICES || dependencyCount > MAX_DEPENDENCIES;
  picture.frame.hidden = picture.zoomButton.hidden = isTooLarge || slices.length === 0;
  if (slices.length === 0) {
    const advice = "The graph appears here once the agent has written its slices into tasks.md.";
    belowPicture.replaceChildren(problems.length > 0 ? "" : element("p", "empty", [advice]));
  } else if (isTooLarge) {
    const limit = `A plan of over ${MAX_SLICES} slices or ${MAX_DEPENDENCIES} dependencies is listed, and not drawn.`;
    belowPicture.replaceChildren(note(limit), sliceTable(slices));
  } else {
    const arrows = arrowsOf(slices);
    const drawn = withoutImplied(arrows);
    picture.draw(slices, drawn);
    belowPicture.replaceChildren(drawn.length < arrows.length ? note("An arrow that others imply is left out.") : "");
  }
}

function showTrace(trace: Part<Criterion>): void {
  proof.replaceChildren(...heading("h2", "Proof", trace));
  if (trace.items.length > 0) {
    const meanings = new Map(trace.items.map((criterion) => [criterion.proof, criterion]));
    const lines = [...meanings.values()].map((it) => element("li", "", [badge(it.mark, it.proof), `: ${it.meaning}`]));
    proof.append(traceTable(trace.items), element("ul", "note", lines));
  } else if (trace.problems.length === 0) {
    proof.append(element("p", "empty", ["The criteria appear here once spec.md has some."]));
  }
}

function show(name: string, { plan, trace }: PlanResult): void {
  const { scrollX, scrollY } = window;
  const focusKey = document.hasFocus() ? (document.activeElement as HTMLElement | null)?.dataset.key : undefined;
  header.replaceChildren(...heading("h1", name, plan));
  showProgress(plan.items);
  showSlices(plan);
  showTrace(trace);
  if (focusKey) {
    const buttons = [...document.querySelectorAll("button")];
    buttons.find((button) => button.dataset.key === focusKey)?.focus({ preventScroll: true });
  }
  window.scrollTo(scrollX, scrollY);
}

window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  if ("trouble" in data) {
    trouble.textContent = `This is not up to date. ${data.trouble}`;
  } else {
    trouble.textContent = "";
    show(data.name, data.result);
  }
});
extension.postMessage({ kind: "ready" });
