"""The npm packages and their launcher. npm runs offline, so it asks no registry for the other platforms."""

import json
import signal
import tarfile
from pathlib import Path

from installed import Installed
from sandbox import HOST, VERSION, release_file

LAUNCHER = f"devrites-lsp-{VERSION}.tgz"
LINUX = "devrites-lsp-linux-*.tgz"


def manifest(package):
    with tarfile.open(package) as archive:
        return json.load(archive.extractfile("package/package.json"))


class Npm(Installed):
    def install(self, *packages):
        """Installs globally, and gives the launcher."""
        prefix = self.folder / "global"
        self.expect(0, "npm", "install", "--offline", "--global", "--prefix", prefix, *packages)
        return prefix / "bin/devrites-lsp"

    def install_stand_in(self, script):
        [package] = self.pack_stand_in(HOST, "devrites-lsp", f"#!/bin/sh\n{script}\n").glob(LINUX)
        return self.install(release_file(LAUNCHER), package)

    def test_a_global_install(self):
        launcher = self.install(release_file(LAUNCHER), release_file(LINUX))
        self.assert_works(launcher)
        self.assert_sets_up(launcher, moves=self.folder / "global")

    def test_an_install_in_a_project(self):
        (self.folder / "package.json").write_text("{}")
        self.expect(0, "npm", "install", "--offline", "--save-dev", release_file(LAUNCHER), release_file(LINUX))
        self.assert_works(self.folder / "node_modules/.bin/devrites-lsp")

    def test_the_launcher_names_a_binary_that_needs_no_node(self):
        launcher = self.install(release_file(LAUNCHER), release_file(LINUX))
        binary = Path(self.expect(0, launcher, "--binary-path").removesuffix("\n"))
        self.env["PATH"] = ""
        self.assertIn(VERSION, self.expect(0, binary, "--version"))

    def test_the_launcher_depends_on_this_platform_and_nothing_runs_at_install(self):
        launcher, platform = manifest(release_file(LAUNCHER)), manifest(release_file(LINUX))
        self.assertEqual(launcher["optionalDependencies"][platform["name"]], platform["version"])
        self.assertNotIn("scripts", launcher | platform)
        self.assertNotIn("dependencies", launcher | platform)

    def test_the_package_of_another_platform_is_refused(self):
        [package] = self.pack_stand_in("aarch64-pc-windows-msvc", "devrites-lsp.exe", "").glob("*.tgz")
        self.assertEqual(package.name, f"devrites-lsp-win32-arm64-{VERSION}.tgz")
        (self.folder / "package.json").write_text("{}")
        self.assertIn("EBADPLATFORM", self.expect(1, "npm", "install", "--offline", package))

    def test_without_its_binary_the_launcher_says_what_to_install(self):
        output = self.expect(2, self.install(release_file(LAUNCHER)), "--check")
        self.assertRegex(output, "the package @devrites-lsp/linux-.* is not installed")

    def test_a_binary_that_cannot_run_is_reported(self):
        launcher = self.install_stand_in("")
        Path(self.expect(0, launcher, "--binary-path").removesuffix("\n")).chmod(0o644)
        self.assertIn("cannot run", self.expect(2, launcher, "--check"))

    def test_the_binary_is_told_of_the_launcher(self):
        self.assertEqual(self.expect(0, self.install_stand_in('echo "$DEVRITES_LSP_LAUNCHER"')), "npm\n")

    def test_a_signal_reaches_the_binary_and_is_no_success(self):
        launcher = self.start(self.install_stand_in("echo started; exec cat"))
        self.assertEqual(launcher.stdout.readline(), b"started\n")
        launcher.send_signal(signal.SIGTERM)
        self.assertEqual(launcher.wait(), 128 + signal.SIGTERM)
        # The pipe ends only once the binary has gone too.
        self.assertEqual(launcher.stdout.read(), b"")
