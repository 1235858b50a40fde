// A copy of examples/paused, changed from outside as the agent would.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { dirname, join } from "node:path";

const EXAMPLE = join(import.meta.dirname, "../../../../examples/paused");

export const WORKSPACE = ".devrites/work/seed-swap";
export const QUESTIONS = `${WORKSPACE}/questions.md`;
export const STATE = `${WORKSPACE}/state.md`;
export const SETTINGS = ".vscode/settings.json";
export const NOW = "2026-03-05T10:00:00Z";
export const BLOCKING = { id: "q-2026-03-05-001", text: "Who gets a packet when its hold lapses?" };
export const ADVISORY = { id: "q-2026-03-05-002", text: "Should the shelf list show who holds a packet?" };
export const NEW = { id: "q-2026-03-05-003", text: "Anything else?" };

export class Project {
  constructor(folder) {
    this.folder = folder;
    this.slug = "seed-swap";
    fs.cpSync(EXAMPLE, folder, { recursive: true });
  }

  /** Puts a fresh workspace in place of all the present ones. `QUESTIONS` and `STATE` then mean its files. */
  startOver(slug) {
    // Each is moved in one step, so that the server sees no half of one.
    const aside = fs.mkdtempSync(join(this.folder, "../workspaces-"));
    for (const old of fs.readdirSync(this.path(".devrites/work"))) {
      fs.renameSync(this.path(`.devrites/work/${old}`), join(aside, old));
    }
    fs.rmSync(this.path(".devrites/AFK"), { force: true });
    this.slug = slug;
    fs.cpSync(join(EXAMPLE, WORKSPACE), join(aside, slug), { recursive: true });
    fs.renameSync(join(aside, slug), this.path(WORKSPACE));
    this.write(".devrites/ACTIVE", `${slug}\n`);
  }

  git(...args) {
    const env = { ...process.env, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
    const author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
    execFileSync("git", [...author, ...args], { cwd: this.folder, env, stdio: "pipe" });
  }

  /** Makes it a Git repository with one commit. */
  commit() {
    this.git("init");
    this.git("add", "--all");
    this.git("commit", "--message", "Start");
  }

  /** A worktree beside this one, in which an agent has got as far as the example's pause. */
  addWorktree(name) {
    const folder = join(this.folder, "..", name);
    this.git("worktree", "add", "--detach", folder);
    return new Project(folder);
  }

  path(file) {
    return join(this.folder, file.replace(WORKSPACE, `.devrites/work/${this.slug}`));
  }

  read(file) {
    return fs.readFileSync(this.path(file), "utf8");
  }

  write(file, text) {
    fs.mkdirSync(dirname(this.path(file)), { recursive: true });
    fs.writeFileSync(this.path(file), text);
  }

  replace(file, old, text) {
    assert.ok(this.read(file).includes(old), `${file} lacks ${old}`);
    this.write(
      file,
      this.read(file).replace(old, () => text),
    );
  }

  /** Appends an open question, as the agent does. */
  ask({ id, text }) {
    const block = `\n## ${id}\nstatus: open\ngate: blocking\nquestion: ${text}\nanswered_at:\nanswer:\n`;
    fs.appendFileSync(this.path(QUESTIONS), block);
  }

  /** Closes a question as a person does at the command line, which leaves a line in the journal. */
  resolve(...args) {
    const options = { cwd: this.folder, env: { DEVRITES_NOW: NOW }, stdio: "pipe" };
    execFileSync(process.env.DEVRITES_LSP, ["resolve", "--human", ...args], options);
  }

  restore({ questions, state }) {
    this.write(QUESTIONS, questions);
    this.write(STATE, state);
  }

  configure(settings) {
    this.write(SETTINGS, JSON.stringify(settings));
  }

  /** The two files that a resolve may write. */
  files() {
    return { questions: this.read(QUESTIONS), state: this.read(STATE) };
  }

  /** Makes it look as if nothing in the workspace had been written since `time`. */
  backdate(time) {
    for (const file of ["", ...fs.readdirSync(this.path(WORKSPACE), { recursive: true })]) {
      fs.utimesSync(this.path(`${WORKSPACE}/${file}`), time, time);
    }
  }

  /** Leaves the agent stopped, with no open question. */
  stop() {
    this.unpause();
    this.replace(STATE, "| status | running", "| status | blocked");
  }

  /** Takes the pause and the open questions away, and gives a function that writes them back. */
  unpause() {
    const { questions, state } = this.files();
    this.write(QUESTIONS, questions.slice(0, questions.indexOf(`\n## ${BLOCKING.id}`)));
    this.write(STATE, resumed(state));
    return () => this.restore({ questions, state });
  }
}

function resumed(state) {
  return state
    .replace("awaiting_human", "running")
    .replace(/\/rite-resolve .*"<answer>"/, "/rite-build")
    .replace(/## Awaiting human.*?(?=## Log)/s, "");
}

/** What `files` must hold once `question` is closed, to the byte. */
export function closed(files, question, status, answer) {
  const start = files.questions.indexOf(`## ${question.id}`);
  const written = answer.includes("\n") ? `|\n${answer.replace(/^(?=.)/gm, "    ")}` : answer;
  const block = files.questions
    .slice(start)
    .replace("status: open", `status: ${status}`)
    .replace(/^answered_at:.*/m, `answered_at: ${NOW}`)
    .replace(/^answer:.*(\r?\n)/m, (_, ending) => `answer: ${written}${ending}answered_by: human${ending}`);
  const holdsPause = files.state.includes(`| question_id | ${question.id} |`);
  const ending = /\r?\n/.exec(files.state)[0];
  return {
    questions: files.questions.slice(0, start) + block,
    state: holdsPause ? `${resumed(files.state)}- ${NOW} build: resolved ${question.id}${ending}` : files.state,
  };
}
