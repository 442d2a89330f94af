"""The {exercise} directive: numbered by chapter, with a kind and a difficulty."""

import re

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.util.docutils import SphinxDirective

from tools.extension.numbering import number_of
from tools.translation.translator import get_translator

HEADING = re.compile(r"(?P<title>.+) \((?P<kind>derive|code|interpret), (?P<stars>★{1,3})\)")


class Exercise(nodes.General, nodes.Element):
    """An ExerciseTitle, then the question."""


class ExerciseTitle(nodes.General, nodes.TextElement):
    """The words of an exercise's title."""


class ExerciseDirective(SphinxDirective):
    required_arguments = 1
    final_argument_whitespace = True
    has_content = True
    option_spec = {"label": directives.unchanged_required}

    def run(self) -> list[nodes.Node]:
        heading = HEADING.fullmatch(self.arguments[0])
        if not heading:
            raise self.error("End the title like (derive, ★★): derive, code or interpret; ★ to ★★★")
        if "label" not in self.options:
            raise self.error("Give the exercise a :label:, under which readers' answers are kept")
        node = Exercise(docname=self.env.docname, kind=heading["kind"], stars=len(heading["stars"]))
        node += ExerciseTitle("", "", *self.state.inline_text(heading["title"], self.lineno)[0])
        node["names"].append(self.options["label"])
        self.state.document.note_explicit_target(node)
        self.set_source_info(node)
        self.state.nested_parse(self.content, self.content_offset, node)
        return [node]


def exercise_number(translator, node: Exercise) -> str:
    return number_of(translator.builder.env, node["docname"], "exercise", node["ids"][0])


def visit_html(translator, node: Exercise) -> None:
    translator.body.append(translator.starttag(node, "div", CLASS="exercise"))
    number = exercise_number(translator, node)
    translate = get_translator(translator.config.language)
    name = translate("Exercise {number}", number=number)
    translator.body.append(f'<p class="exercise-title"><b>{name}</b> <span>')


def depart_title_html(translator, title: ExerciseTitle) -> None:
    kind, stars = title.parent["kind"], title.parent["stars"]
    translate = get_translator(translator.config.language)
    difficulty = translate("difficulty {stars} of 3", stars=stars)
    translator.body.append(
        f'</span> <small>{translate(kind)} <span role="img" aria-label="{difficulty}">'
        f"{'★' * stars}{'☆' * (3 - stars)}</span></small></p>"
    )


def visit_latex(translator, node: Exercise) -> None:
    number = exercise_number(translator, node)
    target = rf"\booktarget{{{number}}}{translator.hypertarget_to(node)}"
    grade = get_translator(translator.config.language)(node["kind"])
    grade += " $" + r"\bigstar" * node["stars"] + "$"
    translator.body.append(f"\n\\bookexercise{{{target}}}{{{number}}}{{{grade}}}{{")


def write(text: str):
    return lambda translator, node: translator.body.append(text)


def setup(app) -> None:
    app.add_directive("exercise", ExerciseDirective)
    app.add_enumerable_node(
        Exercise,
        "exercise",
        lambda node: node[0].astext(),
        html=(visit_html, write("</div>\n")),
        latex=(visit_latex, write("\n")),
    )
    app.add_node(
        ExerciseTitle, html=(write(""), depart_title_html), latex=(write(""), write("}\n"))
    )
