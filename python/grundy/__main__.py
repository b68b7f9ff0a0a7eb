"""The `grundy` command."""

import os
import signal
import sys

from . import _native


def main() -> int:
    """Runs the command line, and gives its exit code."""
    # Python's handler would run only once the command has ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # `grundy serve` starts this interpreter again by its real path, which lies outside any virtual environment.
    folder = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [folder, os.environ.get("PYTHONPATH")]))
    return _native.command(["grundy", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
