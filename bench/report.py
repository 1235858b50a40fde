"""Prints the figures as Markdown: a table for each topic, a row for each heading."""

from collections.abc import Callable

_title = ""
_figures: list[str] = []


def table(topic: str) -> None:
    end_row()
    print(f"\n## {topic}\n\n| Work | Figures |\n|---|---|", flush=True)


def heading(title: str) -> None:
    """Starts a row of the table."""
    global _title
    end_row()
    _title = title


def row(label: str, figure: str, remark: str = "") -> None:
    """Adds a figure to the row."""
    _figures.append(f"{label}: {figure} ({remark})" if remark else f"{label}: {figure}")


def end_row() -> None:
    if _figures:
        print(f"| {_title} | {'; '.join(_figures)} |", flush=True)
    _figures.clear()


def milliseconds(seconds: float) -> str:
    digits = 2 if seconds < 1e-3 else 1 if seconds < 10e-3 else 0
    return f"{seconds * 1e3:,.{digits}f} ms"


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.1f} MB"


def times(figure: float, base: float) -> str:
    """A base from which the floor was taken can be zero or less."""
    return f"{figure / base:,.2f}x" if base > 0 else "undefined"


def compare(title: str, figures: dict[str, float], unit: Callable[[float], str] = milliseconds) -> None:
    """Gives each figure, and its ratio to the first."""
    heading(title)
    (first, base), *others = figures.items()
    row(first, unit(base))
    for label, figure in others:
        row(label, unit(figure), times(figure, base))


def ratio(label: str, figure: float, base: float) -> None:
    row(label, times(figure, base))


def growth(label: str, small: float, large: float) -> None:
    """The times at two sizes of the input."""
    row(label, f"{milliseconds(small).removesuffix(' ms')} → {milliseconds(large)}")


def growths(title: str, small: dict[str, float], large: dict[str, float]) -> None:
    heading(title)
    for label in small:
        growth(label, small[label], large[label])
