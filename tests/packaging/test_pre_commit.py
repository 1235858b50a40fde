"""The hook, through `pre-commit try-repo`."""

import shutil

from sandbox import CLONE, UNOPTIMISED, Sandbox

WORKSPACE = ".devrites/work/watering-rota"


class PreCommit(Sandbox):
    def try_hook(self, status, project, *staged):
        self.expect(0, "git", "add", *staged, cwd=project)
        env = UNOPTIMISED | {"PRE_COMMIT_HOME": str(self.folder / "pre-commit")}
        return self.expect(status, "pre-commit", "try-repo", "--verbose", CLONE, cwd=project, env=env)

    def test_a_staged_fault_blocks(self):
        output = self.try_hook(1, self.project("faulty"), f"{WORKSPACE}/state.md")
        self.assertIn("error[invalid-afk-counter]", output)
        self.assertNotIn("stub-section", output)

    def test_unstaged_faults_gate_findings_and_the_archive_do_not_block(self):
        project = self.project("faulty")
        shutil.copytree(project / WORKSPACE, project / ".devrites/archive/last-season")
        output = self.try_hook(0, project, f"{WORKSPACE}/tasks.md", ".devrites/archive")
        self.assertIn("warning[task-graph]", output)
        self.assertIn("Checked 1 workspace (1 file)", output)
