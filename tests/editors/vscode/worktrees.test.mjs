import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { eventually, sees, textsOf } from "./support/editor.mjs";
import { ADVISORY, BLOCKING, closed, QUESTIONS, STATE } from "./support/project.mjs";
import { ownWindowTest } from "./support/session.mjs";

const LINES = "By lot.\n# Not a comment\nstatus: open";

ownWindowTest("three agents that wait on one id are got going from the main checkout", async ({ project, start }) => {
  project.unpause();
  project.commit();
  const main = project.files();
  // They began to wait in this order, which is not that of their names.
  const agents = ["pear", "apple", "fig"].map((name, index) => {
    const worktree = project.addWorktree(name);
    worktree.replace(QUESTIONS, "raised_at: 2026-03-05T09:30", `raised_at: 2026-03-05T0${index}:30`);
    worktree.replace(QUESTIONS, BLOCKING.text, `Who gets the ${name} seeds?`);
    return worktree;
  });
  const expected = agents.map((agent) => agent.files());
  const expectAnswer = (index, answer) => {
    expected[index] = closed(expected[index], BLOCKING, "answered", answer);
    const files = () => agents.map((agent) => agent.files());
    return eventually(() => assert.deepEqual(files(), expected));
  };
  const editor = await start({ status: "3 waiting" });
  await sees(editor.badge, "6");
  await editor.showView();
  await sees(
    editor.rows,
    /^pear\/seed-swapwaiting.*\napple\/seed-swap.*\nfig\/seed-swap.*\nseed-swap\/seed-swapbuild 1\/2/s,
  );

  await editor.follow("Answer", /pear.*apple.*fig/);
  await sees(editor.choiceLabels, /^.*pear seeds\?\n.*apple seeds\?\n.*fig seeds\?$/);
  await editor.choose("apple/seed-swap");
  await editor.answer("Who gets the apple seeds? (blocking, apple/seed-swap)", "memb");
  await sees(editor.markedChoice, "The member who was last refusedThe option");
  await editor.input.press("Enter");
  await expectAnswer(1, "The member who was last refused");
  await sees(editor.notices, `apple/seed-swap: ${BLOCKING.id} is answered`);
  await sees(editor.lastingNotice, "pear/seed-swap waits for you, fig/seed-swap waits for you.");
  await sees(editor.statusItem, "2 waiting");

  await editor.clickRow("fig seeds");
  await sees(editor.promptTitle, "fig seeds");
  await editor.writeSeveralLines();
  await editor.edit(LINES);
  await editor.page.keyboard.press("Control+Enter");
  await expectAnswer(2, LINES);
  await sees(editor.statusItem, "pear/seed-swap waits for you");

  await editor.statusItem.click();
  await editor.answer("pear seeds", "By age");
  await expectAnswer(0, "By age");
  await sees(editor.statusItem, "seed-swap/seed-swap: build 1/2");
  await editor.lastingNotice.waitFor({ state: "hidden" });
  assert.deepEqual(project.files(), main);
  assert.deepEqual(await textsOf(editor.activeTab), []);

  await editor.command("DevRites: Change Answer");
  await editor.choose("By age");
  await editor.answer("pear/seed-swap", "By height");
  await eventually(() => assert.match(agents[0].read(QUESTIONS), /^answer: By height$/m));
});

ownWindowTest(
  "worktrees come, halt and go, seen from a checkout with no .devrites",
  async ({ project, home, start }) => {
    fs.rmSync(project.path(".devrites"), { recursive: true });
    project.commit();
    const editor = await start({ status: null });
    await editor.command("DevRites: Copy Next Command");
    await sees(editor.notices, "No DevRites workspace is active");
    assert.equal(await editor.statusItem.count(), 0);

    const pear = project.addWorktree("pear");
    await sees(editor.lastingNotice, `pear/seed-swap waits for you: ${BLOCKING.text}`);
    pear.stop();
    await sees(editor.lastingNotice, /pear\/seed-swap is stopped: .*blocked/);
    await sees(editor.statusItem, "pear/seed-swap is stopped");
    await sees(editor.badge, /^1$/);
    await editor.follow("Show", "is stopped");
    await sees(editor.rows, /^pear\/seed-swapstopped.*\n.*blocked/);

    // The agent's pause names a question that is closed.
    const fig = project.addWorktree("fig's tree");
    const { questions } = closed(closed(fig.files(), ADVISORY, "dropped", "Moot"), BLOCKING, "answered", "By lot");
    fig.write(QUESTIONS, questions);
    await sees(editor.lastingNotice, "fig's tree/seed-swap is stuck");
    await sees(editor.statusItem, "1 stuck · 1 stopped");
    await sees(editor.badge, /^2$/);

    // The command that finds a damage runs in any folder, with nothing on PATH.
    fig.write(QUESTIONS, `${questions}<<<<<<< ours\n=======\n>>>>>>> theirs\n`);
    await editor.clickRow(/Next: .*check/);
    await sees(editor.notices, "Copied for fig's tree/seed-swap");
    const options = { cwd: "/", env: { PATH: "/nowhere" }, encoding: "utf8" };
    assert.match(spawnSync("/bin/sh", ["-c", await editor.clipboard()], options).stdout, /merge conflict/);

    fig.write(QUESTIONS, questions);
    await editor.clickRow(/Next: .*pause/);
    await eventually(() => assert.match(fig.read(STATE), /\| status \| running/));
    await sees(editor.statusItem, "pear/seed-swap is stopped");

    // A link to itself cannot be read even by root.
    fs.renameSync(fig.path(".devrites"), join(home, "away"));
    fs.symlinkSync(".devrites", fig.path(".devrites"));
    await sees(editor.rows, /^fig's treestuck.*\npear\/seed-swap/s);
    await sees(editor.statusItem, "1 stuck · 1 stopped");
    project.git("worktree", "remove", "--force", fig.folder);
    await sees(editor.statusItem, "pear/seed-swap is stopped");

    project.configure({ "devrites.worktrees": false });
    await editor.badge.waitFor({ state: "hidden" });
    await editor.lastingNotice.waitFor({ state: "hidden" });
  },
);
