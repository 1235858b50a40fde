// Finding the server's program.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { workspace } from "vscode";
import type { Executable } from "vscode-languageclient/node";
import { messageOf } from "./text";

export const PATH_SETTING = "devrites.server.path";
const NAME = "devrites-lsp";

/** The server, once it has told its version. Throws an error that says what to do if it does not. */
export async function findServer(extensionPath: string): Promise<{ executable: Executable; version: string }> {
  // The manifest restricts this setting, so VS Code hides the value of an untrusted workspace.
  const configured = workspace.getConfiguration().get<string>(PATH_SETTING)?.trim();
  const bundled = join(extensionPath, "server", process.platform === "win32" ? `${NAME}.exe` : NAME);
  const command = configured || (existsSync(bundled) ? bundled : NAME);
  // Were it the project's folder, a relative path, or on Windows a bare name, could find a program there.
  const options = { cwd: extensionPath };
  try {
    const { stdout } = await promisify(execFile)(command, ["--version"], { ...options, timeout: 30_000 });
    return { executable: { command, options }, version: stdout.trim() };
  } catch (cause) {
    const isAbsent = cause instanceof Error && "code" in cause && cause.code === "ENOENT";
    const problem = isAbsent ? "was not found" : `does not run (${messageOf(cause).trim()})`;
    const remedy = configured
      ? `Correct or clear the setting ${PATH_SETTING}.`
      : `Install the .vsix for this platform, put ${NAME} on PATH, or set ${PATH_SETTING}.`;
    throw new Error(`The DevRites server "${command}" ${problem}. ${remedy}`, { cause });
  }
}
