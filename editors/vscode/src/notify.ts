// The one way to show a notification.

import { window } from "vscode";
import { withoutLinks } from "./text";

/** Shows `text` as plain text, with a button for each action. */
export function notify(
  level: "Information" | "Warning" | "Error",
  text: string,
  actions: Record<string, () => unknown> = {},
): void {
  const show: (text: string, ...buttons: string[]) => Thenable<string | undefined> = window[`show${level}Message`];
  void show(withoutLinks(text), ...Object.keys(actions)).then((chosen) => chosen && actions[chosen]?.());
}
