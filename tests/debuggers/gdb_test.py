"""Usage: gdb_test.py GDB DEBUGGEE. Drives the real gdb, on the live program and on its core file."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
DEBUGGERS = HERE.parents[1] / "lib" / "debuggers"
GDB, DEBUGGEE = sys.argv[1:]


def place(task: str) -> str:
    """Where the line is that ends with a comment of that name."""
    lines = (HERE / "debuggee.cpp").read_text(encoding="utf-8").splitlines()
    return next(f"{task} (debuggee.cpp:{n})" for n, line in enumerate(lines, 1) if line.endswith("// " + task))


def without_folders(text: str) -> str:
    return re.sub(r"\([^()\n]*/(?=debuggee\.cpp)", "(", text)


def drive(folder: str, files: list[str], commands: list[str]) -> dict[str, str]:
    """What each command prints, errors included."""
    line = [GDB, "-batch", "-nx", "-iex", "set debuginfod enabled off", "-iex", "set charset UTF-8"]
    for command in [f"source {DEBUGGERS / 'coframe-gdb.py'}"] + commands:
        line += ["-ex", "echo \\n@@@\\n", "-ex", command]
    output = subprocess.run(line + files, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                            encoding="utf-8", timeout=240).stdout
    parts = [without_folders(part.strip()) for part in output.split("\n@@@\n")[1:]]
    assert len(parts) == len(commands) + 1 and parts[0] == "", output
    return dict(zip(commands, parts[1:]))


PRINTED = {
    "t.scripts": "scheduler in frame 10, 12 scripts",
    "t.sleeper": 'script 1 "rest": waits for time, 114.5 frames left',
    "t.finished": 'script 2 "quick": finished',
    "t.no_script": "empty script handle",
    "t.ticker": 'script 9 "ticker": waits for next frame',
    "t.unstarted": "task rest, not started",
    "t.no_task": "empty task",
    "t.inn": 'scope "inn", 2 scripts, speed 0.25',
    "t.cellar": 'scope "cellar\\n"勇者"", 2 scripts, paused',
    "t.closed": "closed scope",
    "t.beat": "3 frames",
    "t.in_frames": "30 frames",
    "t.in_seconds": "0.25 s",
    "t.door": 'gate, held by "cutscene"',
    "t.open_door": "gate, open",
    "t.seats": 'semaphore of 1, held by "tea"',
    "t.free_seats": "semaphore of 2",
}

IN_VISUAL_STUDIO = {
    "t.scripts": "scheduler in frame 10, 12 scripts",
    "t.sleeper": 'script 1 "rest": running',
    "t.finished": 'script 2 "quick": finished',
    "t.no_script": "empty script handle",
    "t.ticker": 'script 9 "ticker": running',
    "t.chorus": 'script 5 "doors": running',
    "t.unstarted": "task rest, not started",
    "t.no_task": "empty task",
    "t.inn": 'scope "inn", 2 scripts',
    "t.cellar": 'scope "cellar\n"勇者"", 2 scripts, paused',
    "t.scripts.home_.ref_.object_->name": '""',
    "t.closed": "closed scope",
    "t.beat": "3 frames",
    "t.in_frames": "30 frames",
    "t.in_seconds": "0.25 s",
    "t.door": "gate, 1 holds",
    "t.open_door": "gate, open",
    "t.seats": "semaphore of 1, 1 held",
    "t.free_seats": "semaphore of 2, 0 held",
}

BACKTRACE = f"""#0  {place('swing')}
    as branch 1 of race
#1  {place('attack')}
    as script 4 "knight"
#2  {place('duel')}
    as script 3 "duel\""""


def natvis(expression: str) -> str:
    return f"python print(natvis.show(gdb.parse_and_eval('{expression}')))"


class InGdb(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls) -> None:
        with tempfile.TemporaryDirectory() as folder:
            cls.live = drive(folder, [DEBUGGEE], [
                "break between_ticks", "run snapshot.txt",
                "coframe scripts t.scripts", "coframe scripts &t.inn", "coframe scripts t.closed",
                "coframe scripts t.door", "coframe scripts", "coframe scripts nobody", "coframe  backtrace",
                "output *(coframe::scope*)&t.beat",
                *[f"output {value}" for value in PRINTED],
                f"python exec(open('{HERE / 'natvis_check.py'}').read())",
                f"python natvis = Natvis('{DEBUGGERS / 'coframe.natvis'}')",
                *map(natvis, IN_VISUAL_STUDIO),
                "continue", "coframe backtrace", "gcore core", "frame function main", natvis("t.scripts "),
                "python print(list(natvis.unused.values()))"])
            cls.snapshot = without_folders(Path(folder, "snapshot.txt").read_text(encoding="utf-8").strip())
            cls.core = drive(folder, [DEBUGGEE, "core"],
                             ["coframe backtrace", "frame function main", "coframe scripts t.yard"])

    def test_the_list_of_scripts_is_the_programs_own_snapshot(self) -> None:
        self.assertEqual(self.live["coframe scripts t.scripts"], self.snapshot)

    def test_a_scope_is_listed_alone(self) -> None:
        self.assertRegex(self.live["coframe scripts &t.inn"],
                         r'^scope "inn", speed 0.25\n  script 1 "rest".*\n.*\n  script 8 "lamp".*\n.*$')
        self.assertEqual(self.live["coframe scripts t.closed"], "closed scope")

    def test_a_backtrace_goes_through_branches_and_calls_into_other_scopes(self) -> None:
        self.assertEqual(self.live["coframe backtrace"], BACKTRACE)

    def test_a_core_file_gives_the_same(self) -> None:
        self.assertEqual(self.core["coframe backtrace"], BACKTRACE)
        self.assertIn("branch 1: running\n      in swing", self.core["coframe scripts t.yard"])

    def test_mistakes_are_explained(self) -> None:
        self.assertEqual(self.live["coframe  backtrace"], "No script is running on this thread.")
        self.assertIn("is no scheduler or scope", self.live["coframe scripts t.door"])
        self.assertIn("Usage: coframe scripts EXPRESSION", self.live["coframe scripts"])
        self.assertEqual(self.live["coframe scripts nobody"], 'No symbol "nobody" in current context.')

    def test_a_variable_that_holds_rubbish_is_no_python_error(self) -> None:
        self.assertRegex(self.live["output *(coframe::scope*)&t.beat"], "^<unreadable coframe::scope: Cannot access")

    def test_values_print_as_what_they_mean(self) -> None:
        self.assertEqual({value: self.live[f"output {value}"] for value in PRINTED}, PRINTED)

    def test_each_rule_of_the_natvis_works_on_the_real_members(self) -> None:
        # g++ has the template's arguments in a function's name, and clang does not.
        shown = {value: self.live[natvis(value)].replace("<int>", "") for value in IN_VISUAL_STUDIO}
        self.assertEqual(shown, IN_VISUAL_STUDIO)
        self.assertEqual(self.live[natvis("t.scripts ")], "scheduler in frame 12, 11 scripts")
        self.assertEqual(self.live["python print(list(natvis.unused.values()))"], "[]")


unittest.main(argv=sys.argv[:1])
