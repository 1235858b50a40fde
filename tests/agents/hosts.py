"""The real Claude Code and Codex, as `run` installs them, driven by a scripted model."""

import fcntl
import json
import os
import pty
import shutil
import signal
import socket
import struct
import subprocess
import termios
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from model import SUBAGENT_TASK, Script, ScriptedModel, ToolCall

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

    def __init__(self, project: Path, home: Path, bin_folder: Path) -> None:
        self.project = project
        self.main_checkout = project
        self.home = home
        self.start_folder = project
        node = shutil.which("node")
        if node is None:
            raise RuntimeError("the hosts need node on PATH")
        # The environment is built from nothing, so that the host can see no key.
        path = os.pathsep.join([str(bin_folder), str(Path(node).parent), "/usr/bin", "/bin"])
        self.environment = {"HOME": str(home), "PATH": path}

    @abstractmethod
    def edit(self, path: str, old: str, new: str) -> list[ToolCall]:
        """Replaces whole lines of a file."""

    @abstractmethod
    def create(self, path: str, text: str) -> list[ToolCall]: ...

    @abstractmethod
    def shell(self, command: str) -> list[ToolCall]: ...

    @abstractmethod
    def shell_with_permission(self, command: str) -> list[ToolCall]: ...

    @abstractmethod
    def start_subagent(self) -> list[ToolCall]: ...

    @abstractmethod
    def configure(self, model_url: str, is_interactive: bool) -> tuple[list[str], dict[str, str]]:
        """Points the host at the model. Gives its arguments and its own variables."""

    def play(self, script: Script, subagent_script: Script | None = None) -> ScriptedModel:
        """Runs one conversation. The model that it gives has all that was said."""
        require_isolation()
        with ScriptedModel(script, subagent_script or []) as model:
            arguments, variables = self.configure(model.url, False)
            try:
                done = subprocess.run(
                    [PROGRAMS / self.name, *arguments],
                    cwd=self.start_folder,
                    env=self.environment | variables,
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    text=True,
                    timeout=TIMEOUT_SECONDS,
                )
            finally:
                model.shutdown()
        if done.returncode != 0 or model.script:
            raise RuntimeError(f"{self.name} stopped early:\n{done.stdout[-1000:]}\n{done.stderr[-1000:]}")
        return model

    @contextmanager
    def at_terminal(self, script: Script) -> Iterator["Terminal"]:
        """Runs a conversation as a person does, and kills the host at the end."""
        require_isolation()
        with ScriptedModel(script, []) as model:
            arguments, variables = self.configure(model.url, True)
            command = [str(PROGRAMS / self.name), *arguments]
            terminal = Terminal(command, self.project, self.environment | variables, model)
            try:
                yield terminal
            finally:
                terminal.kill()
                model.shutdown()


class Terminal:
    def __init__(self, command: list[str], folder: Path, environment: dict[str, str], model: ScriptedModel) -> None:
        self.model = model
        self.keyboard, device = pty.openpty()
        fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("HHHH", 40, 120, 0, 0))
        environment |= {"TERM": "xterm-256color"}
        self.process = subprocess.Popen(
            command, cwd=folder, env=environment, stdin=device, stdout=device, stderr=device, start_new_session=True
        )
        os.close(device)
        self.output = b""
        threading.Thread(target=self.read, daemon=True).start()

    def read(self) -> None:
        with suppress(OSError):
            while output := os.read(self.keyboard, 65536):
                self.output += output
                # A request for the cursor's position.
                if b"\x1b[6n" in output:
                    self.press(b"\x1b[1;1R")

    def press(self, keys: bytes) -> None:
        os.write(self.keyboard, keys)

    def press_enter_until(self, is_done: Callable[[], bool]) -> None:
        """Enter gives a permission or sends a message. A host ignores it for a moment after it has asked."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not is_done():
            if time.monotonic() > deadline:
                raise TimeoutError(self.output[-2000:])
            # Codex first offers a newer model.
            is_offer = b"existing" in self.output
            self.output = b""
            self.press(b"\x1b[B\r" if is_offer else b"\r")
            time.sleep(1)

    def kill(self) -> None:
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        os.close(self.keyboard)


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

    def shell_with_permission(self, command: str) -> list[ToolCall]:
        return self.shell(command)

    def start_subagent(self) -> list[ToolCall]:
        return [ToolCall("Agent", {"description": "Help", "prompt": SUBAGENT_TASK, "run_in_background": False})]

    def configure(self, model_url: str, is_interactive: bool) -> tuple[list[str], dict[str, str]]:
        variables = {
            "ANTHROPIC_BASE_URL": model_url,
            "ANTHROPIC_API_KEY": "none",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        if not is_interactive:
            return ["-p", "go", "--allowedTools", "Read,Write,Edit,Bash"], variables
        first_start = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": ["none"], "rejected": []},
            "projects": {str(self.project): {"hasTrustDialogAccepted": True}},
        }
        (self.home / ".claude.json").write_text(json.dumps(first_start))
        return ["go", "--permission-mode", "default", "--allowedTools", "Read,Write,Edit"], variables


class Codex(Host):
    name = "codex"

    def edit(self, path: str, old: str, new: str) -> list[ToolCall]:
        return patch(f"*** Update File: {self.from_start(path)}\n@@\n{marked('-', old)}{marked('+', new)}")

    def create(self, path: str, text: str) -> list[ToolCall]:
        return patch(f"*** Add File: {self.from_start(path)}\n{marked('+', text)}")

    def from_start(self, path: str) -> str:
        return os.path.relpath(self.project / path, self.start_folder)

    def shell(self, command: str) -> list[ToolCall]:
        # A login shell would take its PATH from /etc/profile.
        return [ToolCall("exec_command", {"cmd": command, "login": False})]

    def shell_with_permission(self, command: str) -> list[ToolCall]:
        escalation = {"sandbox_permissions": "require_escalated", "justification": "It writes"}
        return [ToolCall("exec_command", {"cmd": command, "login": False, **escalation})]

    def start_subagent(self) -> list[ToolCall]:
        return [ToolCall("spawn_agent", {"message": SUBAGENT_TASK}, "multi_agent_v1")]

    def configure(self, model_url: str, is_interactive: bool) -> tuple[list[str], dict[str, str]]:
        (self.home / ".codex").mkdir(exist_ok=True)
        (self.home / ".codex/config.toml").write_text(f"""\
model = "gpt-5.5"
model_provider = "script"

[model_providers.script]
name = "script"
base_url = "{model_url}/v1"
wire_api = "responses"

[projects.{json.dumps(str(self.main_checkout), ensure_ascii=False)}]
trust_level = "trusted"
""")
        if is_interactive:
            return ["--dangerously-bypass-hook-trust", "-s", "read-only", "-a", "on-request", "go"], {}
        return ["exec", "--dangerously-bypass-hook-trust", "-s", "danger-full-access", "go"], {}


def marked(mark: str, text: str) -> str:
    return "".join(f"{mark}{line}\n" for line in text.splitlines())


def patch(body: str) -> list[ToolCall]:
    return [ToolCall("apply_patch", f"*** Begin Patch\n{body}*** End Patch\n")]
