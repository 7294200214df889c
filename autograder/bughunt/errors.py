"""The one error that users are meant to read."""


class UserError(Exception):
    """Bad input. The command line prints the message as one line, with no traceback."""
