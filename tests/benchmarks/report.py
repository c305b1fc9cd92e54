"""Usage: report.py OUT_FOLDER [PROJECT_FOLDER]

Prints the medians of the benchmarks' results in OUT_FOLDER as Markdown tables, and draws the main ratios there.
With PROJECT_FOLDER it also writes both into the manual, between the marks that name each table.
"""

import json
import math
import re
import statistics
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

# A benchmark's name, such as "busy/coframe", then its size, then a figure: "ns" for an iteration, or a counter.
Results = dict[str, dict[int, dict[str, float]]]
Table = list[list[str]]

WORKLOADS = {
    "sleep": "Sleeps of 1 to 600 frames",
    "churn": "Short scripts, started in each frame",
    "mixed": "A random mix of tweens, `until`s, races and loops",
    "animating_mix": "A random mix in which half animate",
    "busy": "A loop over `next_frame`",
    "deep": "`next_frame`, 8 tasks down",
    "tween": "An eased tween of a float",
    "short_tweens": "A loop of half-second tweens",
    "until": "`until` a flag",
    "one_frame": "A loop over `frames(1)`",
    "50_ms": "A loop over 50 ms",
    "40_ms": "A loop over 40 ms, which carries credit",
    "own_speed": "A loop in a scope of its own, a tenth at half speed",
    "paused": "Loops in scopes, 20 newly paused in each frame",
    "raced_by_event": "A loop raced against an event",
    "raced_by_until": "A loop raced against an `until`",
    "two_tweens": "`all` of two eased tweens",
    "race": "Short scripts under `with_timeout`",
    "event": "A loop over an `event<>`, notified in each frame",
    "event_with_value": "A loop over an `event<int>`, notified in each frame",
    "two_sleepers": "`all` of two loops that sleep",
    "observed": "A loop over `next_frame`, with an observer",
}
HEADLINES = ("sleep", "churn", "mixed", "animating_mix", "busy")
PLAIN_NAMES = {
    "history_against_copies": "A history's memory, against whole copies",
    "operators_against_standard": "`rewind_new` with no world, against the standard `new`",
    "rollback_against_assigned_lists": "A rollback, against assigning lists",
    "rollback_against_copied_lists": "A rollback, against copying lists",
    "rollback_against_memcpy": "A rollback, against `memcpy`",
    "searched_against_unsearched<owner::game>": "A restore with the search, against one without",
    "searched_against_unsearched<owner::script>": "The same if a script owns the new block",
    "tick_inside_against_outside<load::busy>": "A tick of loops in a world, against outside",
    "tick_inside_against_outside<load::churn>": "The same of short scripts",
    "tick_inside_against_outside<load::sleep>": "The same of sleepers",
    "journal_lap/unsaved": "A wait and a `once`, not saved",
    "journal_lap/plain": "The same, saved, with a checkpoint",
    "journal_lap/repeated": "The same, saved, under `repeated`",
    "journal_lap/named": "A named wait and a step, with a checkpoint",
    "fiber_cancel/coframe": "Cancelling them, by an exception through each",
    "fiber_resume/bare": "A bare Boost.Context switch to each, and back",
    "fiber_resume/coframe": "A turn of each",
    "fiber_start/coframe": "Starting as many, which wait one frame",
}
RIVALS = {"luajit": "LuaJIT", "bare": "Bare coroutines"}
NANOSECONDS = {"ns": 1.0, "us": 1e3, "ms": 1e6, "s": 1e9}


def read(paths: list[Path]) -> Results:
    runs: dict[tuple[str, int], list[dict[str, Any]]] = defaultdict(list)
    for run in (run for path in paths if path.stat().st_size for run in json.loads(path.read_text())["benchmarks"]):
        if run.get("error_occurred"):
            sys.exit(f"{run['name']} failed: {run['error_message']}")
        if run["run_type"] == "iteration":
            parts = [part for part in run["run_name"].split("/") if not re.fullmatch(r"\w+:\d.*|\w+_time", part)]
            size = int(parts.pop()) if parts[-1].isdigit() else run["threads"]
            # With several threads, Google Benchmark divides the time by the iterations of all of them.
            time = run["real_time"] * NANOSECONDS[run["time_unit"]] * run["threads"]
            runs["/".join(parts), size].append(run | {"ns": time})

    results: Results = defaultdict(dict)
    for (name, size), repeats in sorted(runs.items()):
        figures = [key for key, value in repeats[0].items() if isinstance(value, float)]
        results[name][size] = {key: statistics.median(run[key] for run in repeats) for key in figures}
    return dict(results)


def number(value: float) -> str:
    return f"{value:,.{max(0, 2 - math.floor(math.log10(value)))}f}" if value > 0 else "0"


def duration(nanoseconds: float) -> str:
    for unit, size in (("ms", 1e6), ("µs", 1e3)):
        if nanoseconds >= size:
            return f"{number(nanoseconds / size)} {unit}"
    return f"{number(nanoseconds)} ns"


def markdown(table: Table) -> str:
    lines = [table[0], ["---"] + ["--:"] * (len(table[0]) - 1), *table[1:]]
    return "".join("| " + " | ".join(line) + " |\n" for line in lines)


def plain_name(name: str) -> str:
    return PLAIN_NAMES.get(name) or name.removeprefix("growth/").replace("_", " ").replace("/", ": ").capitalize()


def smallest(results: Results, name: str) -> dict[str, float]:
    return results[name][min(results[name])]


def ratios(results: Results) -> dict[str, float]:
    return {name: smallest(results, f"{name}/coframe")["ratio"] for name in WORKLOADS if f"{name}/coframe" in results}


def workload_row(results: Results, name: str) -> list[str]:
    """Its name, its ratio and the time for each script."""
    sizes = results[f"{name}/coframe"]
    run = sizes[min(sizes)]
    return [WORKLOADS[name], f"**{run['ratio']:.2f}**", f"{number(run['ratio'] * run['lists_ns'] / min(sizes))} ns"]


def workloads(results: Results) -> Table:
    table = [["Each script", "Ratio", "Time", "Scripts", "Ratio with ten times as many"]]
    for name in ratios(results):
        sizes = results[f"{name}/coframe"]
        small, large = min(sizes), max(sizes)
        table.append([*workload_row(results, name), f"{small:,}",
                      f"{sizes[large]['ratio']:.2f}" if large != small else ""])
    return table


def headlines(results: Results) -> Table:
    """A few rows of the table of workloads, and the worst of those that run with no observer."""
    known = ratios(results)
    plain = sorted((name for name in known if name != "observed"), key=lambda name: known[name])
    shown = dict.fromkeys([name for name in HEADLINES if name in known] + plain[-1:])
    return [["Each script", "Against command lists", "Time"], *(workload_row(results, name) for name in shown)]


def rivals(results: Results) -> Table:
    table = [["Each script", *RIVALS.values()]]
    for name in ratios(results):
        lists = smallest(results, f"{name}/coframe")["lists_ns"]
        cells = [number(smallest(results, f"{name}/{rival}")["ns"] / lists) if f"{name}/{rival}" in results else ""
                 for rival in RIVALS]
        if any(cells):
            table.append([WORKLOADS[name], *cells])
    return table


def memory(results: Results) -> Table:
    names = {"coframe": "coframe", "lists": "Lists", "luajit": "LuaJIT"}
    return [["Bytes each", *(f"Among {size:,}" for size in results.get("memory/coframe", {}))],
            *([label, *(number(run["bytes"]) for run in results[f"memory/{rival}"].values())]
              for rival, label in names.items() if f"memory/{rival}" in results)]


def by_size(results: Results, pattern: str) -> Table:
    """A row for each benchmark whose name matches, at its two largest sizes. It gives a ratio if there is one."""
    def cell(run: dict[str, float]) -> str:
        return f"{number(run['ratio'])} ×" if "ratio" in run else duration(run["ns"])

    table = [["Benchmark", "Size", "Result", "Size", "Result"]]
    for name, sizes in results.items():
        if re.match(pattern, name) and len(sizes) > 1:
            (small, before), (large, after) = list(sizes.items())[-2:]
            table.append([plain_name(name), f"{small:,}", cell(before), f"{large:,}", cell(after)])
    return table


def factor(results: Results, name: str) -> float:
    """The time at a benchmark's largest size, as a multiple of that at the size before."""
    before, after = list(results[name].values())[-2:]
    return after["ns"] / before["ns"]


def saving(results: Results) -> Table:
    table = [["A whole game", "Time", "Against a copy", "Ten times the scripts", "Ten times the steps"]]
    for job in ("save", "load"):
        if {f"journal_game/{job}", f"journal_game_steps/{job}", "journal_game/json_copy"} <= results.keys():
            time = smallest(results, f"journal_game/{job}")["ns"]
            copy = smallest(results, "journal_game/json_copy")["ns"]
            table.append([f"`{job}`", duration(time), f"{time / copy:.2f} ×",
                          *(f"{factor(results, f'{name}/{job}'):.1f} ×"
                            for name in ("journal_game", "journal_game_steps"))])
    return table


def laps(results: Results) -> Table:
    names = [name for name in PLAIN_NAMES if name.startswith("journal_lap") and name in results]
    return [["A lap of", "Against the first row"],
            *([plain_name(name), f"{smallest(results, name)['ns'] / smallest(results, names[0])['ns']:.1f} ×"]
              for name in names)]


def rewinding(results: Results) -> Table:
    table = by_size(results, "rollback|searched|history|tick_inside|operators")
    if len(sizes := results.get("rollback_against_memcpy", {})) > 1:
        table.append(["Bytes for each sleeping script",
                      *(cell for size, run in sizes.items() for cell in (f"{size:,}", number(run["bytes_each"])))])
    return table


def growth(results: Results) -> Table:
    """Only the benchmarks that grow most, as there are many."""
    names = sorted((name for name in results if name.startswith("growth") and len(results[name]) > 1),
                   key=lambda name: factor(results, name))
    return [["Benchmark", "Time at ten times the size"],
            *([plain_name(name), f"{factor(results, name):.1f} ×"] for name in names[-5:])]


def draw(results: Results) -> str:
    def x(share: float) -> float:
        return 400 + 130 * math.log10(share / 0.08)

    shapes, y = [], 42
    for name, share in sorted(ratios(results).items(), key=lambda item: item[1]):
        left, right = sorted((x(1), x(share)))
        shapes.append(f'<text x="390" y="{y + 13}" text-anchor="end">{WORKLOADS[name].replace("`", "")}</text>'
                      f'<rect x="{left:.0f}" y="{y}" width="{right - left:.0f}" height="16" fill="#2563b0"/>'
                      f'<text x="{right + 6:.0f}" y="{y + 13}">{share:.2f}×</text>')
        y += 21
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 {y + 24}" font-size="13" '
        'font-family="DejaVu Sans, Verdana, sans-serif">',
        f'<rect width="800" height="{y + 24}" fill="#fff"/>',
        '<text x="20" y="24">Time for a frame, as a multiple of command lists that do the same (log scale)</text>',
        *shapes,
        f'<path d="M{x(1):.0f} 36V{y}" stroke="#8a8f98" stroke-width="2"/>',
        f'<text x="{x(1):.0f}" y="{y + 16}" text-anchor="middle">lists: 1×</text>',
        "</svg>\n"])


def publish(page: Path, tables: dict[str, Table]) -> None:
    def fill(mark: re.Match[str]) -> str:
        table = tables.get(mark[1], [])
        return f"<!-- {mark[1]} -->\n\n{markdown(table)}\n<!-- /{mark[1]} -->" if len(table) > 1 else mark[0]

    text = page.read_text(encoding="utf-8")
    page.write_text(re.sub(r"<!-- (\w+) -->.*?<!-- /\1 -->", fill, text, flags=re.DOTALL), encoding="utf-8")


def main(out_folder: str, project_folder: str = "") -> None:
    out = Path(out_folder)
    results = read(sorted(out.glob("*_results.json")))
    tables = {
        "figures": headlines(results),
        "workloads": workloads(results),
        "rivals": rivals(results),
        "memory": memory(results),
        "growth": growth(results),
        "every_growth": by_size(results, "growth|threads"),
        "fibers": by_size(results, "fiber"),
        "saving": saving(results),
        "laps": laps(results),
        "every_journal": by_size(results, "journal"),
        "rewinding": rewinding(results),
    }
    print("\n".join(markdown(table) for table in tables.values() if len(table) > 1))
    (out / "benchmarks.svg").write_text(draw(results), encoding="utf-8")
    if project_folder:
        project = Path(project_folder)
        publish(project / "README.md", tables)
        publish(project / "docs/performance.md", tables)
        (project / "docs/images/benchmarks.svg").write_text(draw(results), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
