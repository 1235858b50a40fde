"""From "Resolve question" in an editor to its reply."""

import time
from statistics import median

from . import report, workload
from .buffer import Buffer, opened
from .setting import OURS, Setting

ANSWERS = 15
OPEN_QUESTIONS = "".join(
    f"\n## q-2026-03-09-{n:03}\nstatus: open\ngate: advisory\nquestion: Is {n} so?\nanswered_at:\nanswer:\n"
    for n in range(1, ANSWERS + 1)
)


def reload(buffer: Buffer) -> None:
    buffer.version += 1
    change = {"text": buffer.path.read_text()}
    versioned = {**buffer.document, "version": buffer.version}
    buffer.client.notify("textDocument/didChange", {"textDocument": versioned, "contentChanges": [change]})


def type_a_line(buffer: Buffer) -> str:
    """Gives the buffer's new text."""
    text = "A note.\n" + buffer.path.read_text()
    buffer.version += 1
    versioned = {**buffer.document, "version": buffer.version}
    buffer.client.notify("textDocument/didChange", {"textDocument": versioned, "contentChanges": [{"text": text}]})
    buffer.await_diagnostics()
    return text


def time_answer(buffer: Buffer, number: int, case: str) -> float:
    buffer.client.listen(0.06)
    if case != "with no edits":
        text = type_a_line(buffer)
        if case == "straight after a save":
            buffer.path.write_text(text)
            buffer.client.notify("textDocument/didSave", {"textDocument": buffer.document})
    argument = {**buffer.document, "id": f"q-2026-03-09-{number:03}", "text": "Yes", "human": True}
    started = time.perf_counter()
    buffer.client.ask("workspace/executeCommand", {"command": "devrites.resolveQuestion", "arguments": [argument]})
    buffer.client.await_answers()
    elapsed = time.perf_counter() - started
    reload(buffer)
    return elapsed


def from_an_editor(setting: Setting) -> None:
    text = workload.questions(100) + OPEN_QUESTIONS
    report.heading(f"A resolve from an editor, {len(text) / 1e3:.0f} KB questions.md")
    for index, case in enumerate(("with no edits", "with unsaved edits", "straight after a save")):
        # A project of its own, since the journal would make these answers look lost in any later section.
        project = setting.scratch / f"answering-{index}"
        workload.write(project, 1)
        with opened(setting.language_servers()[OURS], project, "questions.md", text) as buffer:
            times = [time_answer(buffer, number, case) for number in range(1, ANSWERS + 1)]
        report.row(case, report.milliseconds(median(times)))
