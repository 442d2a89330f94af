"""The Chinese catalogues are current, and the tools that apply them change nothing but words."""

import ast
import re
from string import Formatter

import pytest
from markdown_it import MarkdownIt

from logitbook.diagnostics.core import MESSAGES
from logitbook.figures import figure, slider
from logitbook.figures.svg import to_svg
from tools import notebooks, pages
from tools.extension.equations import MARKS
from tools.extension.ledger import TOTALS
from tools.markup import read_page
from tools.pages import BOOK, ROOT, page_numbers
from tools.translation import catalogue, figures
from tools.translation.__main__ import main
from tools.translation.page import with_firm_emphasis
from tools.translation.passages import passages
from tools.translation.prose import CODE, MATH, PARSER, has_words, reworded
from tools.translation.translator import CHINESE, SHARED, Translator, get_translator, read_entries

PAGE = '''\
# Odds

The slope is {eval}`slope` and
the score is {eval}`score`, in $x$.

```{exercise} Doubling (derive, ★)
:label: ex-doubling
Which?

- (a) All three.
```

```{code-cell} ipython3
:tags: [derivation]
notation.derive("""g(z)\\n= 1 - g(-z)  # by symmetry""", label="flip", title="The flip")
twice = Choice("b", {"a": "Look again."})
```

```{code-cell} ipython3
:tags: [figure]
ax.plot(table["mean_radius"], label=f"slope {slope:.1f}", linestyle="dashed")
```
'''


@pytest.mark.parametrize("name", page_numbers())
def test_every_passage_has_a_current_translation(name):
    done = catalogue.translations(name)
    left = [passage.text for passage in passages(name) if passage not in done]
    assert not left, f"Run `python -m tools.translation todo {name}` for:\n" + "\n".join(left)


@pytest.mark.parametrize("name", page_numbers())
def test_a_translation_starts_no_list_or_heading_of_its_own(name):
    chinese = read_entries(name)
    for text in (cell.source for cell in read_page(name) if cell.cell_type == "markdown"):
        shapes = [
            [token.type for token in PARSER.parse(markdown)]
            for markdown in (text, reworded(text, lambda english: chinese.get(english, english)))
        ]
        assert shapes[0] == shapes[1], text[:80]


def remove_fields(template):
    return " ".join(literal for literal, *_ in Formatter().parse(template))


@pytest.mark.parametrize("message", MESSAGES.values(), ids=MESSAGES)
def test_every_diagnostic_has_a_chinese_template(message):
    english, chinese = (
        MATH.sub("", CODE.sub("", remove_fields(template))) for template in (message.en, message.zh)
    )
    # Input syntax, such as "y in {0, 1}" or "for every k", is the same in both languages.
    chinese = re.sub(r'"[^"]*"|“[^”]*”', "", chinese)
    assert not re.search(r"[A-Za-z]{2,}(?:,? [A-Za-z]{2,}){2}", chinese)
    if len(re.findall(r"[A-Za-z]{2,}", english)) > 2:
        assert re.search("[\u3400-\u9fff]", chinese)


def find_script_templates():
    """Return the strings in words.js, and the literal arguments of `translate` in the scripts."""
    source = (BOOK / "_static/answering/words.js").read_text("utf-8")
    templates = set(re.findall(r'^ +\w+:\s+"(.*)",$', source, re.MULTILINE))
    for path in BOOK.glob("_static/**/*.js"):
        templates.update(re.findall(r'\btranslate\("([^"]*)"', path.read_text("utf-8")))
    return templates


def find_build_templates():
    """Return the literal arguments of `translate` in tools/, and the constants passed to it."""
    templates = {*MARKS.values(), *TOTALS.values()}
    templates |= {notebooks.RUN_FROM_CLONE, notebooks.RUN_FROM_URL, notebooks.SLIDER_NOTE}
    templates |= {part.get("caption", "") for part in pages.read_yaml("_toc.yml")["parts"]}
    for path in ROOT.glob("tools/**/*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            match node:
                case ast.Call(
                    func=ast.Name(id="translate") | ast.Attribute(attr="translate"),
                    args=[ast.Constant(value=template)],
                ):
                    templates.add(template)
    return templates


@pytest.mark.parametrize("find_templates", [find_script_templates, find_build_templates])
def test_every_template_has_a_shared_entry(find_templates):
    templates = {template for template in find_templates() if has_words(remove_fields(template))}
    assert len(templates) > 30
    assert templates - read_entries(SHARED).keys() == set()


def read_source_text():
    """Return the scripts, settings and pages, and every string constant in the Python sources."""
    texts = [
        path.read_text("utf-8")
        for path in [*BOOK.glob("_static/**/*.js"), *ROOT.glob("*.yml"), *BOOK.glob("text/*.md")]
    ]
    for path in [*ROOT.glob("src/**/*.py"), *ROOT.glob("tools/**/*.py")]:
        nodes = ast.walk(ast.parse(path.read_text("utf-8")))
        texts += [str(node.value) for node in nodes if isinstance(node, ast.Constant)]
    return "\n".join(texts)


def test_no_shared_entry_is_obsolete():
    source_text = read_source_text()
    assert [english for english in read_entries(SHARED) if english not in source_text] == []


def test_every_shared_entry_keeps_its_fields():
    messages = [message for message in catalogue.read(SHARED) if message.id]
    assert len(messages) == len(catalogue.translations(SHARED))
    assert catalogue.differences("Step {step}.", "第 {n} 步") == ["lacks {step}", "adds {n}"]


@pytest.fixture
def page(tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "TEXT", tmp_path)
    monkeypatch.setattr(catalogue, "CATALOGUES", tmp_path)
    (tmp_path / "odds.md").write_text(PAGE, encoding="utf-8")
    return tmp_path / "odds.md"


def put(page, chinese):
    (file := page.with_suffix(".txt")).write_text(
        f"[{passages('odds')[1].number}] {chinese}", "utf-8"
    )
    return main(["put", "odds", str(file)])


def test_a_page_gives_its_words_and_none_of_its_code(page):
    assert [passage.text for passage in passages("odds")] == [
        "Odds",
        "The slope is <1> and the score is <2>, in $x$.",
        "Doubling",
        "Which?",
        "All three.",
        "by symmetry",
        "The flip",
        "Look again.",
        "slope <1>",
    ]


@pytest.mark.parametrize(
    ("chinese", "fault"),
    [
        ("<1>，<2>，$y$", "lacks $x$; adds $y$"),
        ("<1>，$x$", "lacks <2>"),
        ("<1>，<2>，**$x$**", "bold"),
        ("<1>，<2>，$x$，{eq}`flip`", "adds {eq} to flip"),
    ],
)
def test_a_translation_that_changes_more_than_words_is_refused(page, chinese, fault):
    assert fault in put(page, chinese)
    assert read_entries("odds") == {}


def test_a_translation_may_reorder_the_computed_values(page):
    assert put(page, "$x$ 的得分是 <2>，斜率是 <1>。") is None
    chinese = reworded(PAGE, lambda english: read_entries("odds").get(english, english))
    assert "\n$x$ 的得分是 {eval}`score`，斜率是 {eval}`slope`。\n" in chinese
    assert chinese[chinese.index("```") :] == PAGE[PAGE.index("```") :]


def test_an_outdated_translation_is_a_hint_and_is_not_shown(page, capsys):
    put(page, "斜率 <1>，得分 <2>，$x$")
    page.write_text(PAGE.replace("The slope is", "The slope is not"), encoding="utf-8")
    put(page, "")
    main(["todo", "odds"])
    assert "# and: 斜率 <1>，得分 <2>，$x$" in capsys.readouterr().out
    assert read_entries("odds") == {}
    assert "#, fuzzy" in page.with_suffix(".po").read_text("utf-8")


@pytest.mark.parametrize("text", ["**对吗？**对。", "叫作**“熵”**的量", "取**$x$ 的值**即可"])
def test_bold_may_touch_chinese_punctuation(text):
    assert "<strong>" not in MarkdownIt().render(text)
    html = MarkdownIt().renderInline(with_firm_emphasis(text))
    assert re.sub("</?strong>", "**", html) == text and "<strong>" in html


def test_a_template_is_looked_up_before_its_fields_are_filled():
    translate = get_translator(CHINESE)
    assert translate("Exercise {number}", number="3.1") == "习题 3.1"
    assert translate("rests on {theorem}", theorem="泰勒定理") == "依据泰勒定理"
    assert translate("Exercise 3.1") == "Exercise 3.1"
    assert get_translator("en")("Exercise {number}", number="{x}") == "Exercise {x}"


OUTPUT_ENTRIES = {
    "slope <1>": "斜率 <1>",
    "slope 0": "水平",
    "The first <1> of <2>": "共 <2> 个中的前 <1> 个",
    "best $z = <1>$": "最优 $z = <1>$",
    "95% limit <1>": "95% 界限 <1>",
    "after “<1>”, F1 is <2>": "“<1>”之后，F1 为 <2>",
}


@pytest.mark.parametrize(
    ("english", "expected"),
    [
        ("slope −2.5", "斜率 −2.5"),
        ("slope 0", "水平"),
        ("The first 20 of 1,200", "共 1,200 个中的前 20 个"),
        ("best $z = -1e-3$", "最优 $z = -1e-3$"),
        ("95% limit 40%", "95% 界限 40%"),
        ("after “the 3”, F1 is 0.5", "“the 3”之后，F1 为 0.5"),
        (r"$\theta_0 = 1$", r"$\theta_0 = 1$"),
    ],
)
def test_output_is_looked_up_without_its_values(english, expected):
    translator = Translator(OUTPUT_ENTRIES)
    assert translator.translate_output(english) == expected
    assert translator.untranslated == set()


@pytest.mark.parametrize("english", ["slope unknown", "90% limit 3", "slope 2. slope 3"])
def test_output_with_no_entry_is_unchanged_and_reported(english):
    translator = Translator(OUTPUT_ENTRIES)
    assert translator.translate_output(english) == english
    assert translator.untranslated == {english}


def test_a_label_is_translated_by_line_and_around_a_colon():
    entries = {"<1> errors<br>cost  <2>": "<1> 个错误<br>代价 <2>", "fit": "拟合"}
    translator = figures.LabelTranslator(entries)
    assert translator.translate_output("cost 0.5") == "代价 0.5"
    assert translator.translate_output("fit: 3 errors") == "拟合：3 个错误"
    assert translator.translate_output("fit: unknown") == "拟合：unknown"
    assert translator.untranslated == {"unknown"}


def draw(value):
    fig, ax = figure()
    ax.plot([0, 1], [0, 1])
    ax.set(xlabel="temperature of the launch", title=f"slope {value}")
    return fig


LABELS = {
    "temperature of the launch": "温度",
    "slope <1>": "斜率 <1>",
    "steep": "陡",
    "slope steep": "斜率陡",
}
translate_label = figures.LabelTranslator(LABELS).translate_output


def test_a_figure_changes_only_its_labels_and_keeps_them_aligned():
    english = to_svg(draw(2))
    chinese = figures.relabelled(english, translate_label)
    shifts = dict(re.findall(r'data-words="([^"]*)".*?<use href="#t[^"]*" x="(\d+)"', chinese))
    assert shifts["斜率 2"] == "0" and 400 < int(shifts["温度"]) < 500
    assert set(re.findall(r'href="#([^"]*)"', chinese)) <= set(re.findall(r'id="([^"]*)"', chinese))
    assert figures.LABEL.sub("", chinese).startswith(figures.LABEL.sub("", english)[:-6])


def test_every_frame_of_a_slider_is_translated():
    html = figures.relabelled_slider(slider(draw, [1, "steep"], "steep").html, translate_label)
    assert set(re.findall('data-words="([^"]*)"', html)) == {"温度", "斜率 1", "斜率陡"}
    assert "steep" not in re.sub(r'role="img" aria-label="[^"]*"', "", html)
