"""Runs the program named by its argument, and records its variables after every line."""

from __future__ import annotations

import marshal
import os
import sys
import types

TYPE_CHECKING = False  # Importing `typing` would take longer than most programs run.
if TYPE_CHECKING:
    from typing import Any, Callable, Optional

    Known = dict[str, tuple[object, object]]
    Tracer = Optional[Callable[[types.FrameType, str, object], Any]]

# The lines that may change a container in place. The watcher fills this in.
STORE_LINES: set[int] = set()
MOST_LINES = 100_000
MOST_BYTES = 6 << 20
MOST_ITEMS = 40
MOST_CALLS = 500
FUNCTION_FLAG = 1
SKIPPED = (types.ModuleType, types.FunctionType, types.BuiltinFunctionType, types.MethodType, type)


def spell(value: Any, depth: int = 0) -> str:
    if type(value) is int:
        return str(value) if abs(value) < 10_000 else "_"
    if isinstance(value, str):
        return value if depth and len(value) < 3 and value.isascii() and value.isdigit() else "_"
    if depth > 4 or isinstance(value, SKIPPED):
        return "_"
    if isinstance(value, dict):
        items = [item for item, _ in zip(value.items(), range(MOST_ITEMS))]
        if all(isinstance(key, str) for key, _ in items):
            return spell([item for _, item in sorted(items)], depth)
        pairs = [f"({spell(key, 4).strip('[]')}){spell(item, depth + 1)}" for key, item in items]
        return "{" + " ".join(pairs) + "}"
    if isinstance(value, (list, tuple, set)) or type(value).__name__ in ("deque", "array"):
        return "[" + " ".join([spell(item, depth + 1) for item, _ in zip(value, range(MOST_ITEMS))]) + "]"
    if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
        return spell(value.tolist(), depth)
    if type(value).__module__ == "__main__":
        names = vars(value) if hasattr(value, "__dict__") else getattr(value, "__slots__", ())
        return spell({name: getattr(value, name, None) for name in names}, depth)
    return "_"


class Recorder:
    def __init__(self, path: str, script_globals: dict[str, Any]) -> None:
        self.path = path
        self.globals = script_globals
        self.known_globals: Known = {}
        self.file = open("teenshark.trace", "w", encoding="utf-8")
        self.lines = self.bytes = self.calls = 0

    def changes(self, variables: Any, known: Known, mark: str, has_stored: bool) -> None:
        for name, value in list(variables.items()):
            last, fingerprint = known.get(name, (known, None))
            if value is last and (not has_stored or type(value) is int):
                continue
            if isinstance(value, SKIPPED) or name.startswith("__"):
                known[name] = (value, None)
                continue
            try:
                # Far quicker than spelling it. Version 2 does not depend on reference counts.
                now: object = marshal.dumps(value, 2)
            except ValueError:
                now = spell(value)
            known[name] = (value, now)
            if now != fingerprint:
                self.bytes += self.file.write(f"{mark}{name}={spell(value)}\n")

    def enter(self, frame: types.FrameType, _event: str, _argument: object) -> Tracer:
        code = frame.f_code
        # Reading `f_locals` outside a function breaks comprehensions in Python 3.12.1 to 3.12.3.
        is_function = code.co_flags & FUNCTION_FLAG and not code.co_name.startswith("<")
        if code.co_filename != self.path or not (is_function or code.co_name == "<module>"):
            return None
        known: Known = {}
        line = code.co_firstlineno
        self.calls += 1
        self.file.write(f">{line}\n")

        def step(frame: types.FrameType, event: str, _argument: object) -> Tracer:
            nonlocal line
            if event == "exception":
                return step
            # Python reports a line before it runs, so what has changed is the last line's doing.
            if is_function:
                self.changes(frame.f_locals, known, "", line in STORE_LINES)
            self.changes(self.globals, self.known_globals, "*", line in STORE_LINES)
            line = frame.f_lineno or line
            self.file.write("<\n" if event == "return" else f"@{line}\n")
            self.calls -= event == "return"
            self.lines += 1
            if self.lines > MOST_LINES or self.bytes > MOST_BYTES or self.calls > MOST_CALLS:
                self.finish(is_cut=True)
                os._exit(0)
            return step

        return step

    def finish(self, is_cut: bool) -> None:
        self.file.write("!\n" if is_cut else "")
        self.file.flush()


def main() -> None:
    path = sys.argv[0] = sys.argv.pop(1)
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec", dont_inherit=True)
    module = types.ModuleType("__main__")
    module.__file__ = path
    recorder = Recorder(path, vars(module))
    sys.modules["__main__"] = module
    sys.settrace(recorder.enter)
    try:
        exec(code, vars(module))
    finally:
        # Python stops tracing when the recorder itself fails, as it does on a full stack.
        is_cut = sys.gettrace() is None
        sys.settrace(None)
        recorder.finish(is_cut)


main()
