"""A fresh clone of this repository, and projects outside it."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]

# An install is tested for what it builds and where it puts it, so it need not wait for the optimiser.
UNOPTIMISED = {
    "CARGO_PROFILE_RELEASE_OPT_LEVEL": "0",
    "CARGO_PROFILE_RELEASE_LTO": "off",
    "CARGO_PROFILE_RELEASE_CODEGEN_UNITS": "16",
}

_scratch = tempfile.TemporaryDirectory(prefix="devrites-packaging-")
CLONE = Path(_scratch.name) / "clone"
subprocess.run(["git", "clone", "--quiet", REPOSITORY, CLONE], check=True)


class Sandbox(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def expect(self, status, *command, cwd=None, env=None):
        """Runs a command that must exit with `status`, and gives all that it printed."""
        done = run(*command, cwd=cwd or self.folder, env=env)
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def project(self, example):
        """A copy of an example, as a Git repository of its own."""
        project = shutil.copytree(CLONE / "examples" / example, self.folder / example)
        self.expect(0, "git", "init", "--quiet", cwd=project)
        return project

    def assert_checks_the_examples(self, binary):
        self.assertIn("Checked 1 workspace", self.expect(0, binary, "--check", cwd=self.project("paused")))
        self.assertIn("error[stub-section]", self.expect(1, binary, "--check", cwd=self.project("faulty")))


def run(*command, cwd, env=None):
    env = {**os.environ, **(env or {})}
    return subprocess.run(command, cwd=cwd, env=env, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
