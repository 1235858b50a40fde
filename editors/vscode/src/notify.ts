// The only ways to show a notification.

import { ProgressLocation, window } from "vscode";
import { withoutLinks } from "./text";

/** What each button does, by its label. */
export type Buttons = Record<string, () => unknown>;

/** Shows `text` as plain text. */
export function notify(level: "Information" | "Warning" | "Error", text: string, actions: Buttons = {}): void {
  const show: (text: string, ...buttons: string[]) => Thenable<string | undefined> = window[`show${level}Message`];
  void show(withoutLinks(text), ...Object.keys(actions)).then((chosen) => chosen && actions[chosen]?.());
}

/** A notification that stays until it is disposed of or dismissed. */
export interface LastingNotice {
  /** Shows `text` as plain text, and after it a link for each of `links`, from a label to a command's id. */
  say(text: string, links: Record<string, string>): void;
  dispose(): void;
}

/** An extension cannot take a message back, but it can end a progress notification. So this is one. */
export function createLastingNotice(dismissed: () => void): LastingNotice {
  let report: (message: string) => void;
  let end: () => void;
  // VS Code takes a string for the label of the button, though its API does not say so. Otherwise that is "Cancel".
  const cancellable = "Dismiss" as unknown as boolean;
  void window.withProgress({ location: ProgressLocation.Notification, cancellable }, (progress, token) => {
    // With an increment the bar stands still.
    report = (message) => progress.report({ message, increment: 100 });
    token.onCancellationRequested(dismissed);
    return new Promise<void>((resolve) => (end = resolve));
  });
  return {
    say(text, links) {
      const marked = Object.entries(links).map(([label, command]) => `[${label}](command:${command})`);
      report(`${withoutLinks(text)} ${marked.join(" · ")}`);
    },
    dispose: () => end(),
  };
}
