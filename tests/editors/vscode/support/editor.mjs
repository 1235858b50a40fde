// What a user does and sees in the window.

import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";

export const PATIENCE = 120_000;

/** Repeats `attempt` until it does not throw. */
export async function eventually(attempt) {
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
      await setTimeout(100);
    }
  }
}

/** As it looks: without the spaces that have no width or do not break. */
function visible(text) {
  return text.replaceAll("\u200b", "").replaceAll("\u00a0", " ");
}

export async function textsOf(locator) {
  return (await locator.allTextContents()).map(visible);
}

/** Waits until the texts of `locator` hold `expected`, a string or a pattern. */
export function sees(locator, expected) {
  return eventually(async () => {
    const text = (await textsOf(locator)).join("\n");
    assert.ok(expected.test?.(text) ?? text.includes(expected), `expected ${expected} in:\n${text}`);
  });
}

export class Editor {
  constructor(page, project) {
    this.project = project;
    this.page = page;
    page.on("dialog", (dialog) => dialog.dismiss());
    this.input = page.locator(".quick-input-box input:focus");
    this.prompt = page.locator(".quick-input-widget");
    this.promptTitle = page.locator(".quick-input-title:visible");
    this.choices = page.locator(".quick-input-list .monaco-list-row:visible");
    this.choiceLabels = this.choices.locator(".quick-input-list-row:first-child .label-name");
    this.quickFixes = page.locator(".action-widget .monaco-list-row");
    this.notices = page.locator(".notification-toast .notification-list-item");
    this.lastingNotice = this.notices.filter({ has: page.getByRole("button", { name: "Dismiss" }) });
    this.markedChoice = this.choices.and(page.locator(".focused"));
    this.statusItem = page.locator('[id="devrites-lsp.devrites.status"]');
    this.viewIcon = page.locator('.activitybar .action-item:has([aria-label^="DevRites"])');
    this.badge = this.viewIcon.locator(".badge:visible");
    this.rows = page.locator(".sidebar .customview-tree .monaco-list-row");
    this.text = page.locator(".editor-instance .view-lines:visible");
    this.activeTab = page.locator(".tab.active");
    this.dirtyTabs = page.locator(".tab.dirty");
    this.lenses = page.locator(".codelens-decoration:visible");
    this.panel = page.locator(".part.panel");
  }

  async quickOpen(text) {
    await eventually(async () => {
      await this.page.keyboard.press("F1");
      await this.input.waitFor({ timeout: 3000 });
    });
    await this.input.fill(text);
  }

  async command(title) {
    // The palette lists only the commands that were known when it opened.
    await eventually(async () => {
      await this.quickOpen(`>${title}`);
      try {
        // The list is still being filled, so a click could land on another row.
        await this.markedChoice.filter({ hasText: title }).waitFor({ timeout: 15_000 });
      } catch (error) {
        await this.page.keyboard.press("Escape");
        throw error;
      }
    });
    await this.page.keyboard.press("Enter");
  }

  /** Until it has a backup of each unsaved edit, VS Code has the browser ask whether to leave. The answer is no. */
  async reloadWindow() {
    await eventually(async () => {
      const asked = this.page.waitForEvent("dialog").then(() => "asked");
      const left = this.page.waitForEvent("load").then(() => "left");
      await this.page.evaluate("setTimeout(() => location.reload())");
      assert.equal(await Promise.race([asked, left]), "left");
    });
  }

  async choose(label) {
    await this.choices.filter({ hasText: label }).first().click();
  }

  /** Opens the file at the absolute `path`. */
  async open(path, line = 1, column = 1) {
    const name = path.replace(/.*\//, "");
    await this.quickOpen(`${path}:${line}:${column}`);
    await this.choose(name);
    await sees(this.activeTab, name);
    await sees(this.page.locator(".statusbar"), `Ln ${line}, Col ${column}`);
  }

  /** Types into the file that is open. */
  async edit(text) {
    await this.page.keyboard.insertText(text);
    await this.activeTab.and(this.dirtyTabs).waitFor();
  }

  /** Types `text` into the prompt whose title has `question`, and presses Enter at once. */
  async answer(question, text) {
    await sees(this.promptTitle, question);
    // A view that is still opening may take the focus, which this gives back.
    await this.page.locator(".quick-input-box input:visible").fill(text);
    await this.page.keyboard.press("Enter");
  }

  /** Picks the draft of one line that is `text`, from a prompt whose box is empty. */
  async continueDraft(text) {
    await sees(this.choiceLabels, `Continue my draft: ${text}`);
    assert.equal(await this.input.inputValue(), "");
    await this.choose(`Continue my draft: ${text}`);
    await this.seesTyped(text);
  }

  async recordDraft(text) {
    await this.continueDraft(text);
    await this.input.press("Enter");
  }

  /** Waits until the prompt's box holds `text`. */
  seesTyped(text) {
    return eventually(async () => assert.equal(await this.input.inputValue(), text));
  }

  /** Goes from the prompt for an answer to its buffer. */
  async writeSeveralLines() {
    await this.choose("Write several lines");
    await this.seesAnswerBuffer();
  }

  async seesAnswerBuffer() {
    await this.page.locator(".editor-instance .monaco-editor.focused", { hasText: "Record this answer" }).waitFor();
  }

  /** The lines that are drawn below an answer of several lines. */
  answerHelp() {
    return this.text.locator("span").evaluateAll((spans) =>
      spans
        .map((span) => span.ownerDocument.defaultView.getComputedStyle(span, "::after"))
        .filter(({ content }) => content !== "none")
        .sort((a, b) => parseFloat(a.top) - parseFloat(b.top))
        .map(({ content }) => content)
        .join("\n"),
    );
  }

  /** Closes the tab, and answers "Don't Save" if VS Code asks. With Auto Save, that depends on how soon it is closed. */
  async closeTab() {
    const name = await this.activeTab.getAttribute("data-resource-name");
    const tab = this.page.locator(`.tab[data-resource-name="${name}"]`);
    const discard = this.page.getByRole("button", { name: "Don't Save" });
    await tab.getByRole("button", { name: /^Close/ }).click();
    await eventually(async () => {
      if (await discard.isVisible()) {
        await discard.click();
      }
      assert.equal(await tab.count(), 0);
    });
  }

  async undo() {
    await this.text.click();
    await this.page.keyboard.press("Control+Z");
  }

  seesAllSaved() {
    return eventually(async () => assert.deepEqual(await textsOf(this.dirtyTabs), []));
  }

  /** Leaves no prompt and no tab for the next case, and drops unsaved edits. */
  async closeEditors() {
    await this.page.keyboard.press("Control+Alt+F10");
    await eventually(async () => {
      if ((await this.activeTab.count()) > 0) {
        await this.page.keyboard.press("Control+Alt+F9");
      }
      assert.equal(await this.activeTab.count(), 0);
    });
  }

  /** Closes the panel, the side bar and every notification that can be closed. */
  async clearWindow() {
    await this.page.mouse.move(600, 300);
    await eventually(async () => {
      await this.page.keyboard.press("Control+Alt+F11");
      assert.equal(await this.page.locator(".part.sidebar:visible, .part.panel:visible").count(), 0);
      assert.equal(
        await this.notices.filter({ hasNot: this.page.getByRole("button", { name: "Dismiss" }) }).count(),
        0,
      );
    });
  }

  async escape() {
    await this.input.press("Escape");
    await this.prompt.waitFor({ state: "hidden" });
  }

  /** Opens the menu of quick fixes, and gives the row with `title`. */
  async showQuickFixes(title) {
    const row = this.quickFixes.filter({ hasText: title });
    await eventually(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("Control+.");
      await row.waitFor({ timeout: 3000 });
    });
    return row;
  }

  async quickFix(title) {
    const row = await this.showQuickFixes(title);
    // A layer over the menu takes clicks until the mouse has moved.
    await eventually(async () => {
      const { x, y, height } = await row.boundingBox();
      await this.page.mouse.move(x + 40, y + height / 2, { steps: 3 });
      await row.click({ timeout: 3000 });
    });
  }

  async press(button, notice) {
    await this.notices.filter({ hasText: notice }).getByRole("button", { name: button, exact: true }).click();
  }

  /** Follows a link in a notice that lasts as long as its cause. */
  async follow(link, notice) {
    await this.lastingNotice.filter({ hasText: notice }).locator("a", { hasText: link }).click();
  }

  /** Soon after start-up, and under load, the command has been seen to open no panel. */
  showOutput() {
    return eventually(async () => {
      await this.command("DevRites: Show Output");
      await this.panel.locator(".view-lines").waitFor({ timeout: 15_000 });
    });
  }

  /** The item moves when the count of problems beside it grows, which leaves the mouse on that count. */
  seesStatusTooltip(text) {
    return this.seesTooltip(this.statusItem, text);
  }

  /** A redraw takes a tooltip away. */
  seesTooltip(place, text) {
    return eventually(async () => {
      await this.page.mouse.move(600, 300);
      await place.hover();
      await this.page.locator(".workbench-hover", { hasText: text }).waitFor({ timeout: 5000 });
    });
  }

  async showView() {
    // A second click would hide it.
    if (!(await this.rows.first().isVisible())) {
      await this.viewIcon.click();
    }
    // A view that was hidden first shows its old rows, which may be those of another case.
    await this.row(this.project.slug).waitFor();
  }

  row(text) {
    return this.rows.filter({ hasText: text }).first();
  }

  /**
   * Finds the row and clicks it in one step. VS Code reuses the element of a row for another when it redraws, so the
   * mouse, which takes a while to get there, may hit that one.
   */
  clickRow(text) {
    return this.row(text).dispatchEvent("click");
  }

  /** Picks `entry` from the context menu of the row with `text`. The view must be up to date. */
  async useMenu(entry, text) {
    const item = this.page.getByRole("menuitem", { name: entry });
    await this.row(text).click({ button: "right" });
    // A menu takes no click in its first moments.
    await item.hover();
    await this.page.keyboard.press("Enter");
    await item.waitFor({ state: "hidden" });
  }

  /** The same for an entry that opens a prompt. A view that has just opened may redraw, and then asks for a new click. */
  async openPromptByMenu(entry, text) {
    const lost = this.notices.filter({ hasText: "that click did nothing" });
    await eventually(async () => {
      await this.useMenu(entry, text);
      await this.promptTitle.or(lost).first().waitFor();
      if (await lost.isVisible()) {
        await lost.hover();
        await lost.getByRole("button", { name: /^Clear Notification/ }).click();
        await lost.waitFor({ state: "hidden" });
        assert.fail("the view keeps changing under the menu");
      }
    });
  }

  clipboard() {
    return this.page.evaluate("navigator.clipboard.readText()");
  }
}
