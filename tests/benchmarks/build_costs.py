"""Usage: build_costs.py COMPILER PROJECT_FOLDER BUILD_FOLDER [--publish]

Prints what coframe adds to the compile of a source file, and what a turn costs in an unoptimised game.
"""

import resource
import statistics
import subprocess
import sys
from pathlib import Path

from report import Table, markdown, number, publish

USUAL = "".join(f"#include <{name}>\n" for name in ("chrono", "functional", "memory", "string", "vector"))
COFRAME = "#include <coframe/coframe.hpp>\n"
ACTOR = """
using namespace std::chrono_literals;
struct actor { float x, y; bool is_near; coframe::event<> poked; coframe::event<int> hit; };
void say(const char*);
coframe::task<> walk(actor&, float);
"""
LAST_WAITS = ("coframe::until([&] { return a.is_near; })", "a.poked",
              "coframe::all(walk(a, 1), coframe::tween(a.y, 2.0F, 1s))", "coframe::race(a.hit, 2s)")


def scene(index: int) -> str:
    return f"""coframe::task<> scene_{index}(actor& a) {{
    co_await {100 + index}ms;
    say("line {index}");
    co_await coframe::tween(a.x, {index}.0F, 300ms);
    for (int lap = 0; lap < {2 + index % 3}; ++lap) co_await coframe::next_frame;
    co_await walk(a, {index}.5F);
    co_await {LAST_WAITS[index % len(LAST_WAITS)]};
}}
"""


SOURCES = {
    "Five usual standard headers": USUAL,
    "Those and `coframe.hpp`": USUAL + COFRAME,
    "100 scripts of five waits each": COFRAME + ACTOR + "".join(scene(index) for index in range(100)),
}


def seconds_to_compile(compiler: str, project: Path, source: str) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    command = [compiler, "-std=c++20", "-O2", "-I", str(project / "include"), "-c", "-o", "/dev/null", "-xc++", "-"]
    subprocess.run(command, input=source, text=True, check=True)
    return used() - before


def compiling(compiler: str, project: Path) -> Table:
    return [["A file with", "Compiles in"],
            *([label, f"{statistics.median(seconds_to_compile(compiler, project, source) for _ in range(3)):.2f} s"]
              for label, source in SOURCES.items())]


def unoptimised(compiler: str, project: Path, build: Path) -> Table:
    table = [["In a Debug build", "Ratio", "Scripts", "Lists"]]
    for label, setting in (("As it comes", "OFF"), ("With `COFRAME_OPTIMISE`", "ON")):
        folder = build / f"debug-{setting.lower()}"
        settings = [f"-DCMAKE_CXX_COMPILER={compiler}", "-DCMAKE_BUILD_TYPE=Debug", f"-DCOFRAME_OPTIMISE={setting}",
                    "-DCOFRAME_FOLDERS=tests/benchmarks", "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0"]
        subprocess.run(["cmake", "-S", project, "-B", folder, *settings], stdout=sys.stderr, check=True)
        subprocess.run(["cmake", "--build", folder, "--target", "debug_turn"], stdout=sys.stderr, check=True)
        printed = subprocess.run([folder / "tests/benchmarks/debug_turn"], capture_output=True, check=True).stdout
        scripts, lists = map(float, printed.split())
        table.append([label, f"{scripts / lists:.2f}", f"{number(scripts)} ns", f"{number(lists)} ns"])
    return table


def main(compiler: str, project: str, build: str, *options: str) -> None:
    tables = {"compiling": compiling(compiler, Path(project)),
              "unoptimised": unoptimised(compiler, Path(project), Path(build))}
    print("\n".join(markdown(table) for table in tables.values()))
    if "--publish" in options:
        publish(Path(project) / "docs/performance.md", tables)


if __name__ == "__main__":
    main(*sys.argv[1:])
