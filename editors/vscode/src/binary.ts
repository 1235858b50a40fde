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

function configuredPath(): string | undefined {
  // The manifest restricts this setting, so VS Code hides the value of an untrusted workspace.
  return workspace.getConfiguration().get<string>(PATH_SETTING)?.trim();
}

function locate(extensionPath: string): { command: string; options: { cwd: string } } {
  const bundled = join(extensionPath, "server", process.platform === "win32" ? `${NAME}.exe` : NAME);
  const command = configuredPath() || (existsSync(bundled) ? bundled : NAME);
  // Were it the project's folder, a relative path, or on Windows a bare name, could find a program there.
  return { command, options: { cwd: extensionPath } };
}

/** What the program prints for `args`. */
export async function runProgram(extensionPath: string, args: string[]): Promise<string> {
  const { command, options } = locate(extensionPath);
  const { stdout } = await promisify(execFile)(command, args, { ...options, timeout: 30_000 });
  return stdout.trim();
}

/** The server, once it has told its version. Throws an error that says what to do if it does not. */
export async function findServer(extensionPath: string): Promise<{ executable: Executable; version: string }> {
  const executable = locate(extensionPath);
  try {
    return { executable, version: await runProgram(extensionPath, ["--version"]) };
  } catch (cause) {
    const isAbsent = cause instanceof Error && "code" in cause && cause.code === "ENOENT";
    const problem = isAbsent ? "was not found" : `does not run (${messageOf(cause).trim()})`;
    const remedy = configuredPath()
      ? `Correct or clear the setting ${PATH_SETTING}.`
      : `Install the .vsix for this platform, put ${NAME} on PATH, or set ${PATH_SETTING}.`;
    throw new Error(`The DevRites server "${executable.command}" ${problem}. ${remedy}`, { cause });
  }
}
