"""Usage: compile_time.py COMPILER INCLUDE_FOLDER

Prints what including coframe.hpp adds to the compile of a source file.
"""

import statistics
import subprocess
import sys
import time

USUAL = "".join(f"#include <{name}>\n" for name in ("chrono", "functional", "memory", "string", "vector"))
COFRAME = "#include <coframe/coframe.hpp>\n"
SOURCES = {
    "Nothing": "",
    "`coframe.hpp`": COFRAME,
    "`<chrono>`, `<functional>`, `<memory>`, `<string>` and `<vector>`": USUAL,
    "Those and `coframe.hpp`": USUAL + COFRAME,
}


def seconds_to_compile(compiler: str, include: str, source: str) -> float:
    began = time.perf_counter()
    command = [compiler, "-std=c++20", "-O2", "-I", include, "-fsyntax-only", "-xc++", "-"]
    subprocess.run(command, input=source, text=True, check=True)
    return time.perf_counter() - began


def main(compiler: str, include: str) -> None:
    print("| A file that includes | Compiles in |\n|---|--:|")
    for label, source in SOURCES.items():
        seconds = statistics.median(seconds_to_compile(compiler, include, source) for _ in range(5))
        print(f"| {label} | {seconds:.2f} s |")


if __name__ == "__main__":
    main(*sys.argv[1:])
