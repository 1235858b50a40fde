"""As much of a GitHub runner as action.yml uses."""

import os
import re
import shutil
import tempfile
from pathlib import Path

import yaml
from sandbox import CLONE, run

ACTION = yaml.safe_load((CLONE / "action.yml").read_text())


class Job:
    """One job on a new machine. `cache` is a folder that outlives it."""

    def __init__(self, folder, cache, env, github):
        self.temp = Path(tempfile.mkdtemp(dir=folder))
        self.cache = cache
        self.env = env | {
            "GITHUB_ACTION_PATH": github["action_path"],
            "GITHUB_SERVER_URL": github["server_url"],
            "GITHUB_OUTPUT": str(self.temp / "output"),
            "GITHUB_PATH": str(self.temp / "path"),
            "RUNNER_TEMP": str(self.temp),
        }
        self.context = {f"github.{name}": value for name, value in github.items()} | {"runner.temp": str(self.temp)}
        self.log = ""

    def use_action(self, workspace, inputs, steps=ACTION["runs"]["steps"]):
        """Runs the action's steps until one fails, and gives the last exit status."""
        for name, declared in ACTION["inputs"].items():
            self.context[f"inputs.{name}"] = inputs.get(name, declared["default"])
        for step in steps:
            if "if" in step and not self.holds(step["if"]):
                continue
            self.log += f"Step: {step['name']}\n"
            if "uses" in step:
                self.use_cache(step)
            elif status := self.run_step(step, workspace):
                return status
        return 0

    def run_step(self, step, workspace):
        outputs, paths = Path(self.env["GITHUB_OUTPUT"]), Path(self.env["GITHUB_PATH"])
        outputs.write_text("")
        paths.write_text("")
        env = self.env | {name: self.expand(value) for name, value in step.get("env", {}).items()}
        cwd = workspace / self.expand(step.get("working-directory", "."))
        done = run(step["shell"], "-eo", "pipefail", "-c", self.expand(step["run"]), cwd=cwd, env=env)
        self.log += done.stdout
        for line in outputs.read_text().splitlines():
            name, value = line.split("=", 1)
            self.context[f"steps.{step['id']}.outputs.{name}"] = value
        for line in paths.read_text().splitlines():
            self.env["PATH"] = line + os.pathsep + self.env["PATH"]
        return done.returncode

    def use_cache(self, step):
        path, entry = self.expand(step["with"]["path"]), self.cache / self.expand(step["with"]["key"])
        action, _version = step["uses"].split("@")
        if action == "actions/cache/save":
            shutil.copytree(path, entry)
        elif action != "actions/cache/restore":
            raise NotImplementedError(action)
        elif entry.exists():
            shutil.copytree(entry, path, dirs_exist_ok=True)
            self.context[f"steps.{step['id']}.outputs.cache-hit"] = "true"

    def holds(self, condition):
        """Knows only `A != 'x' && B != 'y'`. An output that was never set is empty."""
        comparisons = [re.fullmatch(r"(steps\.\S+) != '(.*)'", part) for part in condition.split(" && ")]
        return all(self.context.get(match[1], "") != match[2] for match in comparisons)

    def expand(self, text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: self.context[match[1]], text)
