"""What every installed devrites-lsp must be able to do."""

import json
import os
import subprocess
import threading

from sandbox import VERSION
from set_up import HANG_SECONDS, QUESTIONS, SetUp


class Installed(SetUp):
    def assert_works(self, program):
        self.assertEqual(self.expect(0, program, "--version"), f"devrites-lsp {VERSION}\n")
        self.assertIn("error[stub-section]", self.expect(1, program, "--check", cwd=self.project("faulty")))
        self.assert_resolves(program)
        self.assert_serves_an_editor(program)

    def assert_resolves(self, program):
        project = self.project("paused")
        self.assertIn("Checked 1 workspace", self.expect(0, program, "--check", cwd=project))
        command = [program, "resolve", "q-2026-03-05-001", 'The "first" to ask; $HOME 🌱']
        self.expect(0, *command, cwd=project)
        self.assertIn(f"answer: {command[-1]}\n", (project / QUESTIONS).read_text(encoding="utf-8"))
        self.expect(4, *command, cwd=project)

    def assert_serves_an_editor(self, program):
        project = self.project("faulty")
        server = self.start(program)
        send(server, id=1, method="initialize", params={"rootUri": project.as_uri(), "capabilities": {}})
        self.assertEqual(receive(server, id=1)["result"]["serverInfo"]["version"], VERSION)
        send(server, method="initialized", params={})

        plan = project / ".devrites/work/watering-rota/plan.md"
        document = {"uri": plan.as_uri(), "languageId": "markdown", "version": 1, "text": plan.read_text()}
        send(server, method="textDocument/didOpen", params={"textDocument": document})
        published = {"uri": None}
        while published["uri"] != plan.as_uri():
            published = receive(server, method="textDocument/publishDiagnostics")["params"]
        self.assertIn("stub-section", [diagnostic["code"] for diagnostic in published["diagnostics"]])

        send(server, id=2, method="shutdown")
        receive(server, id=2)
        send(server, method="exit")
        self.assertEqual(server.wait(), 0)

    def start(self, *command):
        """Starts a process on pipes. If it hangs it is stopped, which fails the test at its next read."""
        pipe = subprocess.PIPE
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=self.folder, env=os.environ | self.env)
        self.enterContext(process)
        self.addCleanup(process.terminate)
        watchdog = threading.Timer(HANG_SECONDS, process.terminate)
        watchdog.start()
        self.addCleanup(watchdog.cancel)
        return process


def send(server, **message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
    server.stdin.flush()


def receive(server, **wanted):
    """The next message that has the fields in `wanted`."""
    while header := server.stdout.readline():
        length = int(header.removeprefix(b"Content-Length:"))
        server.stdout.readline()
        message = json.loads(server.stdout.read(length))
        if wanted.items() <= message.items():
            return message
    raise AssertionError(f"the server ended before it sent {wanted}")
