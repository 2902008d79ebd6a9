"""Runs a source on one board after another, each in a fork of this interpreter.

`warden/resident.rs` describes the messages. Nothing here touches `sys.stdin` or `sys.stdout`, so
each fork finds them as a new interpreter would.
"""

import atexit
import gc
import os
import sys
from types import CodeType

MOST_OUTPUT_BYTES = 1 << 20

# Importing these does nothing that a program could notice, and can take longer than a board.
LIBRARIES = set(
    "bisect collections copy dataclasses enum functools heapq itertools math operator pprint"
    " queue re string typing".split()
)


def run_as_main(code: CodeType, path: str) -> None:
    """Ends as the interpreter would, but without the slow freeing of every module."""
    main = sys.modules["__main__"] = type(sys)("__main__")
    main.__file__ = path
    main.__builtins__ = sys.modules["builtins"]
    try:
        exec(code, vars(main))
    except SystemExit as ending:
        if ending.code is not None and ending.code != 0:
            raise
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    if not sys.stdout.closed:
        sys.stdout.flush()
    # A file that the program opened is flushed when its last name goes.
    vars(main).clear()
    gc.collect()
    os._exit(0)


def output_on(board: bytes, code: CodeType, path: str, channel: int) -> "bytes | None":
    """What the program prints, or None if it does not end normally."""
    # A regular file, as on the judge. Python from conda or uv has no `os.memfd_create`.
    given = os.open(".teenshark-input", os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600)
    os.unlink(".teenshark-input")
    printed, printer = os.pipe()
    os.pwrite(given, board, 0)
    child = os.fork()
    if child == 0:
        try:
            os.dup2(given, 0)
            os.dup2(printer, 1)
            for descriptor in (given, printed, printer, channel):
                os.close(descriptor)
            run_as_main(code, path)
        finally:
            os._exit(1)
    os.close(given)
    os.close(printer)
    with open(printed, "rb") as pipe:
        output = pipe.read(MOST_OUTPUT_BYTES)
    is_normal = os.waitpid(child, 0)[1] == 0 and len(output) < MOST_OUTPUT_BYTES
    return output if is_normal else None


def serve(path: str) -> None:
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec")
    sys.argv = [path]
    for library in LIBRARIES.intersection(code.co_names):
        __import__(library)
    boards = open(os.read(0, 100), "rb")
    # A collection in a fork would otherwise copy every page that holds an object.
    if hasattr(gc, "freeze"):
        gc.freeze()
    output: "bytes | None" = b""
    while True:
        reply = b"\0failed" if output is None else output + b"\0ended"
        while reply:
            reply = reply[os.write(1, reply) :]
        board = boards.read(int(boards.readline()))
        output = output_on(board, code, path, boards.fileno())


serve(sys.argv[1])
