"""The one exception that the command-line tools show without a traceback."""


class UserError(Exception):
    """Something that the user can mend. The message names the cause."""
