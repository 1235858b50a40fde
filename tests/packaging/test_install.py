"""`cargo install`, and a release's archive and wheel."""

import sys

from installed import Installed
from sandbox import CLONE, release_file


class Cargo(Installed):
    def install(self, *source):
        self.allow_rust()
        self.expect(0, "cargo", "install", "--locked", "--root", self.folder, *source)
        return self.folder / "bin/devrites-lsp"

    def test_from_a_path(self):
        self.assert_works(self.install("--path", CLONE))

    def test_from_a_git_url(self):
        binary = self.install("--git", CLONE.as_uri(), "devrites-lsp")
        self.assert_works(binary)
        self.assert_sets_up(binary)

    def test_a_crate_has_the_files_that_init_installs(self):
        self.allow_rust()
        packed = self.expect(0, "cargo", "package", "--locked", "--list", cwd=CLONE).splitlines()
        needed = self.expect(0, "git", "ls-files", "editors/neovim", "editors/helix", "server", cwd=CLONE)
        self.assertLessEqual(set(needed.splitlines()), set(packed))


class Release(Installed):
    def test_the_archive_holds_a_static_binary(self):
        binary = self.unpack_archive()
        self.assertNotIn("(NEEDED)", self.expect(0, "readelf", "--dynamic", binary))
        self.assert_works(binary)
        self.assert_sets_up(binary)

    def test_the_wheel_installs_that_same_binary(self):
        self.expect(0, sys.executable, "-m", "venv", "venv")
        wheel = release_file("devrites_lsp-*-py3-none-manylinux*.whl")
        self.expect(0, self.folder / "venv/bin/pip", "install", "--no-index", wheel)
        self.assertTrue(any(self.folder.glob("venv/**/devrites_lsp-*.dist-info/licenses/LICENSE")))
        binary = self.folder / "venv/bin/devrites-lsp"
        self.expect(0, "cmp", binary, self.unpack_archive())
        self.assert_works(binary)
        self.assert_sets_up(binary, moves=self.folder / "venv")
