"""What real Markdown formatters, with their defaults, leave of the paused example."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

BINARY = os.environ["DEVRITES_LSP"]
TOP = Path(__file__).parents[2]
EXAMPLE = TOP / "examples/paused"
PAUSED = "q-2026-03-05-001"
FORMATTERS = [["prettier", "--write"], ["mdformat"], ["rumdl", "fmt"]]
CAPABILITIES = json.loads((TOP / "tests/integration/support/client/capabilities/helix.json").read_text())


def code_actions(path, needle):
    """The actions that the server offers on the first line of `path` that has `needle`."""
    line = next(number for number, text in enumerate(path.read_text().splitlines()) if needle in text)
    at = {"line": line, "character": 0}
    params = {"textDocument": {"uri": path.as_uri()}, "range": {"start": at, "end": at}, "context": {"diagnostics": []}}
    with subprocess.Popen([BINARY], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        request(server, 1, "initialize", {"capabilities": CAPABILITIES})
        return request(server, 2, "textDocument/codeAction", params)


def request(server, number, method, params):
    body = json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params}).encode()
    server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    server.stdin.flush()
    while True:
        length = int(server.stdout.readline().split(b":")[1])
        server.stdout.readline()
        message = json.loads(server.stdout.read(length))
        if message.get("id") == number and "method" not in message:
            return message["result"]


def apply_fix(path, action):
    """Applies an action whose one edit replaces whole lines."""
    [change] = action["edit"]["documentChanges"]
    [edit] = change["edits"]
    lines = path.read_text().split("\n")
    lines[edit["range"]["start"]["line"] : edit["range"]["end"]["line"] + 1] = [edit["newText"]]
    path.write_text("\n".join(lines))


class Formatters(unittest.TestCase):
    def copy_example(self):
        self.project = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve() / "project"
        shutil.copytree(EXAMPLE, self.project)
        self.questions = self.project / ".devrites/work/seed-swap/questions.md"
        self.state = self.questions.with_name("state.md")

    def run_in_project(self, *command):
        done = subprocess.run(command, cwd=self.project, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def format(self, formatter):
        # rumdl exits 1 over what it cannot mend, such as a long line.
        subprocess.run([*formatter, self.questions, self.state], cwd=self.project, capture_output=True, check=False)
        self.assertIn("\n1. Whoever asks first", self.questions.read_text(), "the options were not unindented")

    def codes(self):
        report = json.loads(self.run_in_project(BINARY, "--check", "--format", "json"))
        return [finding["code"] for finding in report["findings"]]

    def test_the_options_are_still_offered(self):
        for formatter in FORMATTERS:
            with self.subTest(formatter[0]):
                self.copy_example()
                self.format(formatter)
                self.assertEqual(
                    [action["title"] for action in code_actions(self.questions, f"## {PAUSED}")],
                    [
                        "Resolve question",
                        'Resolve with "Whoever asks first"',
                        'Resolve with "The member who was last refused"',
                        "Drop question",
                    ],
                )

    def test_an_answer_is_recorded_and_survives_the_next_formatting(self):
        for formatter in FORMATTERS:
            with self.subTest(formatter[0]):
                self.copy_example()
                self.format(formatter)
                self.run_in_project(BINARY, "resolve", "--human", PAUSED, "Whoever asks first")
                self.format(formatter)
                (self.project / "answers").write_text(f"{PAUSED}: Whoever asks first\n")
                self.assertIn("already applied", self.run_in_project(BINARY, "resolve", "--batch", "answers"))
                self.assertNotIn("awaiting_human", self.state.read_text())
                self.assertEqual(set(self.codes()) - {"unread-field"}, {"open-question"})

    def test_the_fix_for_indented_fields_survives_every_formatter(self):
        self.copy_example()
        self.format(FORMATTERS[0])
        [fix] = [action for action in code_actions(self.questions, "   answered_at:") if action.get("isPreferred")]
        apply_fix(self.questions, fix)
        for formatter in FORMATTERS:
            self.format(formatter)
            self.assertEqual(self.codes(), ["open-question", "open-question"], formatter[0])

    def test_the_documented_settings_keep_prettier_and_rumdl_off(self):
        self.copy_example()
        before = self.questions.read_text()
        (self.project / ".prettierignore").write_text(".devrites/\n")
        (self.project / ".rumdl.toml").write_text('[global]\nexclude = [".devrites"]\n')
        for command in [["prettier", "--write"], ["rumdl", "fmt"]]:
            for target in [".", str(self.questions.relative_to(self.project))]:
                subprocess.run([*command, target], cwd=self.project, capture_output=True, check=False)
                self.assertEqual(self.questions.read_text(), before, f"{command[0]} {target}")
