// The graph of the slices: a card for each over a drawing of the arrows, in a frame that scrolls.

import type { Slice } from "../src/plan-protocol";
import { badge, element, opener, svgElement } from "./dom";
import { arrange, type Arrow, type Layout } from "./layout";

/** Smaller text cannot be read, so a graph that is wider still has to be scrolled. */
const MIN_READABLE_ZOOM = 0.8;
/** The share of the window's height that the frame may take. The style sheet has the same. */
const FRAME_HEIGHT = 0.62;

const DIRECTIONS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export class Picture {
  private readonly canvas = element("div", "canvas");
  /** It outlasts each redraw, and so keeps its scroll position. */
  readonly frame = element("div", "frame", [this.canvas]);
  readonly zoomButton = element("button", "zoom");
  private cards: HTMLElement[] = [];
  private layout?: Layout;
  /** The index of the one card that Tab stops at. The arrow keys lead to the others. */
  private current = 0;
  private showsAll = false;

  constructor() {
    this.frame.role = "group";
    this.frame.ariaLabel = "Slices. The arrow keys move between them, and Enter opens one.";
    this.frame.addEventListener("keydown", (event) => this.move(event));
    this.frame.addEventListener("focusin", ({ target }) => {
      this.setCurrent(this.cards.findIndex((card) => card.contains(target as Node)));
    });
    this.zoomButton.addEventListener("click", () => {
      this.showsAll = !this.showsAll;
      this.zoom();
      this.centreOnCurrent();
    });
    window.addEventListener("resize", () => this.zoom());
  }

  /** The frame must be on the page, since the cards are measured. */
  draw(slices: Slice[], arrows: Arrow[]): void {
    const isFirst = !this.layout;
    const { scrollLeft, scrollTop } = this.frame;
    this.cards = slices.map(card);
    this.canvas.style.zoom = "1";
    this.canvas.replaceChildren(...this.cards);
    const sizes = this.cards.map(({ offsetWidth, offsetHeight }) => ({ width: offsetWidth, height: offsetHeight }));
    const layout = arrange(sizes, arrows, this.frame.clientWidth);
    this.layout = layout;
    this.cards.forEach(({ style }, index) => {
      style.left = `${layout.centres[index]?.x ?? 0}px`;
      style.top = `${layout.centres[index]?.y ?? 0}px`;
    });
    this.canvas.style.width = `${layout.width}px`;
    this.canvas.style.height = `${layout.height}px`;
    this.canvas.prepend(drawArrows(layout, slices));
    this.zoom();
    if (isFirst) {
      const firstIn = (state: string) => slices.findIndex((slice) => slice.state === state);
      this.setCurrent([firstIn("building"), firstIn("ready")].find((index) => index >= 0) ?? 0);
      this.centreOnCurrent();
    } else {
      this.setCurrent(Math.min(this.current, slices.length - 1));
      this.frame.scrollTo(scrollLeft, scrollTop);
    }
  }

  private zoom(): void {
    if (!this.layout) {
      return;
    }
    // A little is left for the border and a scroll bar.
    const toFitWidth = Math.min(1, (this.frame.offsetWidth - 16) / this.layout.width);
    const toFitAll = Math.min(toFitWidth, (window.innerHeight * FRAME_HEIGHT - 4) / this.layout.height);
    const readable = Math.max(toFitAll >= MIN_READABLE_ZOOM ? toFitAll : toFitWidth, MIN_READABLE_ZOOM);
    this.zoomButton.hidden = toFitAll >= readable;
    this.zoomButton.textContent = this.showsAll ? "Zoom in" : "Show the whole graph";
    this.canvas.style.zoom = String(this.showsAll ? toFitAll : readable);
    this.canvas.classList.toggle("tiny", this.showsAll && toFitAll < 0.45);
  }

  private centreOnCurrent(): void {
    const card = this.cards[this.current]?.getBoundingClientRect();
    const frame = this.frame.getBoundingClientRect();
    if (card) {
      const across = card.x + card.width / 2 - (frame.x + frame.width / 2);
      this.frame.scrollBy(across, card.y + card.height / 2 - (frame.y + frame.height / 2));
    }
  }

  private setCurrent(current: number): void {
    if (current < 0) {
      return;
    }
    this.current = current;
    this.cards.forEach((card, index) => {
      card.querySelectorAll("button").forEach((button) => (button.tabIndex = index === current ? 0 : -1));
    });
  }

  /** Moves the focus to the nearest card in the direction of an arrow key. */
  private move(event: KeyboardEvent): void {
    const direction = DIRECTIONS[event.key];
    const centres = this.layout?.centres ?? [];
    const here = centres[this.current];
    if (!direction || !here) {
      return;
    }
    event.preventDefault();
    const [across, down] = direction;
    let nearest: HTMLElement | undefined;
    let least = Infinity;
    for (const [index, { x, y }] of centres.entries()) {
      const ahead = (x - here.x) * across + (y - here.y) * down;
      const aside = Math.abs((x - here.x) * down + (y - here.y) * across);
      // The cards of one row or column come first, however far apart they are.
      const distance = ahead + aside * (across === 0 ? 0.3 : 10);
      if (ahead > 1 && distance < least) {
        [nearest, least] = [this.cards[index], distance];
      }
    }
    nearest?.querySelector("button")?.focus();
  }
}

function card(slice: Slice): HTMLElement {
  const head = element("span", "head", [element("span", "id", [slice.id]), badge(slice.mark, slice.state)]);
  const body = opener(slice, slice.id, "body", [head, element("span", "title", [slice.title])]);
  const facts = { "For ": slice.satisfies, "After ": slice.depends_on, "Blocked by ": slice.blocked_by };
  const lines = Object.entries(facts).flatMap(([label, ids]) => (ids.length > 0 ? label + ids.join(", ") : []));
  body.title = [`${slice.id} ${slice.title} (${slice.state})`, ...lines].join("\n");
  // These have no arrow, since they are no slices of this plan.
  const elsewhere = slice.blocked_by.filter((id) => !slice.depends_on.includes(id));
  const made = element("div", `card ${slice.state}`, [body]);
  if (elsewhere.length > 0) {
    made.append(element("div", "aside", [`after ${elsewhere.join(", ")}`]));
  }
  if (slice.depends_on.includes(slice.id)) {
    made.append(element("div", "aside", [badge("↻", "cycle", "depends on itself")]));
  }
  made.dataset.mark = slice.mark;
  made.append(...questionButtons(slice));
  return made;
}

export function questionButtons(slice: Slice): HTMLElement[] {
  return slice.questions.map((question) => {
    const button = opener(question, `${slice.id} ${question.id}`, "question", [badge("?", "open", question.id)]);
    button.ariaLabel = button.title = `Open question ${question.id}`;
    return button;
  });
}

function drawArrows({ width, height, routes }: Layout, slices: Slice[]): SVGElement {
  const drawing = svgElement("svg", { width, height, "aria-hidden": "true" });
  for (const kind of ["done", "pending", "cycle"]) {
    const box = { viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 8, markerHeight: 8 };
    const head = svgElement("marker", { id: kind, orient: "auto", markerUnits: "userSpaceOnUse", ...box });
    head.append(svgElement("path", { class: `tip ${kind}`, d: "M 0 0 L 8 4 L 0 8 Z" }));
    drawing.append(head);
  }
  for (const { arrow, path, middle } of routes) {
    const progress = slices[arrow.from]?.state === "built" ? "done" : "pending";
    const kind = arrow.isInCycle ? "cycle" : progress;
    const line = { class: `arrow ${kind}`, d: path, "marker-end": `url(#${kind})` };
    drawing.append(svgElement("path", line));
    if (arrow.isInCycle) {
      const label = svgElement("text", { x: middle.x, y: middle.y });
      label.textContent = "cycle";
      drawing.append(label);
    }
  }
  return drawing;
}
