"""The real Claude Code and Codex, as `run` installs them, driven by a scripted model."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
from abc import ABC, abstractmethod
from pathlib import Path

from model import ScriptedModel, ToolCall

PROGRAMS = Path(__file__).resolve().parent / "node_modules/.bin"
TIMEOUT_SECONDS = 300


def require_isolation() -> None:
    """A host would try its maker's services, so it runs only where there is no network to reach."""
    interfaces = [name for _, name in socket.if_nameindex()]
    if interfaces != ["lo"]:
        raise RuntimeError(f"a host may only run with loopback alone, not with {interfaces}; use tests/agents/run")


class Host(ABC):
    """Knows how its model spells a tool call, and how to play a script of them in a project."""

    name: str

    def __init__(self, project: Path) -> None:
        self.project = project

    @abstractmethod
    def edit(self, path: str, old: str, new: str) -> list[ToolCall]:
        """Replaces whole lines of a file."""

    @abstractmethod
    def create(self, path: str, text: str) -> list[ToolCall]: ...

    @abstractmethod
    def shell(self, command: str) -> list[ToolCall]: ...

    @abstractmethod
    def configure(self, home: Path, model_url: str) -> tuple[list[str], dict[str, str]]:
        """Points the host at the model. Gives its arguments and its own variables."""

    def play(self, script: list[ToolCall], bin_folder: Path) -> list[str]:
        """Runs one conversation with `bin_folder` first on PATH. Gives its text as each request held it."""
        require_isolation()
        node = shutil.which("node")
        if node is None:
            raise RuntimeError("the hosts need node on PATH")
        path = os.pathsep.join([str(bin_folder), str(Path(node).parent), "/usr/bin", "/bin"])
        with tempfile.TemporaryDirectory() as home, ScriptedModel(script) as model:
            arguments, variables = self.configure(Path(home), model.url)
            try:
                # The environment is built from nothing, so that the host can see no key.
                done = subprocess.run(
                    [PROGRAMS / self.name, *arguments],
                    cwd=self.project,
                    env={"HOME": home, "PATH": path, **variables},
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    text=True,
                    timeout=TIMEOUT_SECONDS,
                )
            finally:
                model.shutdown()
        if done.returncode != 0 or model.script:
            raise RuntimeError(f"{self.name} stopped early:\n{done.stdout[-1000:]}\n{done.stderr[-1000:]}")
        return model.conversations


class ClaudeCode(Host):
    name = "claude"

    def edit(self, path: str, old: str, new: str) -> list[ToolCall]:
        file = {"file_path": str(self.project / path)}
        # It refuses to edit a file that it has not read.
        return [ToolCall("Read", file), ToolCall("Edit", {**file, "old_string": old, "new_string": new})]

    def create(self, path: str, text: str) -> list[ToolCall]:
        return [ToolCall("Write", {"file_path": str(self.project / path), "content": text})]

    def shell(self, command: str) -> list[ToolCall]:
        return [ToolCall("Bash", {"command": command})]

    def configure(self, home: Path, model_url: str) -> tuple[list[str], dict[str, str]]:
        variables = {
            "ANTHROPIC_BASE_URL": model_url,
            "ANTHROPIC_API_KEY": "none",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        return ["-p", "go", "--allowedTools", "Read,Write,Edit,Bash"], variables


class Codex(Host):
    name = "codex"

    def edit(self, path: str, old: str, new: str) -> list[ToolCall]:
        return patch(f"*** Update File: {path}\n@@\n{marked('-', old)}{marked('+', new)}")

    def create(self, path: str, text: str) -> list[ToolCall]:
        return patch(f"*** Add File: {path}\n{marked('+', text)}")

    def shell(self, command: str) -> list[ToolCall]:
        # A login shell would take its PATH from /etc/profile.
        return [ToolCall("exec_command", {"cmd": command, "login": False})]

    def configure(self, home: Path, model_url: str) -> tuple[list[str], dict[str, str]]:
        (home / ".codex").mkdir()
        (home / ".codex/config.toml").write_text(f"""\
model = "gpt-5.5"
model_provider = "script"

[model_providers.script]
name = "script"
base_url = "{model_url}/v1"
wire_api = "responses"

[projects.{json.dumps(str(self.project), ensure_ascii=False)}]
trust_level = "trusted"
""")
        return ["exec", "--dangerously-bypass-hook-trust", "-s", "danger-full-access", "go"], {}


def marked(mark: str, text: str) -> str:
    return "".join(f"{mark}{line}\n" for line in text.splitlines())


def patch(body: str) -> list[ToolCall]:
    return [ToolCall("apply_patch", f"*** Begin Patch\n{body}*** End Patch\n")]
