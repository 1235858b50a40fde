"""The hook, which runs twice for each call of an agent."""

import json
import os
import subprocess
import time
from pathlib import Path
from statistics import median

from . import report, workload
from .sampling import sample
from .setting import MANY, Setting

SECONDS = 2


class Host:
    """Sends a call's events as Claude Code does, with a cache folder of its own."""

    def __init__(self, setting: Setting, project: Path) -> None:
        self.server = setting.server
        self.project = project
        self.environment = {**os.environ, "XDG_CACHE_HOME": str(setting.scratch / "cache")}

    def run(self, argument: str, text: str = "") -> tuple[float, bytes]:
        """How long the program took, and what it printed."""
        started = time.perf_counter()
        done = subprocess.run(
            [self.server, argument], input=text.encode(), stdout=subprocess.PIPE, env=self.environment, check=True
        )
        return time.perf_counter() - started, done.stdout

    def call(self, tool: str, tool_input: dict[str, str], written: Path | None = None) -> tuple[float, float]:
        """The times before and after the call. If it has `written` a file, it must be told of a fault there."""
        event = {"session_id": "s", "tool_use_id": "t", "cwd": str(self.project), "tool_name": tool}
        before, after = (
            json.dumps({**event, "hook_event_name": name, "tool_input": tool_input})
            for name in ("PreToolUse", "PostToolUse")
        )
        time_before, denial = self.run("hook", before)
        if written:
            with workload.replaced_file(written, tool_input["content"]):
                time_after, reply = self.run("hook", after)
        else:
            time_after, reply = self.run("hook", after)
        if denial or (b"unknown-status" in reply) != bool(written):
            raise RuntimeError(f"the hook's replies to {tool} were {denial!r} and {reply!r}")
        return time_before, time_after

    def medians(self, tool: str, tool_input: dict[str, str], written: Path | None = None) -> dict[str, float]:
        before, after = zip(*sample(lambda: self.call(tool, tool_input, written), SECONDS), strict=True)
        return {"before": median(before), "after": median(after)}

    def bare_start(self) -> float:
        return median(sample(lambda: self.run("--version")[0], SECONDS))

    def turn(self) -> dict[str, float]:
        """The times at the start and at the end of a turn, each of which is noted."""

        def both() -> tuple[float, float]:
            event = {"session_id": "s", "cwd": str(self.project)}
            start, _ = self.run("hook", json.dumps({**event, "hook_event_name": "UserPromptSubmit"}))
            end, _ = self.run("hook", json.dumps({**event, "hook_event_name": "Stop"}))
            return start, end

        starts, ends = zip(*sample(both, SECONDS), strict=True)
        return {"the start": median(starts), "the end": median(ends)}


def calls(setting: Setting) -> None:
    for count in (1, MANY):
        project = setting.project(count)
        host = Host(setting, project)
        state = project / ".devrites/work" / (project / ".devrites/ACTIVE").read_text().strip() / "state.md"
        report.heading(f"The hook, {count:,} workspace{'s' if count > 1 else ''}")
        bare = host.bare_start()
        report.row("--version", report.milliseconds(bare))

        # This comes first, so that the other calls are those of a conversation that the hook follows.
        faulty = {"file_path": str(state), "content": state.read_text().replace("running", "runing")}
        for moment, seconds in host.medians("Write", faulty, state).items():
            report.row(f"{moment} an edit of state.md", report.milliseconds(seconds))
        for moment, seconds in host.turn().items():
            report.row(f"{moment} of a turn", report.milliseconds(seconds))

        unrelated = {
            "a read of a source file": host.medians("Read", {"file_path": str(project / "a.rs")}),
            "an edit of a source file": host.medians("Write", {"file_path": str(project / "a.rs"), "content": "x"}),
            "a command that changes nothing": host.medians("Bash", {"command": "cargo test"}),
        }
        for label, times in unrelated.items():
            for moment, seconds in times.items():
                report.row(f"{moment} {label}", report.milliseconds(seconds), report.times(seconds, bare))
