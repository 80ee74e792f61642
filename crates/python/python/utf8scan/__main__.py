"""The `utf8scan` command."""

import os
import signal
import sys

from ._native import command


def main() -> int:
    """Runs the command in a process that is set up as Rust's own would be."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Otherwise a file that is being written could take the place of a closed standard stream.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(descriptor)
    return command(["utf8scan", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
