// Builds the .vsix for one platform, with the server inside.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const EXTENSION = resolve(import.meta.dirname, "..");
const REPOSITORY = resolve(EXTENSION, "../..");
const HOST = `${process.platform}-${process.arch}`;

/** The Rust target of each vsce target. @type {Record<string, string>} */
const TRIPLES = {
  "alpine-arm64": "aarch64-unknown-linux-musl",
  "alpine-x64": "x86_64-unknown-linux-musl",
  "darwin-arm64": "aarch64-apple-darwin",
  "darwin-x64": "x86_64-apple-darwin",
  "linux-arm64": "aarch64-unknown-linux-gnu",
  "linux-armhf": "armv7-unknown-linux-gnueabihf",
  "linux-x64": "x86_64-unknown-linux-gnu",
  "win32-arm64": "aarch64-pc-windows-msvc",
  "win32-x64": "x86_64-pc-windows-msvc",
};

/**
 * Makes a release build of the server, and gives its path.
 * @param {string | undefined} triple Undefined for this machine.
 * @param {string} name
 */
function buildServer(triple, name) {
  const targets = resolve(REPOSITORY, process.env.CARGO_TARGET_DIR ?? "target");
  const flags = ["--release", "--locked", "--target-dir", targets, ...(triple ? ["--target", triple] : [])];
  execFileSync("cargo", ["build", ...flags], { cwd: REPOSITORY, stdio: "inherit" });
  return join(targets, triple ?? "", "release", name);
}

/**
 * Bundles the client and the page of Show Plan into `stage`, with the licences of the packages that went into them.
 * @param {string} stage
 */
async function bundle(stage) {
  const common = /** @type {const} */ ({ absWorkingDir: EXTENSION, bundle: true, minify: true, metafile: true });
  const page = await build({ ...common, entryPoints: ["webview/plan.ts"], outdir: join(stage, "media") });
  const client = await build({
    ...common,
    entryPoints: ["src/extension.ts"],
    outdir: stage,
    platform: "node",
    target: "node20",
    external: ["vscode"],
  });
  const inputs = Object.keys({ ...client.metafile.inputs, ...page.metafile.inputs });
  const packages = new Set(inputs.flatMap((input) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  const notices = [...packages].sort().flatMap((folder) => {
    const licences = fs.readdirSync(join(EXTENSION, folder)).filter((name) => /^licen[cs]e/i.test(name));
    const heading = folder.replace(/.*node_modules\//, "");
    return licences.map((name) => `${heading}\n\n${fs.readFileSync(join(EXTENSION, folder, name), "utf8")}`);
  });
  fs.writeFileSync(join(stage, "ThirdPartyNotices.txt"), notices.join("\n\n"));
}

/** @param {string} stage An empty folder, in which the package is laid out. */
async function main(stage) {
  const { server, target, out } = parseArgs({
    options: { server: { type: "string" }, target: { type: "string", default: HOST }, out: { type: "string" } },
  }).values;
  if (!Object.hasOwn(TRIPLES, target)) {
    throw new Error(`--target is ${target}, but must be one of ${Object.keys(TRIPLES).join(", ")}`);
  }
  // npm changes to the package's folder, but a path means what it meant where the command was typed.
  const typedIn = process.env.INIT_CWD ?? ".";
  const name = target.startsWith("win32") ? "devrites-lsp.exe" : "devrites-lsp";
  const program = server ? resolve(typedIn, server) : buildServer(target === HOST ? undefined : TRIPLES[target], name);
  fs.mkdirSync(join(stage, "server"));
  fs.copyFileSync(program, join(stage, "server", name));
  fs.chmodSync(join(stage, "server", name), 0o755);

  for (const part of ["package.json", "README.md", "media", "syntaxes"]) {
    fs.cpSync(join(EXTENSION, part), join(stage, part), { recursive: true });
  }
  fs.copyFileSync(join(REPOSITORY, "LICENSE"), join(stage, "LICENSE"));
  fs.writeFileSync(join(stage, ".vscodeignore"), "");
  await bundle(stage);

  const packagePath = out ? resolve(typedIn, out) : join(EXTENSION, `devrites-${target}.vsix`);
  fs.mkdirSync(dirname(packagePath), { recursive: true });
  await createVSIX({ cwd: stage, packagePath, target, dependencies: false, allowMissingRepository: true });
}

const stage = fs.mkdtempSync(join(tmpdir(), "devrites-vsix-"));
try {
  await main(stage);
} catch (error) {
  console.error(`error: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
} finally {
  fs.rmSync(stage, { recursive: true });
}
