// Making elements. A string always becomes a text node, so nothing from a user's file is read as markup.

import type { FromPage, Link } from "../src/plan-protocol";

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void };

export const extension = acquireVsCodeApi();

type Child = Node | string;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  children: Child[] = [],
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.className = className;
  for (const child of children) {
    made.append(child);
  }
  return made;
}

export function svgElement(tag: string, attributes: Record<string, string | number>): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, String(value));
  }
  return made;
}

/** A button that opens the place of `link`. By `key` the focus finds it again after a redraw. */
export function opener(link: Link, key: string, className = "link", children: Child[] = [link.id]): HTMLButtonElement {
  const button = element("button", className, children);
  const { location } = link;
  button.dataset.key = key;
  button.addEventListener("click", () => location && extension.postMessage({ kind: "open", location }));
  return button;
}

/** A state or a proof as its mark and its word, so that colour never tells it alone. */
export function badge(mark: string, word: string, label = word): HTMLElement {
  const sign = element("span", "mark", [mark]);
  sign.ariaHidden = "true";
  return element("span", `badge ${word}`, [sign, label]);
}
