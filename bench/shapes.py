"""The files that are hardest on a checker, each at its largest size that stays within the 1 MiB limit."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Shape:
    name: str
    file: str
    largest: int
    text: Callable[[int], str]


def table(rows: int) -> str:
    header = "# Questions\n\n| ID | Status | Gate | Question | Answer |\n|---|---|---|---|---|\n"
    return header + "".join(f"| Q-{n:03} | answered | advisory | Which? | That |\n" for n in range(rows))


def open_questions(count: int) -> str:
    return "# Questions\n" + "".join(f"\n## q-{n}\nstatus: open\ngate: advisory\n" for n in range(count))


def slices(count: int, last_needs: str) -> str:
    needs = [f"SLICE-{n:03}" for n in range(2, count + 1)] + [last_needs]
    blocks = (f"\n## SLICE-{n:03} Step\nDependencies: {need}\n" for n, need in enumerate(needs, 1))
    return "# Tasks\n\nAC-001, AC-002, AC-003\n" + "".join(blocks)


def id_ranges(count: int) -> str:
    return "# Plan\n\n" + "- AC-001–AC-999, AC-001–AC-999999999\n" * count


def long_line(repeats: int) -> str:
    return "# Plan\n\n" + "é AC-001 | AC-900 [a]( `b` " * repeats + "\n"


def questions_and_batches(batches: int) -> dict[str, str]:
    """Each unknown id is a near miss, for which a suggestion is sought among all the questions."""
    batch = "".join(f"q-{n}x: Yes\n" for n in range(10))
    return {"questions.md": open_questions(batches * 25)} | {f"answers-{n}.batch": batch for n in range(batches)}


def long_question(options: int) -> str:
    """The action for each option names the question, so a reply can grow as the options times the id."""
    head = f"# Questions\n\n## q-{'1' * options * 10}\nstatus: open\ngate: advisory\nquestion: Which?\noptions: |\n"
    return head + "".join(f"  {n}. Choice {n}\n" for n in range(1, options + 1))


SHAPES = [
    Shape("table rows", "questions.md", 20_000, table),
    Shape("open questions", "questions.md", 20_000, open_questions),
    Shape("slices in a chain", "tasks.md", 10_000, lambda count: slices(count, "none")),
    Shape("slices in a cycle", "tasks.md", 10_000, lambda count: slices(count, "SLICE-001")),
    Shape("lines of huge id ranges", "plan.md", 25_000, id_ranges),
    Shape("phrases on one line", "plan.md", 37_000, long_line),
]
