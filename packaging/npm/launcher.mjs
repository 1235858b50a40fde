#!/usr/bin/env node
// Runs the binary in this platform's package, which npm chose from our optional dependencies.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";

/** The binary's own status for "could not check". Status 1 would say that it had found an error. */
const CANNOT_START = 2;

/** @type {NodeJS.Signals[]} */
const FORWARDED_SIGNALS = ["SIGHUP", "SIGINT", "SIGTERM"];

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(CANNOT_START);
}

/** @returns {string} */
function findBinary() {
  const platformPackage = `@devrites-lsp/${process.platform}-${process.arch}`;
  const name = process.platform === "win32" ? "devrites-lsp.exe" : "devrites-lsp";
  try {
    return createRequire(import.meta.url).resolve(`${platformPackage}/${name}`);
  } catch {
    return fail(
      `the package ${platformPackage}, which holds the binary, is not installed. ` +
        "Install it beside devrites-lsp, without --omit=optional. " +
        "If there is none for this platform, build devrites-lsp from source.",
    );
  }
}

/**
 * Runs the binary on our own stdin, stdout and stderr, and ends as it ends.
 * @param {string} binary
 * @param {string[]} args
 */
function run(binary, args) {
  // An editor stops its server with a signal, which must not leave the binary running. The handlers come first, so
  // that no signal can end us between starting the binary and listening.
  for (const signal of FORWARDED_SIGNALS) {
    process.on(signal, () => child.kill(signal));
  }
  const child = spawn(binary, args, { stdio: "inherit", env: { ...process.env, DEVRITES_LSP_LAUNCHER: "npm" } });
  child.on("error", (error) => fail(`cannot run ${binary}: ${error.message}`));
  child.on("exit", (status, signal) => {
    // A shell reports a death by signal in the same way.
    process.exitCode = signal ? 128 + constants.signals[signal] : (status ?? CANNOT_START);
  });
}

const args = process.argv.slice(2);
if (args.length === 1 && args[0] === "--binary-path") {
  console.log(findBinary());
} else {
  run(findBinary(), args);
}
