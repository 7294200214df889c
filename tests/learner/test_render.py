import base64
from xml.etree import ElementTree

from bs4 import BeautifulSoup

from bughunt.learner import render
from bughunt.learner.journal import Card
from bughunt.learner.panels import Panel, verdict_panel
from bughunt.learner.verdict import Curve, Evidence, Verdict

CARD = Card("an-exercise", "Title", "name", "", ())


def page(verdict):
    return BeautifulSoup(verdict_panel(CARD, verdict)._repr_html_(), "html.parser")


def test_text_from_an_answer_stays_text():
    text = "<script>1</script>"
    evidence = Evidence(text, ((text, text),), text, text, text)
    shown = page(Verdict("failed", advice=text, evidence=evidence, laws=((text, False),) * 2))
    assert shown.find("script") is None
    assert shown.text.count(text) == 9


def test_powers_are_not_taken_for_bold():
    text = "**Why.** `x **2 + y **2` and a[0]**2 + a[1]**2"
    assert repr(Panel("h", text)) == "h\nWhy. `x **2 + y **2` and a[0]**2 + a[1]**2"
    assert [b.text for b in BeautifulSoup(render.prose(text), "html.parser")("b")] == ["Why."]


def test_a_curve_is_an_image_with_round_ticks_and_a_gap_where_the_answer_is_not_finite():
    curve = Curve("m < 1", (-0.25, 0.0, 0.25, 0.45), (0, 1, 2, 3), (0, 1, None, 3))
    source = page(Verdict("failed", curve=curve)).img["src"]
    svg = ElementTree.fromstring(base64.b64decode(source.partition(",")[2]))
    assert {"m < 1", "-0.2", "0", "0.4"} <= {part.text for part in svg}
    yours = next(part for part in svg if part.get("stroke") == render.STATES["failed"][2])
    assert yours.get("d").count("M") == 2
