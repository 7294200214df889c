"""Verdicts as HTML, for notebooks and feedback pages alike.

Text inherits its colour and backgrounds are translucent, so any theme works. A word and a sign
carry each state; colour only repeats it. Styles are inline because notebooks drop style sheets.
"""

import math
import re
from base64 import b64encode
from html import escape

from .verdict import Curve, Evidence, Verdict

STATES = {
    "passed": ("✓", "passed", "#2e9e5b"),
    "failed": ("✗", "not right yet", "#e0533d"),
    "not_attempted": ("○", "not attempted", "#888888"),
}
NEUTRAL, WARNING, SHADE = "#3b82d6", "#c98a12", "rgba(136,136,136,0.15)"
_SIGNS = {sign: colour for sign, _, colour in STATES.values()} | {"⚠": WARNING}
_CODE = "font-family:monospace;white-space:pre-wrap;overflow-wrap:anywhere"
# Code is matched first, and bold starts only a word, so that `x**2 + y**2` stays as it is.
_MARKS = re.compile(r"`([^`]+)`|(?<!\S)\*\*(\w[^*`]*?)\*\*")


def plain(text: str) -> str:
    return _MARKS.sub(lambda mark: mark[2] or mark[0], text)


def _inline(text: str) -> str:
    code = f'<code style="background-color:{SHADE};padding:0 3px;border-radius:3px">{{}}</code>'
    return _MARKS.sub(lambda m: code.format(m[1]) if m[1] else f"<b>{m[2]}</b>", escape(text))


def prose(text: str) -> str:
    """Escape text, keeping its paragraphs, `code` and **bold**."""
    parts = text.strip().split("\n\n")
    return "".join(f'<p style="margin:.5em 0">{_inline(part)}</p>' for part in parts)


def aside(text: str) -> str:
    return f'<div style="opacity:0.8;font-size:90%">{prose(text)}</div>' if text else ""


def lines(rows: list[str]) -> str:
    """A list whose rows each begin with a sign."""
    items = (
        f'<div style="margin:2px 0 2px 20px;text-indent:-20px"><b style="display:inline-block;'
        f'width:20px;text-indent:0;color:{_SIGNS[row[0]]}">{row[0]}</b>{_inline(row[2:])}</div>'
        for row in rows
    )
    return f'<div style="margin:6px 0">{"".join(items)}</div>'


def folded(summary: str, body: str, opened: bool = False) -> str:
    """`summary` and `body` are HTML."""
    head = f'<summary style="cursor:pointer">{summary}</summary>'
    return f"<details{' open' * opened}>{head}{body}</details>"


def box(heading: str, body: str, colour: str = NEUTRAL) -> str:
    """A panel with a plain-text heading over an HTML body."""
    tint = "rgba({},{},{},0.08)".format(*bytes.fromhex(colour[1:]))
    return (
        f'<div class="tex2jax_ignore mathjax_ignore" style="border-left:4px solid {colour};'
        f'background-color:{tint};padding:8px 14px;max-width:52em;line-height:1.45">'
        f"<b>{escape(heading)}</b>{body}</div>"
    )


def details(verdict: Verdict, in_notebook: bool = False) -> str:
    """The law broken, the input, expected and actual, what that suggests, and the other laws."""
    parts = []
    if verdict.evidence:
        parts.append(_evidence(verdict.evidence))
    if verdict.advice:
        lead = "**What this suggests.** " if verdict.diagnosis else ""
        parts.append(prose(lead + verdict.advice))
    if verdict.curve:
        parts.append(_picture(verdict.curve) if in_notebook else _curve(verdict.curve))
    if verdict.status == "failed" and len(verdict.laws) > 1:
        held = sum(ok for _, ok in verdict.laws)
        rows = [f"{'✓ Holds' if ok else '✗ Broken'}: {title}" for title, ok in verdict.laws]
        parts.append(folded(f"{held} of {len(verdict.laws)} checks hold", lines(rows)))
    return "".join(parts)


def _evidence(evidence: Evidence) -> str:
    rows = [*evidence.inputs, ("expected", evidence.expected), ("actual", evidence.actual)]
    shown = [(name, value) for name, value in rows if value is not None]
    width = max((len(name) for name, _ in shown), default=0)
    # Padded text, not a grid: an untrusted notebook keeps only the older styles.
    table = "".join(
        f'<div style="{_CODE};padding-left:{width + 4}ch;text-indent:-{width + 2}ch">'
        f'<span style="opacity:0.75">{escape(name.rjust(width))}</span>  {escape(value)}</div>'
        for name, value in shown
    )
    # The detail can quote a student's exception, so it gets no mark-up.
    detail = escape(evidence.detail or "").replace("\n", "<br>")
    detail = detail and f'<p style="margin:.5em 0">{detail}</p>'
    return f"{prose('**Broken:** ' + evidence.law)}<div>{table}</div>{detail}"


def _picture(curve: Curve) -> str:
    """An untrusted notebook drops SVG but keeps images. Those inherit no colour, hence the grey."""
    start = '<svg xmlns="http://www.w3.org/2000/svg" color="#858585" font-family="sans-serif"'
    data = b64encode(_curve(curve).replace("<svg", start).encode()).decode()
    about = escape(f"Your curve over the right one: {curve.label}")
    return f'<div><img src="data:image/svg+xml;base64,{data}" width="400" alt="{about}"></div>'


def _curve(curve: Curve) -> str:
    left, right, top, bottom = 46, 350, 26, 150
    low, high = min(curve.expected), max(curve.expected)
    room = (high - low) or 1.0
    seen = [v for v in curve.actual if v is not None]
    low, high = max(min([low, *seen]), low - room), min(max([high, *seen]), high + room)

    def across(x: float) -> float:
        return left + (right - left) * (x - curve.x[0]) / (curve.x[-1] - curve.x[0])

    def line(values: tuple[float | None, ...], style: str) -> str:
        path, pen = [], "M"
        for x, value in zip(curve.x, values, strict=True):
            if value is None or not low <= value <= high:
                pen = "M"
                continue
            down = bottom - (bottom - top) * (value - low) / ((high - low) or 1.0)
            path.append(f"{pen}{across(x):.1f} {down:.1f}")
            pen = "L"
        return f'<path d="{"".join(path)}" fill="none" {style}/>'

    def label(x: float, y: float, text: str, anchor: str) -> str:
        return f'<text x="{x:.0f}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'

    yours = f'stroke="{STATES["failed"][2]}" stroke-width="3"'
    wanted = 'stroke="currentColor" stroke-width="1.5" stroke-dasharray="5 4"'
    return (
        '<svg viewBox="0 0 360 184" width="360" style="max-width:100%" role="img" font-size="11" '
        'fill="currentColor" aria-label="Your curve over the right one">'
        f'<path d="M{left} {top}V{bottom}H{right}" fill="none" stroke="currentColor" opacity=".4"/>'
        + line(curve.actual, yours)
        + line(curve.expected, wanted)
        + f'<path d="M206 9h22" {yours}/><path d="M276 9h23" {wanted}/>'
        + label(233, 13, "yours", "start")
        + label(304, 13, "right", "start")
        + label(left - 4, top + 4, f"{high:.3g}", "end")
        + label(left - 4, bottom, f"{low:.3g}", "end")
        + "".join(
            f'<path d="M{across(x):.1f} {bottom}v4" stroke="currentColor" opacity=".4"/>'
            + label(across(x), 165, f"{x:g}", "middle")
            for x in _ticks(curve.x[0], curve.x[-1])
        )
        + label((left + right) / 2, 180, curve.label, "middle")
        + "</svg>"
    )


def _ticks(low: float, high: float) -> list[float]:
    """A few round numbers, since where a curve goes wrong is the clue."""
    unit = 10 ** math.floor(math.log10((high - low) / 6))
    step = next(unit * n for n in (1, 2, 5, 10) if (high - low) / (unit * n) <= 7)
    return [step * n for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
