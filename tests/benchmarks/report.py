"""Usage: report.py RESULTS.json CHART.svg

Prints the medians of one run of the benchmarks as Markdown tables, and draws the main ratios.
"""

import json
import math
import statistics
import sys
from collections import defaultdict
from pathlib import Path

# A benchmark's name, such as "busy/lists", then its size, then a figure: "ns" for an iteration, or a counter.
Results = dict[str, dict[int, dict[str, float]]]

# Each workload, and the lists' workload that it is held against.
BASELINES = {"busy": "busy", "deep": "busy", "sleep": "sleep", "churn": "churn", "race": "churn"}
RIVALS = {"coframe": "coframe", "lists": "Lists", "luajit": "LuaJIT", "bare": "Bare coroutines"}
COLOURS = {"coframe": "#2563b0", "lists": "#8a8f98", "luajit": "#e0a030"}


def read(path: Path) -> Results:
    runs = defaultdict(list)
    for run in json.loads(path.read_text())["benchmarks"]:
        if run.get("error_occurred"):
            sys.exit(f"{run['name']} failed: {run['error_message']}")
        if run["run_type"] == "iteration":
            parts = [part for part in run["run_name"].split("/") if ":" not in part and part != "real_time"]
            size = int(parts.pop()) if parts[-1].isdigit() else run["threads"]
            # With several threads, Google Benchmark divides the time by the iterations of all of them.
            runs["/".join(parts), size].append(run | {"ns": run["real_time"] * 1000 * run["threads"]})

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


def print_table(heading: list[str], rows: list[list[str]]) -> None:
    if rows:
        lines = [heading, ["---"] + ["--:"] * (len(heading) - 1), *rows]
        print("\n".join("| " + " | ".join(line) + " |" for line in lines), end="\n\n")


def figure(results: Results, name: str, size: int, key: str = "ns") -> float | None:
    return results.get(name, {}).get(size, {}).get(key)


def ratio(results: Results, workload: str, rival: str, size: int) -> float | None:
    time = figure(results, f"{workload}/{rival}", size)
    baseline = figure(results, f"{BASELINES[workload]}/lists", size)
    return time / baseline if time and baseline else None


def print_workloads(results: Results) -> None:
    rows = []
    for workload in BASELINES:
        for size, ours in results.get(f"{workload}/coframe", {}).items():
            share = ratio(results, workload, "coframe", size)
            times = [figure(results, f"{workload}/{rival}", size) for rival in RIVALS]
            worst = figure(results, f"{workload}/lists", size, "worst_us")
            rows.append([workload, f"{size:,}", f"**{share:.2f}**" if share else ""]
                        + [duration(time) if time else "" for time in times]
                        + [duration(ours["worst_us"] * 1000), duration(worst * 1000) if worst else ""])
    print_table(["Workload", "Size", "Ratio", *RIVALS.values(), "Worst frame", "Lists' worst"], rows)

    rows = [[label, *(number(run["bytes"]) for run in results[f"memory/{rival}"].values())]
            for rival, label in RIVALS.items() if f"memory/{rival}" in results]
    print_table(["Bytes each", *(f"Among {size:,}" for size in results.get("memory/coframe", {}))], rows)


def print_sizes(results: Results, prefix: str) -> None:
    """A row for each benchmark that begins with `prefix`, at its two largest sizes."""
    rows = []
    for name, sizes in results.items():
        if name.startswith(prefix) and len(sizes) > 1:
            (small, before), (large, after) = list(sizes.items())[-2:]
            worst = after.get("worst_us")
            rows.append([f"`{name}`", f"{small:,}", duration(before["ns"]), f"{large:,}", duration(after["ns"]),
                         duration(worst * 1000) if worst else ""])
    print_table(["Benchmark", "Size", "Time", "Size", "Time", "Worst"], rows)


def draw(results: Results) -> str:
    def x(share: float) -> float:
        return 90 + 170 * math.log10(share / 0.03)

    shapes, y = [], 46
    for workload in BASELINES:
        shapes.append(f'<text x="76" y="{y + 22}" text-anchor="end" font-weight="bold">{workload}</text>')
        for rival in ("coframe", "luajit"):
            size = min(results.get(f"{workload}/{rival}", {}), default=0)
            if share := ratio(results, workload, rival, size):
                left, right = sorted((x(1), x(share)))
                shapes.append(f'<rect x="{left:.0f}" y="{y}" width="{right - left:.0f}" height="16" '
                              f'fill="{COLOURS[rival]}"/>'
                              f'<text x="{right + 6:.0f}" y="{y + 13}">{RIVALS[rival]} {share:.2f}×</text>')
            y += 18
        y += 12
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 {y + 24}" font-size="13" '
        'font-family="DejaVu Sans, Verdana, sans-serif">',
        f'<rect width="760" height="{y + 24}" fill="#fff"/>',
        '<text x="20" y="24">Time for a frame as a multiple of the command lists\' (log scale; left is faster)</text>',
        *shapes,
        f'<path d="M{x(1):.0f} 38V{y}" stroke="{COLOURS["lists"]}" stroke-width="2"/>',
        f'<text x="{x(1):.0f}" y="{y + 16}" text-anchor="middle">lists: 1×</text>',
        "</svg>\n"])


def main(results_path: str, chart_path: str) -> None:
    results = read(Path(results_path))
    print_workloads(results)
    for prefix in ("growth", "threads", "fiber", "journal"):
        print_sizes(results, prefix)
    Path(chart_path).write_text(draw(results), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
