"""How the command-line tools fail: with one message and no traceback."""

import signal
import sys
from collections.abc import Callable, Sequence


class UserError(Exception):
    """Something that the user can mend. The message names the cause."""


def run_main(main: Callable[[Sequence[str]], None]) -> None:
    # Temporary files and child processes are cleared up for a `kill` as they are for Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        main(sys.argv[1:])
    except (UserError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        print("\nInterrupted.", file=sys.stderr)
        sys.exit(130)
