"""What `init` must do for a new user, with the real Neovim, Helix and Claude Code."""

import os
import shutil
import subprocess
import sys
import time

from sandbox import REPOSITORY, Sandbox

AGENTS = REPOSITORY / "tests/agents"
QUESTIONS = ".devrites/work/seed-swap/questions.md"
HANG_SECONDS = 120
NEOVIM_SCRIPT = f"""lua
vim.wait({HANG_SECONDS * 1000}, function() return #vim.diagnostic.get(0) > 0 end)
print(vim.inspect(vim.diagnostic.get(0)), 'command ' .. vim.fn.exists(':DevritesQuestions'))
""".replace("\n", " ")


class SetUp(Sandbox):
    def assert_sets_up(self, program, moves=None):
        """`moves` is a folder that an upgrade then renames. With none, only the editors' PATH lacks the program."""
        self.home, self.top = self.folder / "home", self.project("paused")
        self.home.mkdir()
        found = self.folder / "found"
        found.mkdir()
        for name in ["nvim", "hx", "node"]:
            (found / name).symlink_to(shutil.which(name))
        (found / "claude").symlink_to(AGENTS / "node_modules/.bin/claude")
        self.editor_path = f"{found}:/usr/bin:/bin"

        def init(option):
            return self.as_user(program, "init", option, path=f"{program.parent}:{self.editor_path}")

        before = self.snapshot()
        self.assertRegex(init("--yes"), "Set up Claude Code.*\nSet up Neovim.*\nSet up Helix")
        after = self.snapshot()
        self.assertNotIn("Set up", init("--yes"))
        self.assertEqual(self.snapshot(), after)
        init("--remove")
        self.assertEqual(self.snapshot(), before)

        init("--yes")
        if moves:
            moves.rename(moves.with_name("moved"))
        self.assert_neovim_works()
        self.assert_helix_works()
        self.assert_claude_code_works(program.parent)

    def assert_neovim_works(self):
        printed = self.as_user("nvim", "--headless", QUESTIONS, "-c", NEOVIM_SCRIPT, "-c", "qall")
        self.assertIn("open-question", printed)
        self.assertIn("command 2", printed)

    def assert_helix_works(self):
        self.assertRegex(self.as_user("hx", "--health", "devrites"), "Highlight queries: .*✓")
        tmux = [shutil.which("tmux"), "-u", "-S", self.folder / "tmux"]
        self.as_user(*tmux, "new-session", "-d", "hx", QUESTIONS)
        self.addCleanup(self.as_user, *tmux, "kill-server")
        deadline = time.monotonic() + HANG_SECONDS
        # The dot is Helix's sign for a diagnostic, so the server has answered.
        while "●" not in (screen := self.as_user(*tmux, "capture-pane", "-p")):
            self.assertLess(time.monotonic(), deadline, screen)
            time.sleep(0.05)

    def assert_claude_code_works(self, bin_folder):
        isolated = ["unshare", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
        converse = [sys.executable, AGENTS / "converse.py", self.top, self.home, bin_folder]
        told = self.as_user(*isolated, *converse, path=os.environ["PATH"])
        self.assertIn("the agent waits on q-2026-03-05-001", told)
        self.assertIn("[edited-history]", told)
        self.assertIn("answer: Seven days.", (self.top / QUESTIONS).read_text())

    def as_user(self, *command, path=None):
        """Runs a command in the project, with an environment that is built from nothing."""
        env = {"HOME": str(self.home), "PATH": path or self.editor_path, "SHELL": "/bin/bash", "LANG": "C.UTF-8"}
        done = subprocess.run(command, cwd=self.top, env=env, text=True, stdin=subprocess.DEVNULL, capture_output=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def snapshot(self):
        paths = [*self.home.rglob("*"), *self.top.rglob("*")]
        return {path: path.is_file() and hash(path.read_bytes()) for path in paths}
