"""coframe's scripts in gdb. Load it with `source coframe-gdb.py`, and see `help coframe`.

It only reads memory, so it works on a core file too. coframe's own sources must be compiled with -g.
"""

from __future__ import annotations

import os
import re
from typing import Callable, Iterator, NamedTuple

import gdb
import gdb.printing
import gdb.types

DETAIL = "coframe::detail::"
NO_SLOT = 2**32 - 1  # a branch's
FOR_EVER = 2**62
MOST_HOLDERS = 32
MOST_NAME_BYTES = 4096

# What a wait is called, by the class that defines its kind(). Any other goes by that class's name, less "_wait".
WAIT_KINDS = {
    "changed_wait": "state change",
    "completion_waiter": "completion",
    "empty_wait": "scope",
    "end_wait": "script",
    "event_waiter": "event",
    "guard_wait": "condition",
    "journal_step": "replay",
    "receive_wait": "channel",
    "state_interrupt": "state change",
}


# Reading memory


def offset_of_base(whole: gdb.Type, base: gdb.Type) -> int | None:
    if whole.name == base.name:
        return 0
    for field in whole.fields():
        inner = offset_of_base(field.type.strip_typedefs(), base) if field.is_base_class else None
        if inner is not None:
            return int(field.bitpos) // 8 + inner
    return None


def locate(pointer: gdb.Value, name: str) -> gdb.Value:
    """Turns a pointer to a base into one to the whole coframe::detail::<name>."""
    whole = gdb.lookup_type(DETAIL + name)
    base = pointer.type.strip_typedefs().target().strip_typedefs().unqualified()
    offset = offset_of_base(whole, base)
    if offset is None:
        raise gdb.error(f"{whole} has no base {base}.")
    return gdb.Value(int(pointer) - offset).cast(whole.pointer())


def downcast(pointer: gdb.Value, name: str) -> gdb.Value:
    return locate(pointer, name).dereference()


def copy_at(address: int, kind: gdb.Type) -> gdb.Value:
    return gdb.Value(gdb.selected_inferior().read_memory(address, kind.sizeof), kind)


def waiter_as(waiter: gdb.Value, name: str) -> gdb.Value:
    """A copy, since gdb warns when it follows a pointer to a class that has a lambda in its name."""
    whole = locate(waiter, name)
    return copy_at(int(whole), whole.type.target())


def target(pointer: gdb.Value) -> gdb.Value | None:
    return pointer.dereference() if int(pointer) != 0 else None


def items(chain: gdb.Value, name: str) -> Iterator[gdb.Value]:
    """The members of a detail::list, whose type is coframe::detail::<name>."""
    ends = chain["ends_"]
    link = ends["next_"]
    while int(link) != int(ends.address):
        yield downcast(link, name)
        link = link["next_"]


def enumerator(value: gdb.Value) -> str:
    return str(value).rpartition(":")[2]


def escaped(raw: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f]", lambda bad: "\\n" if bad[0] == "\n" else f"\\x{ord(bad[0]):02x}", raw)


def c_string(pointer: gdb.Value, length: int = -1) -> str:
    if int(pointer) == 0:
        return ""
    return escaped(pointer.string("utf-8", "backslashreplace", min(length, MOST_NAME_BYTES)))


def text(name: gdb.Value) -> str:
    return c_string(name["characters_"]["items_"], int(name["characters_"]["size_"]))


def function_name(pointer: gdb.Value) -> str:
    name = c_string(pointer) or "function"
    if name.startswith("operator"):
        return "lambda" if name.startswith("operator()") else name
    return name.partition("<")[0]


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


# Time


class Time(NamedTuple):
    frames: int
    billionths: int

    @staticmethod
    def read(value: gdb.Value) -> Time:
        return Time(int(value["frames"]), int(value["part"]))

    def since(self, other: Time) -> float:
        return self.frames - other.frames + (self.billionths - other.billionths) / 1e9


def frames_until(deadline: Time, clock: gdb.Value) -> float | None:
    """A scope's clock is only brought up to date when somebody asks, so this works it out."""
    if deadline.frames >= FOR_EVER:
        return None
    source_passed = Time.read(clock["source_"]["time"]).since(Time.read(clock["source_base_"]))
    pace = Time.read(clock["step_"]).since(Time(0, 0))
    return max(0.0, round(deadline.since(Time.read(clock["base_"])) - pace * source_passed, 6))


# Tasks, waits and scripts


class Place(NamedTuple):
    function: str
    file: str
    line: int

    @staticmethod
    def of(task: gdb.Value) -> Place:
        line = task["first_line" if task["is_hidden"] and task["first_line"] else "line"]
        return Place(function_name(task["function"]), c_string(task["file"]), int(line))

    def __str__(self) -> str:
        return f"{self.function} ({self.file}:{self.line})"


def tasks_of(strand: gdb.Value) -> Iterator[Place]:
    """The user's tasks of a script or a branch, innermost first."""
    task = target(strand["leaf"])
    while task is not None:
        if int(task["file"]) != 0 and (not task["is_hidden"] or int(task["depth"]) == 0):
            yield Place.of(task)
        task = target(task["parent"])


def wait_class(waiter: gdb.Value) -> str:
    """The class whose kind() the waiter has. It is found in the vtable, since there may be no RTTI."""
    word = gdb.lookup_type("void").pointer()
    vtable = copy_at(int(waiter), word.pointer())
    for slot in range(16):
        symbol = gdb.execute(f"info symbol {int(vtable[slot])}", to_string=True)
        if "::kind()" in symbol:
            return re.split(r"<|::kind\(", symbol.split(DETAIL, 1)[-1])[0]
    return "something unknown"


def held_by(gate: gdb.Value) -> str:
    reasons = [f'"{text(claim["reason"])}"'
               for _, claim in zip(range(MOST_HOLDERS), items(gate["holds_"], "gate_claim"))]
    others = int(gate["hold_count_"]) - len(reasons)
    return (", held by " + ", ".join(reasons) if reasons else "") + (f" and {others} more" if others > 0 else "")


def with_time_left(kind: str, frames: float | None) -> str:
    return kind if frames is None else f"{kind}, {frames:.10g} frames left"


def describe_waiter(waiter: gdb.Value) -> str:
    name = wait_class(waiter)
    if name == "join":
        return c_string(waiter_as(waiter, name)["forker"]["leaf"]["function"])
    if name == "labelled_wait":
        return c_string(waiter_as(waiter, name)["label_"]["items_"]) or "wait_queue"
    if name in ("opened_wait", "acquire_wait"):
        gate = downcast(waiter_as(waiter, "source_waiter")["source_"]["object_"], "gate_state")
        return c_string(gate["kind_"]) + held_by(gate)
    if name == "animation":
        countdown = waiter_as(waiter, name)["clock_"]
        total = Time.read(countdown["total_"])
        end = Time(total.frames + int(countdown["start_frames_"]), total.billionths + int(countdown["start_part_"]))
        return with_time_left(name, frames_until(end, countdown["clock_"]))
    return WAIT_KINDS.get(name, name.removesuffix("_wait"))


def describe_wait(strand: gdb.Value, started: bool) -> str:
    """In the words of a snapshot's text."""
    status = enumerator(strand["status_"])
    ready = ", ready" if status in ("ready", "held", "postponed") else ""
    if not started:
        return "waits for start" + ready
    if status == "ended" or int(strand["scope"]) == 0:
        return "waits for end"
    engine = downcast(strand["scope"], "scope_state")["runtime"]
    if status == "idle" or int(engine["current"]) == int(strand.address):
        return "running"
    if int(strand["wait"]) != 0:
        return "waits for " + describe_waiter(strand["wait"]) + ready
    if ready:
        return "waits for turn" + ready
    if status not in ("sleeping", "napping"):
        return "waits for next frame"
    left = frames_until(Time(int(strand["time_frames"]), int(strand["time_part"])), strand["scope"])
    return "waits for " + with_time_left("never" if left is None else "time", left)


def extras_of(script: gdb.Value) -> gdb.Value | None:
    word = script["annex"]["word_"]
    if int(word) % 2 == 1:  # it has only a result
        return None
    return target(word.cast(gdb.lookup_type(DETAIL + "script_extras").pointer()))


def script_title(script: gdb.Value) -> str:
    extras = extras_of(script)
    name = "" if extras is None else text(extras["name"])
    return f'script {int(script["id"])} "{name or function_name(script["function"])}"'


def script_wait(script: gdb.Value) -> str:
    return describe_wait(script, enumerator(script["progress"]) != "unstarted")


def strand_lines(strand: gdb.Value, heading: str, depth: int) -> Iterator[tuple[int, str]]:
    """A script or a branch, with its tasks and its own branches, as depths and lines."""
    to_do = [(strand, heading, depth)]  # branches nest deeper than Python's stack
    while to_do:
        strand, heading, depth = to_do.pop()
        yield depth, heading
        for place in reversed(list(tasks_of(strand))):
            yield depth + 1, f"in {place}"
        if not strand["has_branches"]:
            continue
        join = waiter_as(strand["wait"], "join")
        for index in reversed(range(int(join["size"]))):
            branch = join["branches"][index]
            if int(branch["leaf"]) != 0 or enumerator(branch["status_"]) != "ended":
                to_do.append((branch, f"branch {index}: {describe_wait(branch, index < join['started'])}", depth + 1))


def scope_settings(scope: gdb.Value) -> str:
    speed = float(scope["speed"])
    return (", paused" if int(scope["holds"]) != 0 else "") + ("" if speed == 1 else f", speed {speed:.10g}")


def scope_lines(top: gdb.Value) -> Iterator[tuple[int, str]]:
    to_do = [(top, 0)]
    while to_do:
        scope, depth = to_do.pop()
        if int(scope["parent"]) == 0:
            yield depth, f"frame {int(scope['runtime']['frame'])}"
        else:
            yield depth, f'scope "{text(scope["name"])}"{scope_settings(scope)}'
        for script in items(scope["scripts"], "script"):
            heading = f"{script_title(script)}, since frame {int(script['began'])}: {script_wait(script)}"
            yield from strand_lines(script, heading, depth + 1)
        inner = [child for child in items(scope["children"], "scope_state") if child["size"] or not child["closed"]]
        to_do.extend((child, depth + 1) for child in reversed(inner))


def at_present_line(task: Place) -> Place:
    """A task knows only its last co_await. For the one that is executing, the native stack knows better."""
    wanted = "operator()" if task.function == "lambda" else task.function
    frame = gdb.newest_frame()
    while frame is not None:
        place = frame.find_sal()
        if (place.symtab and os.path.basename(place.symtab.filename) == os.path.basename(task.file)
                and re.search(rf"(?<!\w){re.escape(wanted)}(?!\w)", frame.name() or "")):
            return task._replace(line=place.line)
        frame = frame.older()
    return task


def backtrace_lines() -> Iterator[str]:
    execution = target(gdb.parse_and_eval(f"'{DETAIL}this_threads'")["scheduler"])
    strand = None if execution is None else target(execution["current"])
    if strand is None:
        raise gdb.GdbError("No script is running on this thread.")
    number = 0
    while strand is not None:
        for place in tasks_of(strand):
            yield f"#{number}  {at_present_line(place) if number == 0 else place}"
            number += 1
        if int(strand["slot"]) == NO_SLOT:
            branch = downcast(strand.address, "branch")
            join = waiter_as(branch["parent"], "join")
            index = (int(branch.address) - int(join["branches"])) // branch.type.sizeof
            yield f"    as branch {index} of {c_string(join['forker']['leaf']['function'])}"
            strand = target(join["forker"])
        else:
            script = downcast(strand.address, "script")
            yield f"    as {script_title(script)}"
            extras = extras_of(script)
            strand = None if extras is None else target(extras["caller"])  # through scope::run


# Commands


def write(lines: Iterator[str]) -> None:
    try:
        for line in lines:
            gdb.write(line + "\n")
    except gdb.MemoryError:
        raise
    except gdb.error as error:
        raise gdb.GdbError(f"{error}\nIs coframe compiled with -g, and of the same version as this script?")


class Coframe(gdb.Command):
    """Look at coframe's scripts."""

    def __init__(self) -> None:
        super().__init__("coframe", gdb.COMMAND_STACK, gdb.COMPLETE_NONE, True)

    def invoke(self, _argument: str, _from_tty: bool) -> None:
        gdb.execute("help coframe")


class Backtrace(gdb.Command):
    """Print the tasks of the script that this thread is running, innermost first.
Usage: coframe backtrace"""

    def __init__(self) -> None:
        super().__init__("coframe backtrace", gdb.COMMAND_STACK, gdb.COMPLETE_NONE)

    def invoke(self, _argument: str, _from_tty: bool) -> None:
        write(backtrace_lines())


class Scripts(gdb.Command):
    """List the scripts of a scheduler or a scope, and what each waits for.
Usage: coframe scripts EXPRESSION"""

    def __init__(self) -> None:
        super().__init__("coframe scripts", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)

    def invoke(self, argument: str, _from_tty: bool) -> None:
        if not argument.strip():
            raise gdb.GdbError("Usage: coframe scripts EXPRESSION, for a scheduler or a scope.")
        try:
            value = gdb.parse_and_eval(argument)
        except gdb.error as error:
            raise gdb.GdbError(str(error))
        while value.type.strip_typedefs().code in (gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
            value = value.referenced_value()
        if class_name(value) not in ("coframe::scheduler", "coframe::scope"):
            raise gdb.GdbError(f"{argument} has the type {value.type}, and is no scheduler or scope.")

        def lines() -> Iterator[str]:
            scope = target(value["home_"]["ref_"]["object_"])
            for depth, line in [(0, "closed scope")] if scope is None else scope_lines(scope):
                yield "  " * min(depth, 40) + line

        write(lines())


# Printers


def show_handle(handle: gdb.Value) -> str:
    script = target(handle["record_"]["ref_"]["object_"])
    if script is None:
        return "empty script handle"
    state = enumerator(script["state"])
    return f"{script_title(script)}: {script_wait(script) if state == 'running' else state}"


def show_task(task: gdb.Value) -> str:
    promise = target(task["promise_"])
    return "empty task" if promise is None else f"task {function_name(promise['function'])}, not started"


def show_scope(owner: gdb.Value) -> str:
    scope = target(owner["home_"]["ref_"]["object_"])
    if scope is None or scope["closed"]:
        return "closed scope"
    return f'scope "{text(scope["name"])}", {counted(int(scope["size"]), "script")}{scope_settings(scope)}'


def show_scheduler(scheduler: gdb.Value) -> str:
    scope = scheduler["home_"]["ref_"]["object_"]
    return f"scheduler in frame {int(scheduler['engine_']['frame'])}, {counted(int(scope['size']), 'script')}"


def show_frames(frames: gdb.Value) -> str:
    return counted(int(frames["count_"]), "frame")


def show_length(length: gdb.Value) -> str:
    amount = float(length["amount_"])
    return counted(int(amount), "frame") if length["in_frames_"] else f"{amount:.10g} s"


def holders_of(signal: gdb.Value) -> str:
    state = target(signal["state_"]["object_"]["ref_"]["object_"])
    return "" if state is None else held_by(state)


def show_gate(gate: gdb.Value) -> str:
    return "gate" + (holders_of(gate) or ", open")


def show_semaphore(semaphore: gdb.Value) -> str:
    return f"semaphore of {int(semaphore['slots_'])}{holders_of(semaphore)}"


SHOWN_BY: dict[str, Callable[[gdb.Value], str]] = {
    "coframe::frames": show_frames,
    "coframe::gate": show_gate,
    "coframe::length": show_length,
    "coframe::scheduler": show_scheduler,
    "coframe::scope": show_scope,
    "coframe::scoped_script": lambda owner: show_handle(owner["script_"]),
    "coframe::script_handle": show_handle,
    "coframe::semaphore": show_semaphore,
    "coframe::task": show_task,
}


def class_name(value: gdb.Value) -> str:
    """Without template arguments. It is empty for a class inside a template, and for what is no class."""
    found = re.fullmatch(r"([\w:]+)(<.*>)?", gdb.types.get_basic_type(value.type).tag or "")
    return found[1] if found else ""


class Printer:
    def __init__(self, value: gdb.Value) -> None:
        self.value = value

    def to_string(self) -> str:
        try:
            return SHOWN_BY[class_name(self.value)](self.value)
        except (gdb.error, OverflowError, ValueError) as error:  # `info locals` shows variables not yet made
            return f"<unreadable {class_name(self.value)}: {error}>"


class Printers(gdb.printing.PrettyPrinter):
    def __call__(self, value: gdb.Value) -> Printer | None:
        return Printer(value) if class_name(value) in SHOWN_BY else None


Coframe()
Backtrace()
Scripts()
gdb.printing.register_pretty_printer(None, Printers("coframe"), replace=True)
