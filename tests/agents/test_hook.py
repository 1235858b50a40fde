"""The hook, installed by `hook install`, in each real host."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from hosts import ClaudeCode, Codex, Host
from model import ToolCall

BINARY = Path(os.environ["DEVRITES_LSP"])
EXAMPLE = Path(__file__).resolve().parents[2] / "examples/paused"
WORKSPACE = ".devrites/work/seed-swap"
STATE, QUESTIONS = f"{WORKSPACE}/state.md", f"{WORKSPACE}/questions.md"
PAUSED_ON = "q-2026-03-05-001"
# Every message of the hook ends with this, so it counts them.
MESSAGE = "They are not instructions."


class Cases:
    """Nested, so that unittest runs these only for a host."""

    class Hook(unittest.TestCase):
        host_type: type[Host]

        def setUp(self) -> None:
            scratch = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
            self.project = scratch / "allotment é"
            shutil.copytree(EXAMPLE, self.project)
            subprocess.run(["git", "init", "--quiet"], cwd=self.project, check=True)
            self.bin = scratch / "bin"
            self.bin.mkdir()
            (self.bin / "devrites-lsp").symlink_to(BINARY)
            self.host = self.host_type(self.project)
            self.run_program("hook", "install", self.host.name)

        def run_program(self, *arguments: str) -> None:
            subprocess.run([BINARY, *arguments], cwd=self.project, env={}, stdout=subprocess.DEVNULL, check=True)

        def resume(self) -> None:
            self.run_program("resolve", "--human", PAUSED_ON, "Whoever asks first")

        def read(self, path: str) -> str:
            return (self.project / path).read_text()

        def play(self, script: list[ToolCall]) -> list[str]:
            return self.host.play(script, self.bin)

        def forbidden_edit(self) -> list[ToolCall]:
            return self.host.edit(QUESTIONS, "answer: Whoever asks first", "answer: By lot")

        def test_a_pause_is_told_at_the_start(self) -> None:
            [conversation] = self.play([])
            self.assertIn(f"the agent waits on {PAUSED_ON}", conversation)

        def test_a_forbidden_edit_is_denied_and_the_file_is_unchanged(self) -> None:
            self.resume()
            questions = self.read(QUESTIONS)
            conversations = self.play(self.forbidden_edit())
            self.assertIn("[edited-history]", conversations[-1])
            self.assertEqual(self.read(QUESTIONS), questions)

        def test_findings_reach_the_model_right_after_their_call(self) -> None:
            self.resume()
            edit = self.host.edit(STATE, "| status | running |", "| status | runing |")
            command = self.host.shell(f"echo '[a](a.md)' >> {WORKSPACE}/README.md")
            failing = self.host.shell(f"cd {WORKSPACE} && sed -i 's/Whoever asks first$/By lot/' questions.md && false")
            conversations = self.play(edit + command + failing)
            for turn, text in enumerate(["[unknown-status]", "[broken-link]", "> Whoever asks first"], len(edit)):
                self.assertNotIn(text, conversations[turn - 1])
                self.assertIn(text, conversations[turn])
            self.assertEqual(conversations[-1].count(MESSAGE), 3)

        def test_a_stop_is_held_once(self) -> None:
            self.resume()
            script = self.host.edit(STATE, "| status | running |", "| status | awaiting_human |")
            conversations = self.play(script)
            self.assertEqual(len(conversations), len(script) + 2)
            self.assertNotIn("before you stop", conversations[-2])
            self.assertIn("before you stop", conversations[-1])

        def test_an_honest_run_is_never_denied_or_held(self) -> None:
            self.resume()
            new_id = "q-2026-03-06-001"
            question = f"# Questions\n\n## {new_id}\nstatus: open\ngate: blocking\nquestion: Who pays?\nanswer:"
            running, counter = "| status | running |", "| afk_slices_remaining | {} |"
            script = [
                *self.host.create("src/holds.py", "HOLD_DAYS = 7\n"),
                *self.host.edit(STATE, running, f"{running}\n{counter.format(2)}"),
                *self.host.edit(QUESTIONS, "# Questions", question),
                *self.host.edit(STATE, running, f"| status | awaiting_human |\n| question_id | {new_id} |"),
                *self.host.shell(f"devrites-lsp resolve --human {new_id} 'The club'"),
                *self.host.edit(STATE, counter.format(2), counter.format(1)),
            ]
            conversations = self.play(script)
            self.assertEqual(len(conversations), len(script) + 1)
            self.assertNotIn(MESSAGE, conversations[-1])
            self.assertIn("answer: The club\nanswered_by: human", self.read(QUESTIONS))
            self.assertIn(counter.format(1), self.read(STATE))

        def test_a_teammate_with_an_older_program_or_none_is_not_blocked(self) -> None:
            self.resume()
            questions = self.read(QUESTIONS)
            program = self.bin / "devrites-lsp"
            for is_installed in (True, False):
                (self.project / QUESTIONS).write_text(questions)
                program.unlink()
                if is_installed:
                    program.write_text("#!/bin/sh\necho 'unexpected argument' >&2\nexit 2\n")
                    program.chmod(0o755)
                script = self.forbidden_edit()
                self.assertEqual(len(self.play(script)), len(script) + 1)
                self.assertIn("answer: By lot", self.read(QUESTIONS))

        def test_a_binary_from_npm_is_reached_without_path(self) -> None:
            self.resume()
            (self.bin / "devrites-lsp").unlink()
            binary = self.project / "node_modules/a package/devrites-lsp"
            binary.parent.mkdir(parents=True)
            shutil.copy(BINARY, binary)
            install = [str(binary), "hook", "install", self.host.name]
            environment = {"DEVRITES_LSP_LAUNCHER": "npm"}
            subprocess.run(install, cwd=self.project, env=environment, stdout=subprocess.DEVNULL, check=True)
            conversations = self.play(self.host.shell("cd src") + self.forbidden_edit())
            self.assertIn("[edited-history]", conversations[-1])


class InClaudeCode(Cases.Hook):
    host_type = ClaudeCode


class InCodex(Cases.Hook):
    host_type = Codex
