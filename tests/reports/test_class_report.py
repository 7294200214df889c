import shutil

import pytest
from bs4 import BeautifulSoup
from reports.synthetic import wrong

from bughunt.learner.verdict import Verdict
from bughunt.reports.findings import spread


def report(room):
    assert room.run("report") == 0
    return BeautifulSoup((room.folder.root / "hw1-report.html").read_bytes(), "html.parser")


def words(element):
    return " ".join(element.get_text(" ").split())


def test_mistakes_come_by_frequency_with_an_example(room):
    verdicts = [wrong("rare"), wrong("common"), wrong("common", behaviour="z")]
    verdicts += [wrong(behaviour="x"), wrong(behaviour="y"), wrong(behaviour="y")]
    for n, verdict in enumerate([*verdicts, Verdict("not_attempted"), Verdict("passed", 1)]):
        room.hand_in(f"s{n}", verdict, code=f"answer_{n}")
    room.hand_in("pdf", None)
    page = report(room)
    found = [(words(m.find(class_="count")), m.pre.get_text()) for m in page.select(".mistake")]
    assert found == [
        ("2 25%", "answer_1"),
        ("1 12%", "answer_0"),
        ("2 25%", "answer_4"),
        ("1 12%", "answer_3"),
    ]
    assert "Advice on common." in words(page.find(id="teach"))
    assert "✓ 1 passed · ✗ 6 wrong · ○ 1 not attempted" in words(page.find(id="exercises"))


def test_what_needs_a_person_is_listed(room):
    (room.root / "class.csv").write_text("id\nabsent\n")
    room.configure("roster: class.csv", why=1)
    room.hand_in("pdf", None)
    room.hand_in("unmarked")
    room.hand_in("fine", result={"written": {"why": ""}})
    room.hand_in("idle", result={"written": {"why": ""}, "untouched": True})
    assert [words(group) for group in report(room).select("#person .group")] == [
        "Not graded (1) pdf: The file is a PDF.",
        "Worth a look (1) idle : Handed in untouched.",
        "Awaiting a mark (1) unmarked",
        "Handed in nothing (1) absent",
    ]


def test_a_class_with_nothing_graded(room):
    room.hand_in("pdf", None)
    assert "No submission could be graded." in words(report(room))


@pytest.mark.parametrize(
    ("scores", "maximum", "bars"),
    [
        ([0, 0.9, 9.99, 10], 10, {0: 2, 9: 1, 10: 1}),
        ([0.3, 0.7], 0.7, {0.3: 1, 0.7: 1}),
        ([12.5, 13, 15], 13, {12: 1, 13: 2}),
        ([0], 0, {0: 1}),
    ],
)
def test_spread(scores, maximum, bars):
    assert {low: count for low, count in spread(scores, maximum) if count} == bars


@pytest.mark.browser
def test_pages_fit_a_phone_and_the_links_work(room):
    from playwright.sync_api import sync_playwright

    name = "Zoë" * 30
    room.hand_in("O'Neil, 100% #1", wrong("log-base"), code="x = 1 + " * 40, name=name)
    report(room)
    overflow = """() => {
        document.querySelectorAll("details").forEach(each => each.open = true);
        return document.documentElement.scrollWidth - innerWidth }"""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 340, "height": 700})
        page.goto((room.folder.root / "hw1-report.html").as_uri())
        assert page.evaluate(overflow) <= 0
        page.locator("#students a").click()
        page.get_by_text("The code that was graded").first.wait_for()
        assert page.title() == f"Surrogates: feedback for {name}"
        assert page.evaluate(overflow) <= 0
