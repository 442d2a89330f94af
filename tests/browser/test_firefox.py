"""A short visit in a second browser."""

from tests.browser.answering import CHAPTER, VERDICT, address
from tests.exercises.pages import load_questions
from tools.firefox import firefox

END, HOME, ENTER = "\ue010", "\ue011", "\ue007"
SLIDER = """JSON.stringify([
  document.querySelector(".slider-value").innerText,
  [...document.querySelectorAll(".slider:has(:focus) svg *")].map((part) => part.checkVisibility()),
  document.querySelector(".slider-picture").innerHTML,
].map(String))"""


def test_a_slider_moves_and_a_formula_is_marked():
    question = next(q for q in load_questions(CHAPTER) if type(q.exercise).__name__ == "Formula")
    box = f"document.getElementById('{question.label}')"
    with firefox() as browser:
        browser.visit(address(CHAPTER))
        browser.evaluate("document.querySelector('.slider input').focus()")
        seen = []
        for key in (HOME, END):
            browser.press(key)
            seen.append(browser.evaluate(SLIDER).split('","'))
        assert seen[0][0] != seen[1][0] and seen[0][1:] != seen[1][1:]

        browser.evaluate(f"{box}.querySelector('input').focus()")
        browser.press(question.typed_answers[0][0] + ENTER)
        said = browser.evaluate(f"""new Promise((resolve) => setInterval(() => {{
          const status = {box}.querySelector("{VERDICT}");
          if (status) resolve(status.innerText);
        }}, 50))""")
        assert said.startswith("✓")
        typeset = f"Book.typesettingDone().then(() => !!{box}.querySelector('.reading mjx-math'))"
        assert browser.evaluate(typeset)
