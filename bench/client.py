"""A language client on one thread, so that it adds little to the times that it takes."""

import json
import os
import select
import subprocess
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

Json = dict[str, Any]

PATIENCE_SECONDS = 120
QUIET_SECONDS = 0.2
# No pulled diagnostics, so that every server pushes them.
CAPABILITIES = {
    "textDocument": {
        "publishDiagnostics": {"versionSupport": True, "relatedInformation": True},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
    }
}


class Client:
    def __init__(self, command: list[str], project: Path, options: Json | None = None) -> None:
        self.process = subprocess.Popen(
            command, cwd=project, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin.fileno(), self.process.stdout.fileno()
        os.set_blocking(self.input, False)
        self.unsent, self.unread = bytearray(), bytearray()
        self.last_id = 0
        self.unanswered: set[int] = set()
        self.last_result: Any = None
        self.published: list[Json] = []
        self.received_bytes: Counter[str] = Counter()  # By method, with the headers.
        folders = [{"uri": project.as_uri(), "name": project.name}]
        place = {"rootUri": project.as_uri(), "workspaceFolders": folders}
        params: Json = {"processId": os.getpid(), "capabilities": CAPABILITIES, **place}
        if options:
            params["initializationOptions"] = options
        self.ask("initialize", params)
        self.await_answers()
        self.notify("initialized", {})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self.process:
            self.process.kill()

    def notify(self, method: str, params: Json) -> None:
        """Like `ask`, it only queues the message, which is sent by the next wait."""
        self._queue({"method": method, "params": params})

    def ask(self, method: str, params: Json) -> None:
        self.last_id += 1
        self.unanswered.add(self.last_id)
        self._queue({"id": self.last_id, "method": method, "params": params})

    def await_answers(self) -> None:
        self._until(lambda: not self.unanswered)

    def await_diagnostics(self, path: Path, wanted: Callable[[Json], bool]) -> int:
        """Waits for diagnostics of `path` that are `wanted`. Gives its number of publishes since the last wait."""
        uri = path.as_uri()
        self._until(lambda: any(params["uri"] == uri and wanted(params) for params in self.published))
        count = sum(params["uri"] == uri for params in self.published)
        self.published.clear()
        return count

    def listen(self, seconds: float) -> None:
        """Lets time pass, and forgets what was published."""
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self._exchange(left)
        self.published.clear()

    def settle(self) -> None:
        """Waits until the server has stopped using the processor."""
        for _ in range(round(PATIENCE_SECONDS / QUIET_SECONDS)):
            before = self.cpu_seconds()
            self.listen(QUIET_SECONDS)
            if self.cpu_seconds() == before:
                return
        raise TimeoutError(f"{self.process.args!r} never came to rest")

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        user, system = fields[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def peak_bytes(self) -> int:
        return self._memory("VmHWM:")

    def private_bytes(self) -> int:
        """Without the pages of the binary, which all its processes share and the system can drop."""
        return self._memory("RssAnon:")

    def _memory(self, key: str) -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition(key)[2].split()[0]) * 1024

    def read_calls(self) -> int:
        counters = Path(f"/proc/{self.process.pid}/io").read_text()
        return int(counters.partition("syscr:")[2].split()[0])

    def _queue(self, message: Json) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.unsent += b"Content-Length: %d\r\n\r\n%s" % (len(body), body)

    def _until(self, done: Callable[[], bool]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not done():
            if (left := deadline - time.monotonic()) <= 0:
                raise TimeoutError(f"{self.process.args!r} did not answer")
            self._exchange(left)

    def _exchange(self, timeout: float) -> None:
        readable, writable, _ = select.select([self.output], [self.input] if self.unsent else [], [], timeout)
        if writable:
            del self.unsent[: os.write(self.input, self.unsent)]
        if readable:
            if not (chunk := os.read(self.output, 1 << 16)):
                raise EOFError(f"{self.process.args!r} ended")
            self.unread += chunk
            while message := self._take_message():
                self._handle(message)

    def _take_message(self) -> Json | None:
        if (blank := self.unread.find(b"\r\n\r\n")) < 0:
            return None
        start = blank + 4
        end = start + int(self.unread[:blank].partition(b"Content-Length:")[2].split()[0])
        if len(self.unread) < end:
            return None
        message: Json = json.loads(self.unread[start:end])
        del self.unread[:end]
        self.received_bytes[message.get("method", "reply")] += end
        return message

    def _handle(self, message: Json) -> None:
        match message:
            case {"method": "textDocument/publishDiagnostics", "params": params}:
                self.published.append(params)
            case {"method": "workspace/configuration", "id": asked, "params": {"items": items}}:
                self._queue({"id": asked, "result": [None] * len(items)})
            case {"method": _, "id": asked}:
                self._queue({"id": asked, "result": None})
            case {"error": error}:
                raise RuntimeError(f"{self.process.args!r} refused a request: {error}")
            case {"id": answered}:
                self.unanswered.remove(answered)
                self.last_result = message.get("result")
