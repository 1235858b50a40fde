"""The steps of action.yml, run as a GitHub runner runs them."""

import re

import yaml
from sandbox import CLONE, UNOPTIMISED, Sandbox, run

ACTION = yaml.safe_load((CLONE / "action.yml").read_text())
STUB = "::error file={}.devrites/work/watering-rota/plan.md,line=1,"


class Action(Sandbox):
    def act(self, status, workspace, inputs=None):
        """Runs the steps until one fails. The action must end with `status`; gives the last step's output."""
        defaults = {name: declared["default"] for name, declared in ACTION["inputs"].items()}
        context = {f"inputs.{name}": value for name, value in (defaults | (inputs or {})).items()}
        context["github.action_path"] = str(CLONE)

        def expand(text):
            return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: context[match[1]], text)

        for step in ACTION["runs"]["steps"]:
            env = {name: expand(value) for name, value in step.get("env", {}).items()}
            env |= UNOPTIMISED | {"RUNNER_TEMP": str(self.folder)}
            cwd = workspace / expand(step.get("working-directory", "."))
            done = run(step["shell"], "-eo", "pipefail", "-c", expand(step["run"]), cwd=cwd, env=env)
            if done.returncode:
                break
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def test_a_fresh_clone_with_faults_fails_with_annotations(self):
        self.assertIn(STUB.format("examples/faulty/"), self.act(1, CLONE, {"path": "examples/faulty"}))

    def test_the_default_path_is_the_project(self):
        self.assertIn(STUB.format(""), self.act(1, self.project("faulty")))

    def test_warnings_fail_unless_allowed(self):
        project = self.project("paused")
        self.assertIn("::warning ", self.act(1, project))
        self.assertIn("::warning ", self.act(0, project, {"deny-warnings": "false"}))

    def test_the_gate_makes_an_error_of_a_blocking_question(self):
        output = self.act(1, self.project("paused"), {"gate": "true", "deny-warnings": "false"})
        self.assertRegex(output, "::error .*title=open-question")

    def test_a_misspelt_switch_is_refused(self):
        self.assertIn("gate must be true or false", self.act(2, self.project("paused"), {"gate": "yes"}))

    def test_a_path_is_never_shell_code(self):
        self.assertIn("$(echo .)", self.act(2, self.project("paused"), {"path": "$(echo .)"}))

    def test_a_project_without_a_root_is_not_called_clean(self):
        self.assertIn("no .devrites", self.act(2, CLONE))
