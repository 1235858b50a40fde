"""What each section is given: the programs to measure, and projects to measure them on."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from . import workload

OURS = "devrites-lsp"
ECHO_SERVER = ["echo-server"]
FEW, MANY = 20, 1000


@dataclass(frozen=True)
class Setting:
    server: Path
    scratch: Path
    with_marksman: bool

    def language_servers(self) -> dict[str, list[str]]:
        servers = {OURS: [str(self.server)], "rumdl": ["rumdl", "server"]}
        if self.with_marksman:
            servers["marksman"] = ["marksman", "server"]
        return servers

    def project(self, workspaces: int, files: Callable[[int], dict[str, str]] = workload.workspace) -> Path:
        """A project of that many workspaces, written once."""
        project = self.scratch / f"{files.__name__}-{workspaces}"
        if not project.exists():
            workload.write(project, workspaces, files)
        return project
