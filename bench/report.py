"""Prints the figures."""

from collections.abc import Callable


def heading(title: str) -> None:
    print(f"\n{title}", flush=True)


def row(label: str, figure: str, remark: str = "") -> None:
    print(f"  {label:42}{figure:>12}   {remark}".rstrip(), flush=True)


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:,.2f} ms"


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.1f} MB"


def compare(title: str, figures: dict[str, float], unit: Callable[[float], str] = milliseconds) -> None:
    """Prints each figure, and its ratio to the first."""
    heading(title)
    (first, base), *others = figures.items()
    row(first, unit(base))
    for label, figure in others:
        row(label, unit(figure), f"{figure / base:.2f} x the first")


def ratio(label: str, figure: float, base: float, goal: str) -> None:
    """Prints a ratio beside its goal. A base from which the floor was taken can be zero or less."""
    row(label, f"{figure / base:.2f} x" if base > 0 else "undefined", f"goal: {goal}")
