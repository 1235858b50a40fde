// A code-server with the packaged extension and no devrites-lsp on PATH.

import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { NOW } from "./project.mjs";

const SETTINGS = {
  // Saving by itself would hide a missing write.
  "files.autoSave": "off",
  "breadcrumbs.enabled": false,
  "chat.disableAIFeatures": true,
  "editor.colorDecorators": false,
  "editor.cursorBlinking": "solid",
  "editor.links": false,
  "editor.occurrencesHighlight": "off",
  "editor.stickyScroll.enabled": false,
  "editor.wordBasedSuggestions": "off",
  "editor.minimap.enabled": false,
  "explorer.autoReveal": false,
  "extensions.ignoreRecommendations": true,
  "git.enabled": false,
  "remote.autoForwardPorts": false,
  "security.workspace.trust.startupPrompt": "never",
  "window.commandCenter": false,
  "workbench.layoutControl.enabled": false,
  "workbench.localHistory.enabled": false,
  "workbench.tips.enabled": false,
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

/** For tidying up between cases. The palette costs far more than a key. */
const KEYS = [
  { key: "ctrl+alt+f9", command: "workbench.action.revertAndCloseActiveEditor" },
  { key: "ctrl+alt+f10", command: "workbench.action.closeQuickOpen" },
  {
    key: "ctrl+alt+f11",
    command: "runCommands",
    args: { commands: ["workbench.action.closePanel", "workbench.action.closeSidebar", "notifications.clearAll"] },
  },
];

const PATH = process.env.PATH.split(delimiter);

export function onPath(program) {
  return PATH.map((folder) => join(folder, program)).find((file) => fs.existsSync(file));
}

/** Gives its address, and a function that ends it. `home`/bin is on its PATH. */
export async function startCodeServer(home, { trusted = true, allBuiltIns = false } = {}) {
  fs.mkdirSync(join(home, "user/User"), { recursive: true });
  fs.writeFileSync(join(home, "user/User/settings.json"), JSON.stringify(SETTINGS));
  fs.writeFileSync(join(home, "user/User/keybindings.json"), JSON.stringify(KEYS));
  const path = [join(home, "bin"), ...PATH.filter((folder) => !fs.existsSync(join(folder, "devrites-lsp")))];
  const flags = [
    ...["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check"],
    ...["--user-data-dir", join(home, "user"), "--extensions-dir", process.env.DEVRITES_EXTENSIONS],
    ...(allBuiltIns ? [] : ["--builtin-extensions-dir", process.env.DEVRITES_BUILT_INS]),
    ...(trusted ? ["--disable-workspace-trust"] : []),
  ];
  // VSCODE_CLI keeps it from asking a login shell for another PATH.
  const env = { HOME: home, PATH: path.join(delimiter), VSCODE_CLI: "1", EXTENSIONS_GALLERY: "{}", DEVRITES_NOW: NOW };
  const child = spawn(onPath("code-server"), flags, { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(child, "exit");
  const kill = () => process.kill(-child.pid, "SIGKILL");
  process.once("exit", kill);
  const stop = async () => {
    process.off("exit", kill);
    kill();
    await ended;
  };
  for await (const line of createInterface(child.stdout)) {
    const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(line) ?? [];
    if (url) {
      child.stdout.resume();
      return { url, stop };
    }
  }
  throw new Error("code-server ended before it listened");
}
