"""Runs the program named by its argument, and records its variables after every line."""

import marshal
import os
import sys
import time
import types

MOST_BYTES = 8 << 20
MOST_ITEMS = 64
SECONDS = 1.5
SKIPPED = (types.ModuleType, types.FunctionType, types.BuiltinFunctionType, types.MethodType, type, str)


def spell(value, depth=0):
    if isinstance(value, int):
        return str(int(value)) if abs(value) < 1 << 31 else "_"
    if depth > 4 or isinstance(value, SKIPPED):
        return value if isinstance(value, str) and value.isascii() and value.isdigit() else "_"
    if isinstance(value, dict):
        items = list(value.items())[:MOST_ITEMS]
        if all(isinstance(key, str) for key, _ in items):
            return spell([item for _, item in sorted(items)], depth)
        keys = (key if isinstance(key, tuple) else (key,) for key, _ in items)
        keys = (" ".join(spell(part, 5) for part in key) for key in keys)
        return "{" + " ".join(f"({key}){spell(item, depth + 1)}" for key, (_, item) in zip(keys, items)) + "}"
    if isinstance(value, (list, tuple)) or type(value).__name__ in ("deque", "ndarray", "array"):
        items = value.tolist() if hasattr(value, "tolist") else value
        return "[" + " ".join([spell(item, depth + 1) for item, _ in zip(items, range(MOST_ITEMS))]) + "]"
    if type(value).__module__ == "__main__":
        names = vars(value) if hasattr(value, "__dict__") else getattr(value, "__slots__", ())
        return spell({name: getattr(value, name, None) for name in names}, depth)
    return "_"


class Recorder:
    def __init__(self, path, script_globals):
        self.path, self.globals, self.known_globals = path, script_globals, {}
        self.file = open("teenshark.trace", "w", encoding="utf-8", buffering=1 << 12)
        self.bytes, self.deadline = 0, time.process_time() + SECONDS

    def write(self, text):
        self.bytes += self.file.write(text)

    def changes(self, variables, known, mark):
        for name, value in list(variables.items()):
            if value.__class__ is int:
                fingerprint = value
            elif isinstance(value, SKIPPED) or name.startswith("__"):
                continue
            else:
                try:
                    # Far quicker than spelling it. Version 2 does not depend on reference counts.
                    fingerprint = marshal.dumps(value, 2)
                except ValueError:
                    fingerprint = spell(value)
            if known.get(name) != fingerprint:
                known[name] = fingerprint
                self.write(f"{mark}{name}={spell(value)}\n")

    def enter(self, frame, _event, _argument):
        code = frame.f_code
        if code.co_filename != self.path or (code.co_name[0] == "<" and code.co_name != "<module>"):
            return None
        known, line = {}, frame.f_lineno
        self.write(">r\n" if code.co_name in code.co_names + code.co_freevars else ">\n")

        def step(frame, event, _argument):
            nonlocal line
            if event == "exception":
                return step
            # Python reports a line before it runs, so what has changed is the last line's doing.
            self.write(f"@{line}\n")
            if frame.f_locals is not self.globals:
                self.changes(frame.f_locals, known, "")
            self.changes(self.globals, self.known_globals, "*")
            line = frame.f_lineno
            if event == "return":
                self.write("<\n")
            if self.bytes > MOST_BYTES or time.process_time() > self.deadline:
                self.finish(cut_short=True)
                os._exit(0)
            return step

        return step

    def finish(self, cut_short):
        self.write("!\n" if cut_short else "")
        self.file.flush()


def main():
    path = sys.argv.pop(1)
    sys.argv[0] = path
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec")
    module = types.ModuleType("__main__")
    module.__file__ = path
    recorder = Recorder(path, vars(module))
    sys.modules["__main__"] = module
    sys.settrace(recorder.enter)
    try:
        exec(code, vars(module))
    finally:
        # Python stops tracing when the recorder itself fails, as it does on a full stack.
        cut_short = sys.gettrace() is None
        sys.settrace(None)
        recorder.finish(cut_short)


main()
