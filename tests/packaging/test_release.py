"""What release.yml must agree with."""

import json
import runpy

import yaml
from sandbox import CLONE, VERSION, Sandbox

JOBS = yaml.safe_load((CLONE / ".github/workflows/release.yml").read_text())["jobs"]


class ReleaseWorkflow(Sandbox):
    def test_only_the_tag_of_this_version_is_released(self):
        script = JOBS["version"]["steps"][-1]["run"]
        for tag, status in [(f"v{VERSION}", 0), (f"v{VERSION}1", 1)]:
            self.env["GITHUB_REF_NAME"] = tag
            self.expect(status, "bash", "-e", "-c", script, cwd=CLONE)

    def test_the_extension_has_the_same_version(self):
        self.assertEqual(json.loads((CLONE / "editors/vscode/package.json").read_text())["version"], VERSION)

    def test_it_builds_each_platform_that_the_launcher_depends_on(self):
        platforms = runpy.run_path(str(CLONE / "packaging/pack.py"))["PLATFORMS"]
        built = {row["rust"]: tuple(row["vscode"].split("-")) for row in JOBS["build"]["strategy"]["matrix"]["include"]}
        self.assertEqual(built, platforms)
