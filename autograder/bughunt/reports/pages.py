"""The templates' environment. Everything is escaped unless a filter here made it."""

from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bughunt.learner import render
from bughunt.reports import wording
from bughunt.reports.highlight import highlight

if TYPE_CHECKING:
    from jinja2 import Environment

TEMPLATES = Path(__file__).with_name("templates")


def render_page(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> "Environment":
    # Imported here because a rerun with nothing changed renders nothing.
    from jinja2 import Environment, FileSystemLoader, StrictUndefined
    from markdown_it import MarkdownIt
    from markupsafe import Markup

    def html(function: Callable[[Any], str]) -> Callable[[Any], str]:
        """Much of a class makes the same mistakes, so recent renderings are kept."""
        return lru_cache(maxsize=512)(lambda value: Markup(function(value)))

    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    environment.filters |= {
        "markdown": html(markdown.render),
        "inline": html(markdown.renderInline),
        "details": html(render.details),
        "prose": html(render.prose),
        "highlight": html(highlight),
        "figure": wording.figure,
        "counted": wording.counted,
    }
    environment.globals["STATES"] = wording.STATES
    return environment
