"""Verdicts as HTML, for notebooks and feedback pages alike.

Text inherits its colour and backgrounds are translucent, so any theme works. A word and a sign
carry each state; colour only repeats it. Styles are inline because notebooks drop style sheets.
"""

import re
from html import escape

from .verdict import Curve, Evidence, Verdict

STATES = {
    "passed": ("✓", "passed", "#2e9e5b"),
    "failed": ("✗", "not right yet", "#e0533d"),
    "not_attempted": ("○", "not attempted", "#888888"),
}
NEUTRAL = "#3b82d6"
_CODE = "font-family:monospace;white-space:pre-wrap;overflow-wrap:anywhere"


def prose(text: str) -> str:
    """Escape text, keeping its paragraphs, `code` and **bold**."""
    marked = re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text.strip()))
    marked = re.sub(r"(?<![\w)*])\*\*(\w[^*<]*?)\*\*", r"<b>\1</b>", marked)
    return "".join(f'<p style="margin:.5em 0">{part}</p>' for part in marked.split("\n\n"))


def lines(rows: list[str]) -> str:
    return "".join(map(prose, rows))


def folded(summary: str, body: str, opened: bool = False) -> str:
    return f"<details{' open' * opened}><summary>{escape(summary)}</summary>{body}</details>"


def box(heading: str, body: str, colour: str = NEUTRAL) -> str:
    """A panel with a plain-text heading over an HTML body."""
    return (
        f'<div class="tex2jax_ignore mathjax_ignore" style="border-left:4px solid {colour};'
        f'background:{colour}14;padding:.6em 1em;max-width:52em;line-height:1.45">'
        f"<b>{escape(heading)}</b>{body}</div>"
    )


def details(verdict: Verdict) -> str:
    """The law broken, the input, expected and actual, what that suggests, and the other laws."""
    parts = []
    if verdict.evidence:
        parts.append(_evidence(verdict.evidence))
    if verdict.advice:
        lead = "**What this suggests.** " if verdict.diagnosis else ""
        parts.append(prose(lead + verdict.advice))
    if verdict.curve:
        parts.append(_curve(verdict.curve))
    if verdict.status == "failed" and len(verdict.laws) > 1:
        held = sum(ok for _, ok in verdict.laws)
        rows = "".join(
            prose(f"{'✓ Holds' if ok else '✗ Broken'}: {title}") for title, ok in verdict.laws
        )
        summary = f"{held} of {len(verdict.laws)} checks hold"
        parts.append(f"<details><summary>{summary}</summary>{rows}</details>")
    return "".join(parts)


def _evidence(evidence: Evidence) -> str:
    rows = [*evidence.inputs, ("expected", evidence.expected), ("actual", evidence.actual)]
    table = "".join(
        f'<span style="opacity:.75;text-align:right">{escape(name)}</span>'
        f'<span style="{_CODE}">{escape(value)}</span>'
        for name, value in rows
        if value is not None
    )
    grid = "display:grid;grid-template-columns:max-content 1fr;gap:.1em 1em;margin-left:1em"
    # The detail can quote a student's exception, so it gets no mark-up.
    detail = f'<p style="margin:.5em 0">{escape(evidence.detail)}</p>' if evidence.detail else ""
    return f'{prose("**Broken:** " + evidence.law)}<div style="{grid}">{table}</div>{detail}'


def _curve(curve: Curve) -> str:
    left, right, top, bottom = 46, 350, 26, 150
    low, high = min(curve.expected), max(curve.expected)
    room = (high - low) or 1.0
    seen = [v for v in curve.actual if v is not None]
    low, high = max(min([low, *seen]), low - room), min(max([high, *seen]), high + room)

    def line(values: tuple[float | None, ...], style: str) -> str:
        path, pen = [], "M"
        for x, value in zip(curve.x, values, strict=True):
            if value is None or not low <= value <= high:
                pen = "M"
                continue
            across = left + (right - left) * (x - curve.x[0]) / (curve.x[-1] - curve.x[0])
            down = bottom - (bottom - top) * (value - low) / ((high - low) or 1.0)
            path.append(f"{pen}{across:.1f} {down:.1f}")
            pen = "L"
        return f'<path d="{"".join(path)}" fill="none" stroke-width="2" {style}/>'

    def label(x: float, y: float, text: str, anchor: str) -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'

    return (
        '<svg viewBox="0 0 360 172" width="360" style="max-width:100%" role="img" font-size="11" '
        'fill="currentColor" aria-label="Your curve over the right one">'
        f'<path d="M{left} {top}V{bottom}H{right}" fill="none" stroke="currentColor" opacity=".4"/>'
        + line(curve.expected, 'stroke="currentColor" stroke-dasharray="5 4"')
        + line(curve.actual, f'stroke="{STATES["failed"][2]}"')
        + label(right, 12, "solid: yours    dashed: right", "end")
        + label(left - 4, top + 4, f"{high:.3g}", "end")
        + label(left - 4, bottom, f"{low:.3g}", "end")
        + label(left, 165, f"{curve.x[0]:.3g}", "start")
        + label(right, 165, f"{curve.x[-1]:.3g}", "end")
        + label((left + right) / 2, 165, curve.label, "middle")
        + "</svg>"
    )
