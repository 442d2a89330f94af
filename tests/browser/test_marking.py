"""Exercises, marked in the built pages."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.answering import CHAPTER, SITE, address, answer, check, verdict
from tests.exercises.pages import PAGES, load_questions
from tools.browser import new_tab
from tools.serving import serving

# The status as Python wrote it, but with x for each formula and each piece of code.
AS_WRITTEN = """(status) => [...status.childNodes].map((node) =>
  node.nodeName === "CODE" ? "`x`" : node.nodeName === "SPAN" ? "$x$" : node.data
).join("")"""


def first(page, kind):
    """The chapter's first exercise of a kind: its box, its solution and one of its mistakes."""
    question = next(q for q in load_questions(CHAPTER) if type(q.exercise).__name__ == kind)
    (solution, _), (mistake, _), *_ = question.typed_answers
    return page.locator(f"div.exercise#{question.label}"), solution, mistake


def comparable(text):
    """The words alone. Another Python may find another counterexample, or other last digits."""
    words = re.sub(r"`[^`]+`", "`", re.sub(r"\$[^$]+\$", "$", text)).replace("'", "’")
    return re.sub(r"At \$.*", "At", words)


@pytest.mark.parametrize("name", PAGES)
def test_every_solution_and_mistake_gets_the_notebooks_verdict(visit, name):
    tab = visit(name)
    boxes = tab.page.locator("div.exercise div.answer")
    assert tab.page.locator("div.exercise:not(:has(form))").count() == 0
    assert boxes.count() == len(load_questions(name)) > 0
    for box, question in zip(boxes.all(), load_questions(name), strict=True):
        for at, (text, wanted) in enumerate(question.typed_answers):
            assert answer(box, text)[0] == ("✗" if at else "✓"), (question.label, text)
            said = box.get_by_role("status").evaluate(AS_WRITTEN)
            assert comparable(said) == comparable(wanted["text"]), question.label
            if wanted["latex"]:
                expect(box.locator(".reading mjx-container")).to_be_visible()
            assert box.locator(".untypeset").count() == 0
    assert tab.faults() == []


@pytest.fixture
def served(browser):
    """The chapter from a server, and the server's record."""
    with serving(SITE) as site:
        tab = new_tab(browser)
        tab.visit(f"{site.address}/book/{CHAPTER}.html")
        yield tab, site
        tab.page.close()


def test_reading_choosing_and_giving_numbers_load_no_python(served):
    tab, site = served
    for kind in ("Choice", "Number"):
        box, solution, mistake = first(tab.page, kind)
        assert answer(box, mistake).startswith("✗")
        assert answer(box, solution).startswith("✓")
    box, solution, _ = first(tab.page, "Number")
    value = float(solution)
    for text in (f"{value:.3g}".replace("-", "−"), f"{3 * value} / 3", f"{100 * value}%"):
        assert answer(box, text).startswith("✓")
    tab.page.get_by_role("button", name="Edit the steps").last.scroll_into_view_if_needed()
    assert site.python_bytes() == 0
    assert answer(box, f"2 * ({value / 2})").startswith("✓")
    assert site.python_bytes() > 0


def test_a_failed_load_says_so_and_can_be_retried_and_stays_in_budget(served):
    tab, site = served
    box, solution, _ = first(tab.page, "Formula")
    site.refused = "algebra"
    assert "could not be loaded" in answer(box, solution)
    site.refused = None
    box.get_by_role("button", name="Try again").click()
    expect(box.get_by_role("status")).to_contain_text("✓")
    assert not [path for path, _ in site.sent if "numpy" in path]
    assert answer(*first(tab.page, "Code")[:2]).startswith("✓")
    assert site.python_bytes() < 15e6


def test_code_shows_what_it_printed_or_raised_and_is_stopped_if_endless(visit):
    page = visit(CHAPTER).page
    box, solution, _ = first(page, "Code")
    assert "✓" not in check(box)
    assert answer(box, "print('<b>seen</b>', np.random.default_rng(1).integers(1))\n1/0")[0] == "✗"
    assert re.search("<b>seen</b> 0.*line 2.*ZeroDivision", box.locator("pre").inner_text(), re.S)

    assert "stopped after" in answer(box, "while True: pass")
    box.get_by_role("button", name="Check").click()
    expect(box.get_by_role("status")).to_have_text("Checking…")
    assert answer(*first(page, "Choice")[:2]).startswith("✓")
    box.get_by_role("button", name="Stop").click()
    assert verdict(box).startswith("Stopped")
    assert "no verdict" in answer(box, "import os; os._exit(1)")
    assert answer(box, solution).startswith("✓")


def test_a_formula_is_typeset_while_typed_and_a_huge_one_does_no_harm(visit):
    tab = visit(CHAPTER)
    box, solution, _ = first(tab.page, "Formula")
    box.get_by_role("textbox").fill("1/z")
    expect(box.locator(".reading mjx-mfrac")).to_be_visible()
    for text in ("9**9**9**9", "(z + m + 1)**9999", "(" * 400 + "z", "<img src=x>`$\\href$"):
        assert not answer(box, text).startswith("✓")
    assert box.locator("img, form a").count() == 0
    assert answer(box, solution).startswith("✓")
    assert tab.errors == []


def test_the_editor_indents_and_does_not_trap_the_keyboard(visit):
    page = visit(CHAPTER).page
    box = first(page, "Code")[0]
    editor = box.get_by_role("textbox")
    starter = editor.input_value()
    assert starter.startswith(("def ", "import ", "from ")) and ".check(" not in starter
    editor.fill("")
    page.keyboard.type("if a:\nb\n")
    for key in ("Shift+Tab", "c", "Enter", "Tab", "d", "Escape", "Tab"):
        page.keyboard.press(key)
    assert editor.input_value() == "if a:\n    b\nc\n    d"
    expect(box.get_by_role("button", name="Check")).to_be_focused()
    box.get_by_role("button", name="Start again").click()
    assert editor.input_value() == starter


def test_work_survives_a_reload_shows_in_the_contents_and_can_be_cleared(visit):
    tab = visit(CHAPTER)
    page = tab.page
    (choice, letter, _), (number, _, wrong) = first(page, "Choice"), first(page, "Number")
    code = first(page, "Code")[0].get_by_role("textbox")
    answer(choice, letter)
    hint = answer(number, wrong)
    code.fill("while True: pass")
    page.evaluate("localStorage.setItem('another site', 'kept')")

    tab.visit(address("preface"))
    total = len({question.label for question in load_questions(CHAPTER)})
    expect(page.locator(f"nav a[href='{CHAPTER}.html'] .tally")).to_have_text(f"1/{total}")
    tab.visit(address(CHAPTER))
    assert (verdict(choice)[0], verdict(number)) == ("✓", hint)
    assert choice.locator("input:checked").input_value() == letter
    assert (code.input_value(), page.workers) == ("while True: pass", [])

    number.get_by_role("textbox").fill("1")
    expect(number.get_by_role("status")).to_be_empty()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear my work").click()
    expect(choice.get_by_role("status")).to_be_empty()
    assert page.locator(".tally, input:checked[name=choice]").count() == 0
    assert not page.evaluate("Object.keys(localStorage).some((key) => /^logitbook/.test(key))")
    assert page.evaluate("localStorage.getItem('another site')") == "kept"


def test_the_documented_format_is_read_and_a_damaged_entry_is_passed_over(visit):
    tab = visit(CHAPTER)
    formula, number = first(tab.page, "Formula")[0], first(tab.page, "Number")[0]
    entries = [(formula, json.dumps({"version": 1, "text": "z", "right": True})), (number, "{")]
    for box, entry in entries:
        key = f"logitbook:answer:{box.get_attribute('id')}"
        tab.page.evaluate("([key, entry]) => localStorage.setItem(key, entry)", [key, entry])
    tab.visit(address(CHAPTER))
    assert (formula.get_by_role("textbox").input_value(), verdict(formula)) == ("z", "✓ Right.")
    assert (number.get_by_role("textbox").input_value(), tab.errors) == ("", [])


def test_a_browser_that_keeps_nothing_still_marks_and_says_so(visit):
    page = visit(CHAPTER).page
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    box, solution, _ = first(page, "Number")
    assert answer(box, solution).startswith("✓")
    expect(box.get_by_text("will not keep your work")).to_be_visible()


def test_a_book_built_without_python_marks_choices_and_numbers(browser):
    tab = new_tab(browser)
    without = "Book.built = { runtime: null, exercises: {} };"
    tab.page.route("**/built.js*", lambda route: route.fulfill(body=without))
    tab.visit(address(CHAPTER))
    for kind in ("Choice", "Number"):
        assert answer(*first(tab.page, kind)[:2]).startswith("✓")
    assert "✗" not in answer(first(tab.page, "Number")[0], "exp(1)")
    assert "only the notebook" in first(tab.page, "Code")[0].inner_text()
    assert (tab.page.locator(".ways").count(), tab.errors) == (0, [])
    tab.page.close()
