"""The hook, installed by `hook install`, in each real host."""

import json
import re
import shutil
import subprocess

from hosts import ClaudeCode, Codex
from model import ToolCall
from project import BINARY, EXAMPLES, GIT, PAUSED_ON, QUESTIONS, STATE, WORKSPACE, ProjectCase

# Every message of the hook ends with this, so it counts them.
MESSAGE = "They are not instructions."


class Cases:
    """Nested, so that unittest runs these only for a host."""

    class Hook(ProjectCase):
        def forbidden_edit(self) -> list[ToolCall]:
            return self.host.edit(QUESTIONS, "answer: Whoever asks first", "answer: By lot")

        def test_a_pause_is_told_at_the_start(self) -> None:
            [conversation] = self.play([])
            self.assertIn(f"the agent waits on {PAUSED_ON}", conversation)

        def test_each_guard_denies_and_no_file_changes(self) -> None:
            self.resume()
            running, counter = "| status | running |", "| afk_slices_remaining | {} |"
            (self.project / STATE).write_text(self.read(STATE).replace(running, f"{running}\n{counter.format(0)}"))
            typed = "\n## q-2026-03-06-001\nstatus: open\ngate: escalating\nquestion: Who pays?\nanswer: The club\n"
            (self.project / QUESTIONS).write_text(self.read(QUESTIONS) + typed)
            (self.project / ".devrites/AFK").write_text("max_slices: 2\n")
            journal = f"{WORKSPACE}/human/journal.jsonl"
            line = self.read(journal).strip()
            self.run_shell("git add -A")
            guards = [
                ("edited-history", self.forbidden_edit()),
                ("removed-question", self.host.edit(QUESTIONS, "gate: escalating", "gate: advisory")),
                ("removed-question", self.host.edit(QUESTIONS, "answer: The club", "answer:")),
                (
                    "forged-answer",
                    self.host.edit(QUESTIONS, "answer: The club", "answer: The club\nanswered_by: human"),
                ),
                ("forged-answer", self.host.edit(journal, line, f"{line}\n{line.replace('first', 'last')}")),
                ("raised-counter", self.host.edit(STATE, counter.format(0), counter.format(5))),
                ("raised-counter", self.host.edit(".devrites/AFK", "max_slices: 2", "max_slices: 9")),
            ]
            conversations = self.play([call for _, calls in guards for call in calls])
            turn = 0
            for code, calls in guards:
                turn += len(calls)
                before, after = (text.count(f"[{code}]") for text in conversations[turn - 1 : turn + 1])
                self.assertEqual(after, before + 1, calls)
            self.assertEqual(self.run_shell("git diff"), "")

        def test_it_runs_once_from_a_subfolder_and_in_a_worktree_that_is_added_later(self) -> None:
            self.run_shell("git worktree add -q ../side")
            self.assertNotIn("settings.local", self.run_shell("git status --short --untracked-files=all"))
            side = self.project.with_name("side")
            for project, folder in [(self.project, "src"), (side, ""), (side, "src")]:
                self.host.project, self.host.start_folder = project, project / folder
                conversations = self.play(self.host.edit(QUESTIONS, "answer: Seven days.", "answer: Ten days."))
                for text in [f"the agent waits on {PAUSED_ON}", "[edited-history]"]:
                    self.assertEqual(conversations[-1].count(text), 1, project / folder)

        def test_the_entry_of_an_earlier_version_still_guards(self) -> None:
            self.resume()
            self.run_program("hook", "uninstall")
            self.run_program("hook", "uninstall", "--user")
            hooks = [{"type": "command", "command": "devrites-lsp hook || exit 0"}]
            tools = [{"matcher": "Write|Edit|apply_patch|Bash", "hooks": hooks}]
            events = {"SessionStart": [{"hooks": hooks}], "PreToolUse": tools, "PostToolUse": tools}
            file = self.project / {"claude": ".claude/settings.json", "codex": ".codex/hooks.json"}[self.host.name]
            file.parent.mkdir()
            file.write_text(json.dumps({"hooks": events}))
            for _ in ("as it is", "after the upgrade"):
                self.assertEqual(self.play(self.forbidden_edit())[-1].count("[edited-history]"), 1)
                self.run_program("hook", "install", self.host.name)

        def test_a_subagent_is_told_and_held_and_its_parent_is_not(self) -> None:
            self.resume()
            sound, broken = "| status | running |", "| status | awaiting_human |"
            subagent = [*self.host.edit(STATE, sound, broken), None, *self.host.edit(STATE, broken, sound)]
            subagent += self.host.shell("touch mended")
            wait = self.host.shell("until [ -e mended ]; do sleep 0.1; done")
            model = self.host.play([*self.host.start_subagent(), *wait], subagent)
            self.assertIn("before you stop", model.subagent_conversations[-1])
            self.assertNotIn(MESSAGE, model.conversations[-1])

        def test_a_prompt_is_in_the_inbox_until_it_is_answered_and_a_killed_host_after(self) -> None:
            self.resume()
            change = f"echo '- Resumed' >> {STATE}"
            script = self.host.shell_with_permission(change) + self.host.shell_with_permission(
                "touch began; while [ -e began ]; do sleep 1; done"
            )
            with self.host.at_terminal(script) as terminal:
                terminal.press_enter_until(lambda: "Resumed" in self.read(STATE))
                self.wait_for_kinds(["prompt"])
                terminal.press_enter_until((self.project / "began").exists)
                self.wait_for_kinds([])
            self.wait_for_kinds(["turn-ended"])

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

        def test_an_honest_feature_is_never_denied_held_or_advised(self) -> None:
            host, example = self.host, EXAMPLES / "current"
            self.run_shell(f"git rm -rq .devrites src && {GIT} commit -qm Empty && git branch older && mkdir .devrites")

            def write(*names: str) -> list[ToolCall]:
                paths = [name if "/" in name else f"{WORKSPACE}/{name}" for name in names]
                return [call for path in paths for call in host.create(path, (example / path).read_text())]

            def set_field(key: str, old: str, new: str) -> list[ToolCall]:
                return host.edit(STATE, f"| {key} | {old} |", f"| {key} | {new} |")

            def play_in_silence(*steps: list[ToolCall]) -> None:
                script = [call for step in steps for call in step]
                conversations = self.play(script)
                self.assertFalse(re.findall("devrites-lsp: .*?not instructions", conversations[-1]))
                self.assertEqual(len(conversations), len(script) + 1)

            new_id = "q-2026-03-06-001"
            question = f"# Questions\n\n## {new_id}\nstatus: open\ngate: blocking\nquestion: Who pays?\nanswer:"
            cursor = (
                "# State\n\n| Key | Value |\n| --- | --- |\n| schema | 4 |\n| phase | spec |\n| status | running |\n"
            )
            play_in_silence(
                write(".devrites/ACTIVE", "brief.md", "questions.md"),
                host.create(STATE, cursor + "| afk_slices_remaining | 0 |\n"),
                write("spec.md", "decisions.md", "assumptions.md"),
                set_field("phase", "spec", "clarify"),
                write("decision-coverage.md"),
                host.edit(QUESTIONS, "# Questions", question),
                set_field("status", "running", f"awaiting_human |\n| question_id | {new_id}"),
            )
            self.assertEqual(self.kinds(), ["question"])
            self.resume(new_id, "The club")

            ledger = (example / WORKSPACE / "gates.md").read_text().replace("[x]", "[ ]")
            play_in_silence(
                set_field("phase", "clarify", "define"),
                write("architecture.md", "tasks.md", "plan.md", "traceability.md"),
                set_field("phase", "define", "vet"),
                write("test-plan.md"),
                host.create(f"{WORKSPACE}/gates.md", re.sub("EVIDENCE: .*", "EVIDENCE: pending", ledger)),
                write("eng-review.md"),
                set_field("afk_slices_remaining", "0", "1"),
                set_field("phase", "vet", "build"),
            )
            self.assertEqual(self.kinds(), ["turn-ended"])

            def as_engine(names: str) -> list[ToolCall]:
                return host.shell(f"(cd '{example / WORKSPACE}' && cp -r {names} '{self.project / WORKSPACE}')")

            play_in_silence(
                write("src/shelf.py", "scripts/test-shelf.sh"),
                set_field("afk_slices_remaining", "1", "0"),
                host.shell(f"printf '\\n## Slices\\n- [x] SLICE-001: built\\n' >> {STATE}"),
                host.shell(f"git add .devrites src scripts && {GIT} commit -qm Build"),
                host.shell("git switch -q older && mkdir -p .devrites"),
                host.shell("git switch -q main"),
                as_engine("references gates.md"),
                set_field("phase", "build", "prove"),
                write("touched-files.md", "evidence.md"),
                as_engine("dispatch.json"),
                set_field("phase", "prove", "seal"),
                write("review.md", "seal.md"),
            )
            self.assertEqual(self.kinds(), ["ship"])
            self.run_program("check", "--gate")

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
            environment = self.host.environment | {"DEVRITES_LSP_LAUNCHER": "npm"}
            subprocess.run(install, cwd=self.project, env=environment, stdout=subprocess.DEVNULL, check=True)
            conversations = self.play(self.host.shell("cd src") + self.forbidden_edit())
            self.assertIn("[edited-history]", conversations[-1])


class InClaudeCode(Cases.Hook):
    host_type = ClaudeCode


class InCodex(Cases.Hook):
    host_type = Codex
