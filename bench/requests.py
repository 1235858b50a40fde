"""Each request that the server answers, with more workspaces and with a longer file."""

import time
from statistics import median

from . import editing, report, workload
from .buffer import Buffer, opened
from .client import Json
from .sampling import sample
from .setting import MANY, OURS, Setting

SLICES = (150, 1500)
QUESTION = "q-2026-03-02-001"


def about_a_file(buffer: Buffer) -> dict[str, Json]:
    """At the last slice's `SLICE-001`, which every slice names."""
    position = {"line": buffer.line - 2, "character": len("Dependencies: SLICE-0")}
    document = {"textDocument": buffer.document}
    at_id = {**document, "position": position}
    whole = {"start": {"line": 0, "character": 0}, "end": {"line": buffer.line, "character": 0}}
    return {
        "textDocument/hover": at_id,
        "textDocument/completion": at_id,
        "textDocument/definition": at_id,
        "textDocument/references": {**at_id, "context": {"includeDeclaration": True}},
        "textDocument/documentHighlight": at_id,
        "textDocument/codeAction": {**document, "range": buffer.cursor(), "context": {"diagnostics": []}},
        "textDocument/codeLens": document,
        "textDocument/inlayHint": {**document, "range": whole},
        "textDocument/documentLink": document,
        "textDocument/documentSymbol": document,
        "textDocument/foldingRange": document,
        "textDocument/selectionRange": {**document, "positions": [position]},
        "textDocument/willSaveWaitUntil": {**document, "reason": 1},
        "devrites/plan": buffer.document,
        "devrites/planText": {**buffer.document, "view": "plan", "width": 100},
    }


def about_a_question(buffer: Buffer) -> dict[str, Json]:
    position = {"line": buffer.line - 11, "character": len("## q-")}
    document = {"textDocument": buffer.document}
    at_heading = {"start": position, "end": position}
    return {
        "textDocument/hover": {**document, "position": position},
        "textDocument/codeAction": {**document, "range": at_heading, "context": {"diagnostics": []}},
        "textDocument/codeLens": document,
        "devrites/question": {**buffer.document, "id": QUESTION},
        "devrites/answers": {},
        "devrites/review": {},
    }


ABOUT_THE_PROJECT: dict[str, Json] = {
    # It reads every workspace again.
    "devrites/status": {},
    "devrites/answers": {},
    "devrites/review": {},
    # No symbol matches, so every workspace is searched.
    "workspace/symbol": {"query": "no such symbol"},
}


def time_requests(buffer: Buffer, requests: dict[str, Json]) -> dict[str, float]:
    """Each follows a keystroke, so that nothing that was worked out for the last can serve it."""

    def once(method: str) -> float:
        buffer.time_keystroke()
        started = time.perf_counter()
        buffer.client.ask(method, requests[method])
        buffer.client.await_answers()
        return time.perf_counter() - started

    def median_time(method: str) -> float:
        return median(sample(lambda: once(method), seconds=0.1))

    return {f"`{method.removeprefix('textDocument/')}`": median_time(method) for method in requests}


def each(setting: Setting) -> None:
    server = setting.language_servers()[OURS]
    by_slices, by_questions, by_workspaces = [], [], []
    for count in SLICES:
        with opened(server, setting.project(1), "tasks.md", workload.tasks(count)) as buffer:
            by_slices.append(time_requests(buffer, about_a_file(buffer)))
    for count in (100, 1000):
        with opened(server, setting.project(1), "questions.md", workload.questions(count)) as buffer:
            by_questions.append(time_requests(buffer, about_a_question(buffer)))
    for count in (MANY // 10, MANY):
        with opened(server, setting.project(count), "tasks.md", editing.TASKS_40_KB) as buffer:
            by_workspaces.append(time_requests(buffer, ABOUT_THE_PROJECT))
    report.growths(f"A request, {SLICES[0]} → {SLICES[1]:,} slices in `tasks.md`", *by_slices)
    report.growths("A request, 100 → 1,000 questions in `questions.md`", *by_questions)
    report.growths(f"A request, {MANY // 10} → {MANY:,} workspaces", *by_workspaces)
