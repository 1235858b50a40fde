"""The hooks, as pre-commit runs them for `git commit`."""

import os
import shutil

import yaml
from sandbox import CLONE, Sandbox

WORKSPACE = ".devrites/work/seed-swap"


class PreCommit(Sandbox):
    def setUp(self):
        super().setUp()
        self.env["PATH"] += os.pathsep + str(self.unpack_archive().parent)
        self.env |= {"PRE_COMMIT_HOME": str(self.folder / "pre-commit"), "GIT_CONFIG_GLOBAL": os.devnull}

    def start(self, example, hook="devrites-lsp-system"):
        """Commits an example, and then installs the hook in it."""
        self.top = self.project(example)
        revision = self.expect(0, "git", "rev-parse", "HEAD", cwd=CLONE).strip()
        repository = {"repo": str(CLONE), "rev": revision, "hooks": [{"id": hook, "verbose": True}]}
        (self.top / ".pre-commit-config.yaml").write_text(yaml.safe_dump({"repos": [repository]}))
        self.git("config", "user.name", "Test")
        self.git("config", "user.email", "test@example.com")
        self.git("add", ".")
        self.commit(0)
        self.expect(0, "pre-commit", "install", cwd=self.top)

    def git(self, *arguments):
        self.expect(0, "git", *arguments, cwd=self.top)

    def commit(self, status, *options):
        return self.expect(status, "git", "commit", "--message", "Change", *options, cwd=self.top)

    def answer_by_hand(self):
        questions = self.top / WORKSPACE / "questions.md"
        text = questions.read_text().replace("status: open", "status: answered", 1)
        answer = "answered_at: 2026-03-05T10:00:00Z\nanswer: Whoever asks first\n"
        questions.write_text(text.replace("answered_at:\nanswer:\n", answer, 1))

    def test_the_hook_that_builds_needs_no_installed_binary(self):
        (self.folder / "bin/devrites-lsp").unlink()
        self.allow_rust()
        self.start("paused", hook="devrites-lsp")
        self.git("rm", f"{WORKSPACE}/plan.md")
        self.assertIn("Checked 1 workspace", self.commit(1))

    def test_an_answer_that_leaves_its_pause_behind_blocks(self):
        self.start("paused")
        self.answer_by_hand()
        self.assertIn("error[awaiting-closed-question]", self.commit(1, "--all"))

    def test_a_resolve_passes_only_if_both_of_its_files_are_staged(self):
        self.start("paused")
        self.expect(0, "devrites-lsp", "resolve", "q-2026-03-05-001", "Yes", cwd=self.top)
        self.git("add", f"{WORKSPACE}/questions.md")
        self.assertIn("error[awaiting-closed-question]", self.commit(1))
        self.assertIn("Checked 1 workspace", self.commit(0, "--all"))

    def test_a_deletion_blocks_however_it_is_staged(self):
        self.start("paused")
        (self.top / WORKSPACE / "plan.md").unlink()
        # With --all, Git stages into an index of its own, which only GIT_INDEX_FILE names.
        self.assertIn("plan.md", self.commit(1, "--all"))
        self.git("rm", f"{WORKSPACE}/plan.md")
        self.assertIn("plan.md", self.commit(1))

    def test_a_deletion_in_a_range_of_commits_is_found(self):
        self.start("paused")
        self.git("rm", f"{WORKSPACE}/plan.md")
        self.commit(0, "--no-verify")
        output = self.expect(1, "pre-commit", "run", "--from-ref", "HEAD~", "--to-ref", "HEAD", cwd=self.top)
        self.assertIn("plan.md", output)

    def test_warnings_unstaged_faults_and_other_workspaces_do_not_block(self):
        self.start("paused")
        shutil.copytree(CLONE / "examples/faulty/.devrites/work", self.top / ".devrites/work", dirs_exist_ok=True)
        (self.top / WORKSPACE / "notes.md").write_text("# Notes\n\nAsk the committee.\n")
        self.git("add", f"{WORKSPACE}/notes.md")
        self.answer_by_hand()
        output = self.commit(0)
        self.assertIn("warning[open-question]", output)
        self.assertIn("Checked 1 workspace", output)

    def test_a_commit_outside_devrites_passes_beside_a_broken_workspace(self):
        self.start("faulty")
        (self.top / "notes.txt").write_text("Water on Sundays.\n")
        self.git("add", "notes.txt")
        self.assertIn("Checked 0 workspaces", self.commit(0))

    def test_archiving_a_broken_workspace_passes(self):
        self.start("faulty")
        (self.top / ".devrites/archive").mkdir()
        self.git("mv", ".devrites/work/watering-rota", ".devrites/archive")
        self.assertIn("Checked 0 workspaces", self.commit(0))

    def test_all_files_checks_every_workspace(self):
        self.start("faulty")
        self.assertIn("error[stub-section]", self.expect(1, "pre-commit", "run", "--all-files", cwd=self.top))
