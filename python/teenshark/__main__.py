"""`python -m teenshark`, for when pip's folder of scripts is not on the PATH."""

import os
import signal
import subprocess
import sys
from importlib.metadata import files


def find_binary() -> str:
    """Where pip put the binary, by its own record of the installation."""
    for file in files("teenshark") or []:
        if file.name in ("teenshark", "teenshark.exe") and os.path.isfile(file.locate()):
            return os.path.normpath(file.locate())
    print("error: the teenshark binary is missing: install the wheel again", file=sys.stderr)
    sys.exit(2)


def main() -> None:
    command = [find_binary(), *sys.argv[1:]]
    if sys.platform == "win32":
        # Windows cannot replace a process. Ctrl-C reaches the binary too, which then cleans up.
        signal.signal(signal.SIGINT, lambda _signal, _frame: None)
        sys.exit(subprocess.call(command))
    else:
        # Python ignores this signal, and the binary would inherit that.
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        os.execv(command[0], command)


if __name__ == "__main__":
    main()
