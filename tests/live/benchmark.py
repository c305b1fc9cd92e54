"""Times an edit of the RPG's story.cpp, from saving it to the new code. Usage: benchmark.py NAME PROGRAM [EDITS]"""

import os
import statistics
import sys
import time
from pathlib import Path

from live_game import LiveGame, live_game

FRAME = 1 / 60  # the new picture is drawn in the frame of the swap


def processor_time_of_builds(game: LiveGame) -> float:
    fields = Path(f"/proc/{game.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def main() -> None:
    name, program = sys.argv[1:3]
    waits, work, swaps = [], [], []
    with live_game(program, "--headless") as game:
        for _ in range(int(sys.argv[3]) if len(sys.argv) > 3 else 7):
            used = processor_time_of_builds(game)
            began = time.monotonic()
            game.edit("scripts/story.cpp", "Shiny", "Shiny, Shiny")
            swaps.append(float(game.expect(r"the swap took ([0-9.]+) ms")[1]))
            waits.append(time.monotonic() - began + FRAME)
            work.append(processor_time_of_builds(game) - used)
    print(f"{name}: from saving to the picture {statistics.median(waits):.1f} s (longest {max(waits):.1f}), "
          f"of which the build used {statistics.median(work):.1f} s of processor time; "
          f"the swap {statistics.median(swaps):.1f} ms (longest {max(swaps):.1f}), "
          f"which is {statistics.median(swaps) / 1000 / FRAME:.0%} of a frame")


if __name__ == "__main__":
    main()
