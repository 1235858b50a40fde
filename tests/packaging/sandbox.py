"""A fresh clone of this repository, the files of a release, and projects outside both."""

import functools
import os
import shutil
import subprocess
import tempfile
import tomllib
import unittest
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
BUILDS = REPOSITORY / os.environ.get("CARGO_TARGET_DIR", "target")
HOST = subprocess.check_output(["rustc", "--print", "host-tuple"], text=True).strip()
VERSION = tomllib.loads((REPOSITORY / "Cargo.toml").read_text())["package"]["version"]

# A way that compiles is tested for what it builds and where it puts it. So it need not wait for the optimiser,
# and can share its dependencies with the other ways.
CHEAP_BUILD = {
    "CARGO_TARGET_DIR": str(BUILDS / "packaging"),
    "CARGO_PROFILE_RELEASE_OPT_LEVEL": "0",
    "CARGO_PROFILE_RELEASE_LTO": "off",
    "CARGO_PROFILE_RELEASE_CODEGEN_UNITS": "16",
}

# The PATH of a user who has neither Rust nor an earlier install.
PATH_WITHOUT_RUST = os.pathsep.join(
    folder
    for folder in os.get_exec_path()
    if not any(shutil.which(program, path=folder) for program in ("cargo", "rustc", "devrites-lsp"))
)

_scratch = tempfile.TemporaryDirectory(prefix="devrites-packaging-")
CLONE = Path(_scratch.name) / "clone"
subprocess.run(["git", "clone", "--quiet", REPOSITORY, CLONE], check=True)


@functools.cache
def release_folder():
    """This machine's part of a release. It is built in the checkout, where the other stages have left the binary."""
    folder = Path(_scratch.name) / "dist"
    subprocess.run([REPOSITORY / ".ci/build-release", HOST, folder], check=True)
    subprocess.run([REPOSITORY / "packaging/pack.py", folder, "launcher"], check=True)
    return folder


def release_file(pattern):
    [file] = release_folder().glob(pattern)
    return file


class Sandbox(unittest.TestCase):
    def setUp(self):
        # With a space, as many users' folders have.
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="devrites user ")))
        self.env = {"PATH": PATH_WITHOUT_RUST}

    def allow_rust(self):
        self.env |= CHEAP_BUILD | {"PATH": os.environ["PATH"]}

    def expect(self, status, *command, cwd=None):
        """Runs a command that must exit with `status`, and gives all that it printed."""
        done = run(*command, cwd=cwd or self.folder, env=self.env)
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def project(self, example):
        """A copy of an example, as a Git repository of its own."""
        project = shutil.copytree(CLONE / "examples" / example, Path(tempfile.mkdtemp(dir=self.folder), example))
        self.expect(0, "git", "init", "--quiet", cwd=project)
        return project

    def unpack_archive(self):
        """Installs the release's archive, and gives the binary."""
        folder = self.folder / "bin"
        folder.mkdir()
        self.expect(0, "tar", "-xzf", release_file(f"devrites-lsp-{HOST}.tar.gz"), "-C", folder)
        return folder / "devrites-lsp"

    def pack_stand_in(self, target, name, text):
        """Packs a script in the place of a target's binary, and gives the folder of the packages."""
        binary = self.folder / name
        binary.write_text(text)
        binary.chmod(0o755)
        self.expect(0, CLONE / "packaging/pack.py", self.folder / "packed", "binary", target, self.folder)
        return self.folder / "packed"


def run(*command, cwd, env):
    env = os.environ | env
    return subprocess.run(command, cwd=cwd, env=env, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
