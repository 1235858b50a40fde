"""`cargo install`, and the binary of a release."""

import os
from pathlib import Path

from sandbox import CLONE, UNOPTIMISED, Sandbox


class Install(Sandbox):
    def install(self, *source):
        self.expect(0, "cargo", "install", "--locked", "--root", self.folder, *source, env=UNOPTIMISED)
        return self.folder / "bin/devrites-lsp"

    def test_from_a_path(self):
        self.assert_checks_the_examples(self.install("--path", CLONE))

    def test_from_a_git_url(self):
        self.assert_checks_the_examples(self.install("--git", CLONE.as_uri(), "devrites-lsp"))

    def test_the_linux_release_is_static(self):
        target = self.expect(0, "rustc", "--print", "host-tuple").strip()
        self.expect(0, CLONE / ".ci/build-release", target)
        binary = Path(os.environ["CARGO_TARGET_DIR"], target, "release/devrites-lsp")
        self.assertNotIn("(NEEDED)", self.expect(0, "readelf", "--dynamic", binary))
        self.assert_checks_the_examples(binary)
