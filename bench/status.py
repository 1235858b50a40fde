"""What the status of many workspaces costs: memory, bytes sent to the editor, and time in its view."""

import json
import subprocess

from . import report, workload
from .buffer import opened
from .client import Client
from .serving import QUESTIONS
from .setting import MANY, OURS, Setting

STATUS_CHANGED = "devrites/statusChanged"
# Long enough to count a notification that is held back after the last key.
NOTIFICATION_SECONDS = 2


def memory(setting: Setting) -> None:
    for label, files in {"no findings": workload.workspace, "36,000 findings": workload.untraced}.items():
        project = setting.project(MANY, files)
        with opened(setting.language_servers()[OURS], project, "questions.md", QUESTIONS) as buffer:
            report.heading(f"The server's peak memory, {MANY:,} workspaces with {label}")
            report.row("at rest", report.megabytes(buffer.client.peak_bytes()))
            for method in ("devrites/status", "devrites/review"):
                buffer.client.ask(method, {})
                buffer.client.await_answers()
                buffer.client.settle()
                report.row(f"after `{method}`", report.megabytes(buffer.client.peak_bytes()))


def status_bytes(client: Client, seconds: float) -> int:
    before = client.received_bytes[STATUS_CHANGED]
    client.listen(seconds)
    return client.received_bytes[STATUS_CHANGED] - before


def bytes_after_enter(setting: Setting) -> dict[str, int]:
    project = setting.project(MANY)
    with (
        workload.replaced(project, "state.md", workload.STATE) as path,
        Client(setting.language_servers()[OURS], project, {"managesBuffers": True}) as client,
    ):
        document = {"uri": path.as_uri()}
        item = {**document, "languageId": "markdown", "version": 1, "text": workload.STATE}
        client.notify("textDocument/didOpen", {"textDocument": item})
        # As an editor does at its start. The first status is always whole, and must not be counted.
        client.ask("devrites/status", {})
        client.await_answers()
        client.settle()
        client.listen(NOTIFICATION_SECONDS)

        # A new line under the title moves the phase, whose location is part of the status.
        position = {"line": 1, "character": 0}
        change = {"range": {"start": position, "end": position}, "text": "\n"}
        versioned = {**document, "version": 2}
        client.notify("textDocument/didChange", {"textDocument": versioned, "contentChanges": [change]})
        first_second = status_bytes(client, 1)
        later = status_bytes(client, NOTIFICATION_SECONDS - 1)

        path.write_text(workload.STATE.replace("\n", "\n\n", 1))
        client.notify("textDocument/didSave", {"textDocument": document})
        return {
            "within 1 s": first_second,
            f"within {NOTIFICATION_SECONDS} s": first_second + later,
            f"within {NOTIFICATION_SECONDS} s of saving it": status_bytes(client, NOTIFICATION_SECONDS),
        }


def notifications(setting: Setting) -> None:
    report.heading(f"{STATUS_CHANGED} after one Enter in state.md, {MANY:,} workspaces")
    for label, count in bytes_after_enter(setting).items():
        report.row(label, f"{count:,} B")


def view_times(setting: Setting, workspaces: int) -> dict[str, float]:
    with Client(setting.language_servers()[OURS], setting.project(workspaces)) as client:
        client.ask("devrites/status", {})
        client.await_answers()
    script = workload.REPOSITORY / "bench/view.cjs"
    done = subprocess.run(["node", script], input=json.dumps(client.last_result).encode(), stdout=subprocess.PIPE)
    done.check_returncode()
    times: dict[str, float] = json.loads(done.stdout)
    return times


def view(setting: Setting) -> None:
    title = f"The VS Code extension's work for its view, {MANY // 10} → {MANY:,} workspaces"
    report.growths(title, view_times(setting, MANY // 10), view_times(setting, MANY))
