"""Runs `rpg --live` on a copy of its sources, edits them, and reads what the game says."""

import queue
import re
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

SAMPLE = Path(__file__).resolve().parents[2] / "samples" / "rpg"
PATIENCE = 300  # seconds; only a game that has hung takes this long


class LiveGame:
    def __init__(self, process: "subprocess.Popen[str]", source: Path) -> None:
        self.process = process
        self.source = source
        self.transcript: list[str] = []
        self._lines: queue.Queue[str | None] = queue.Queue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self.process.stdout
        for line in self.process.stdout:
            self._lines.put(line.rstrip("\n"))
        self._lines.put(None)

    def expect(self, pattern: str) -> re.Match[str]:
        """Reads on to the next line that has the pattern."""
        deadline = time.monotonic() + PATIENCE
        while line := self._next_line(deadline):
            self.transcript.append(line)
            if found := re.search(pattern, line):
                return found
        raise AssertionError(f"the game never said {pattern!r}, but only:\n" + "\n".join(self.transcript))

    def _next_line(self, deadline: float) -> str | None:
        try:
            line = self._lines.get(timeout=max(0, deadline - time.monotonic()))
        except queue.Empty:
            return None
        return " " if line == "" else line

    def edit(self, name: str, old: str, new: str) -> int:
        return edit(self.source / name, old, new)


def edit(path: Path, old: str, new: str) -> int:
    """Replaces the first `old` in that file, and gives its line."""
    before, found, after = path.read_text(encoding="utf-8").partition(old)
    assert found, f"{path} does not have {old!r}"
    path.write_text(before + new + after, encoding="utf-8")
    return before.count("\n") + 1


@contextmanager
def copy_of_sources() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="Wren's scripts ") as folder:
        for part in ("logic", "scripts"):
            shutil.copytree(SAMPLE / part, Path(folder) / part)
        yield Path(folder)


@contextmanager
def live_game(program: str, *arguments: str) -> Iterator[LiveGame]:
    """Gives the game once it has taken its first plug-in."""
    with copy_of_sources() as folder:
        with subprocess.Popen([program, "--live", "--source", folder, *arguments], stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, encoding="utf-8", errors="replace") as process:
            try:
                game = LiveGame(process, folder)
                assert game.expect("rpg: (reloaded|the old code)")[1] == "reloaded", "\n".join(game.transcript)
                yield game
            finally:
                process.kill()
