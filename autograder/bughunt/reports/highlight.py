"""Python source as HTML. One pattern does it, as Pygments costs more than the rest of a page."""

import keyword
import re
from html import escape

MAX_CHARACTERS = 20_000

# Closing quotes are optional, so that broken code is still read once, left to right.
_TOKEN = re.compile(
    r"(?P<comment>#.*)"
    r'|(?P<string>"""(?s:.*?)(?:"""|\Z)|'
    r"'''(?s:.*?)(?:'''|\Z)|"
    r'"(?:[^"\\\n]|\\.)*+"?|'
    r"'(?:[^'\\\n]|\\.)*+'?)"
    r"|\b(?:(?P<number>\d[\w.]*)|(?P<keyword>" + "|".join(keyword.kwlist) + r")\b)"
)


def highlight(code: str) -> str:
    shown = code[:MAX_CHARACTERS].strip("\n")
    if len(code) > MAX_CHARACTERS:
        shown += f"\n# ... and {len(code) - MAX_CHARACTERS:,} more characters"
    return _TOKEN.sub(_span, escape(shown, quote=False))


def _span(token: re.Match[str]) -> str:
    return f'<span class="{token.lastgroup}">{token[0]}</span>'
