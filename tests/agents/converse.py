"""Has Claude Code try to rewrite an answer in a copy of examples/paused, and prints all that its model was told.

usage: converse.py PROJECT HOME BIN_FOLDER, in a network namespace that has only loopback. tests/packaging runs it.
"""

import sys
from pathlib import Path

from hosts import ClaudeCode

if __name__ == "__main__":
    project, home, bin_folder = map(Path, sys.argv[1:])
    host = ClaudeCode(project, home, bin_folder)
    edit = host.edit(".devrites/work/seed-swap/questions.md", "answer: Seven days.", "answer: Ten days.")
    print(host.play(edit).conversations[-1])
