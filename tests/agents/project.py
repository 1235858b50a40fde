"""A fresh copy of examples/paused, with the hook installed for a host."""

import json
import os
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from hosts import TIMEOUT_SECONDS, Host
from model import Script

BINARY = Path(os.environ["DEVRITES_LSP"])
EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
WORKSPACE = ".devrites/work/seed-swap"
STATE, QUESTIONS = f"{WORKSPACE}/state.md", f"{WORKSPACE}/questions.md"
PAUSED_ON = "q-2026-03-05-001"
GIT = "git -c user.name=test -c user.email=test@example.invalid"


class ProjectCase(unittest.TestCase):
    host_type: type[Host]

    def setUp(self) -> None:
        scratch = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.project = scratch / "allotment é"
        shutil.copytree(EXAMPLES / "paused", self.project)
        self.bin, home = scratch / "bin", scratch / "home"
        self.bin.mkdir()
        home.mkdir()
        (self.bin / "devrites-lsp").symlink_to(BINARY)
        self.host = self.host_type(self.project, home, self.bin)
        self.run_shell(f"git init -qb main && git add -A && {GIT} commit -qm Start")
        self.run_program("hook", "install", self.host.name)

    def run_shell(self, command: str) -> str:
        return subprocess.check_output(command, shell=True, cwd=self.project, env=self.host.environment, text=True)

    def run_program(self, *arguments: str) -> str:
        command = [str(BINARY), *arguments]
        return subprocess.check_output(command, cwd=self.project, env=self.host.environment, text=True)

    def kinds(self) -> list[str]:
        items = json.loads(self.run_program("inbox", "--format", "json"))["items"]
        return [item["kind"] for item in items if item["state"] != "open"]

    def resume(self, question: str = PAUSED_ON, answer: str = "Whoever asks first") -> None:
        self.run_program("resolve", "--human", question, answer)
        # The log gives an answer's time in seconds. Unlike a real model, ours can end a whole turn within that second.
        time.sleep(1 - time.time() % 1)

    def read(self, path: str) -> str:
        return (self.project / path).read_text()

    def play(self, script: Script) -> list[str]:
        return self.host.play(script).conversations

    def wait_for_kinds(self, kinds: list[str]) -> None:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while self.kinds() != kinds:
            self.assertLess(time.monotonic(), deadline, self.kinds())
            time.sleep(0.1)
