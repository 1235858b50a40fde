"""An open file, and a keystroke in it that every server has to answer."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from . import workload
from .client import Client, Json
from .setting import ECHO_SERVER

# Some servers publish only when their findings change. Deleting the `x` mends this link, and typing it breaks it again.
BROKEN_LINK = "\n[The brief](xbrief.md)\n"
TYPED_COLUMN = BROKEN_LINK.strip().index("x")


class Buffer:
    """A file that ends in BROKEN_LINK, open and with its first diagnostics in."""

    def __init__(self, client: Client, path: Path) -> None:
        text = path.read_bytes().decode()  # `read_text` would turn CRLF into LF.
        self.client, self.path, self.version = client, path, 1
        self.line = text.count("\n") - 1
        self.document = {"uri": path.as_uri()}
        opened = {**self.document, "languageId": "markdown", "version": self.version, "text": text}
        client.notify("textDocument/didOpen", {"textDocument": opened})
        finds_nothing = client.process.args == ECHO_SERVER
        client.await_diagnostics(path, lambda params: finds_nothing or bool(params["diagnostics"]))

    def cursor(self, selected: int = 0) -> Json:
        start, end = ({"line": self.line, "character": TYPED_COLUMN + offset} for offset in (0, selected))
        return {"start": start, "end": end}

    def press_key(self) -> None:
        self.version += 1
        deletes = self.version % 2 == 0
        change = {"range": self.cursor(1), "text": ""} if deletes else {"range": self.cursor(), "text": "x"}
        versioned = {**self.document, "version": self.version}
        self.client.notify("textDocument/didChange", {"textDocument": versioned, "contentChanges": [change]})

    def await_diagnostics(self) -> int:
        return self.client.await_diagnostics(self.path, lambda params: params.get("version") in (None, self.version))

    def time_keystroke(self) -> float:
        started = time.perf_counter()
        self.press_key()
        self.await_diagnostics()
        return time.perf_counter() - started


@contextmanager
def opened(command: list[str], project: Path, name: str, text: str, newline: str = "\n") -> Iterator[Buffer]:
    """A server that has come to rest with that file open."""
    text = (text + BROKEN_LINK).replace("\n", newline)
    with workload.replaced(project, name, text) as path, Client(command, project) as client:
        buffer = Buffer(client, path)
        client.settle()
        yield buffer
