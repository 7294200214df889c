"""Panels on the command line. Rich would take longer to import than `hint` takes to run."""

import os
import shutil
import sys
import textwrap

from bughunt.learner.panels import Panel

_NO_SIGNS = str.maketrans({"✓": "+", "✗": "x", "○": "o", "⚠": "!", "…": "...", "·": "-"})


def show(panel: Panel, wrap: bool = True) -> None:
    """On a terminal the heading is coloured and prose is wrapped. Code must not be wrapped."""
    # An answer's error message could hold a terminal's control codes.
    text = "".join(c for c in repr(panel) if c in "\n\t" or c.isprintable())
    if not (sys.stdout.encoding or "").lower().startswith("utf"):
        text = text.translate(_NO_SIGNS)
    heading, *lines = text.split("\n")
    if sys.stdout.isatty():
        width = min(shutil.get_terminal_size().columns, 100)
        lines = [_wrapped(line, width) if wrap else line for line in lines]
        if not os.environ.get("NO_COLOR") and (os.name != "nt" or "WT_SESSION" in os.environ):
            red, green, blue = bytes.fromhex(panel.colour[1:])
            heading = f"\x1b[1;38;2;{red};{green};{blue}m{heading}\x1b[0m"
    print(heading, *lines, sep="\n", flush=True)


def _wrapped(line: str, width: int) -> str:
    indent = " " * (len(line) - len(line.lstrip()))
    return textwrap.fill(line, width, subsequent_indent=indent, break_on_hyphens=False)
