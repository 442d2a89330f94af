"""What the Chinese edition does differently. test_every_page.py also opens each of its pages."""

import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from tests.browser.answering import CHAPTER, SITE, verdict
from tests.exercises.pages import load_questions
from tools.pages import BUILD, page_numbers
from tools.translation.translator import read_entries

HAN = re.compile("[\u3400-\u9fff]")
# An element's text, without its code and formulas.
TEXT_NODES = "(element) => [...element.childNodes].map((node) => node.data ?? '').join('')"


def article(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser").article


def check(box, text=None):
    if text:
        box.get_by_role("textbox").fill(text)
    box.get_by_role("button", name="检查", exact=True).click()
    return verdict(box)


@pytest.mark.parametrize("name", page_numbers())
def test_a_page_has_the_same_anchors_equations_and_code_in_both_languages(name):
    english, chinese = (article(SITE / folder / f"{name}.html") for folder in ("book", "zh/book"))
    for selector in ("section[id]", ".equation[id]", ".exercise[id]", "figure[id]"):
        assert [e["id"] for e in chinese.select(selector)] == [
            e["id"] for e in english.select(selector)
        ]
    for selector in (".equation :is(.head, .step, .number)", ".cell_input pre"):
        assert [e.text for e in chinese.select(selector)] == [
            e.text for e in english.select(selector)
        ]
    assert "**" not in "".join(p.text for p in chinese.select("p:not(:has(code), dl *)"))


@pytest.mark.parametrize("name", page_numbers())
def test_no_label_reason_or_hint_is_left_in_english(name):
    missed = (BUILD / ".doctrees/zh/untranslated" / f"{name}.txt").read_text(encoding="utf-8")
    assert missed.splitlines() == [], "Add these to book/zh/shared.po"


def test_the_download_is_a_chinese_notebook_with_the_same_code():
    english, chinese = (
        nbformat.read(SITE / folder / f"_sources/book/{CHAPTER}.ipynb", 4).cells
        for folder in (".", "zh")
    )
    assert any("**图 3.1.**" in cell.source for cell in chinese)
    code = [
        [c.source for c in cells if c.cell_type == "code" and ".check(" not in c.source]
        for cells in (english, chinese)
    ]
    assert code[0] == code[1]


def test_the_switch_keeps_the_section_and_the_answers(visit):
    page = visit(CHAPTER).page
    box = page.locator("#ex-every-flight-twice")
    box.locator("input[value=b]").check()
    box.get_by_role("button", name="Check", exact=True).click()
    assert verdict(box).startswith("✓ Right.")
    page.evaluate(
        "document.getElementById('gradient-ascent').scrollIntoView({behavior: 'instant'})"
    )
    page.get_by_role("link", name="中文").dispatch_event("click")
    page.wait_for_url(f"**/zh/book/{CHAPTER}.html#gradient-ascent")
    expect(page.locator("html")).to_have_attribute("lang", "zh-CN")
    assert verdict(box).startswith("✓ 正确。")
    page.get_by_role("link", name="English", exact=True).dispatch_event("click")
    page.wait_for_url(f"**/html/book/{CHAPTER}.html#gradient-ascent")


def test_hints_verdicts_and_counterexamples_are_in_chinese(visit):
    tab = visit(CHAPTER, edition="zh")
    hint = read_entries(CHAPTER)["Use natural logarithms."]
    by_hand = tab.page.locator("#ex-log-likelihood-by-hand")
    assert check(by_hand, "-0.5406") == f"✗ 还不对。{hint}"
    said = check(tab.page.locator("#ex-no-features"), "s + m*g(z)")
    assert said.startswith("✗ 还不对。当") and "正确的值是" in said
    trial = tab.page.locator("#equation-one-row-gradient + .try")
    trial.get_by_role("button", name="修改步骤").click()
    lines = trial.get_by_role("textbox").input_value()
    assert HAN.search(lines)
    assert check(trial, lines.replace("= (y - h)", "= (y + h)")) == "✗ 第 6 步有误。"
    expect(trial.locator(".finding")).to_contain_text("左边为")
    assert tab.errors == []


def test_every_kind_of_exercise_is_marked_in_chinese(visit):
    tab = visit(CHAPTER, edition="zh")
    for question in load_questions(CHAPTER):
        box = tab.page.locator(f"div.exercise#{question.label}")
        for text, expected in question.typed_answers:
            if box.get_by_role("radio").count():
                box.locator(f"input[value='{text}']").check()
            else:
                box.get_by_role("textbox").fill(text)
            assert check(box).startswith("✓ 正确。" if expected["right"] else "✗ 还不对。")
            prose = box.get_by_role("status").evaluate(TEXT_NODES)
            assert not re.search("[a-z]{2,} [a-z]{2,}", prose), question.label
    assert tab.errors == []


@pytest.mark.parametrize("query", ["对数似然", "似然"])
def test_search_finds_a_term_and_a_part_of_it(visit, query):
    page = visit("../search", edition="zh").page
    page.locator("article input[type=search]").fill(query)
    expect(page.locator("#search-status")).to_contain_text("共")
    page.locator(f"#search-results a[href*='{CHAPTER}']").first.click()
    page.wait_for_url(f"**/zh/book/{CHAPTER}.html?*#*")
    expect(page.locator("section:target mark").first).to_contain_text("似然")
