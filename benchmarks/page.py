"""How much a page loads to mark an answer, and how long the reader waits. Needs `make book`.

Each run has a new browser profile, and a server on this machine. The clock starts when the box
is filled in and Check is pressed at once, so no loading is hidden behind the typing.
"""

from statistics import median

from playwright.sync_api import Browser, Page

from tests.browser.answering import CHAPTER, SITE, VERDICT
from tests.exercises.pages import load_questions
from tools.browser import chromium
from tools.serving import serving

RUNS = 3
TIMED_ANSWER = f"""async ([label, text]) => {{
  const box = document.getElementById(label), field = box.querySelector("input, textarea");
  const start = performance.now();
  field.focus();
  field.value = text;
  field.dispatchEvent(new Event("input", {{ bubbles: true }}));
  field.form.requestSubmit();
  const verdict = () => box.querySelector("{VERDICT}");
  await new Promise((resolve) => new MutationObserver(() => verdict() && resolve())
    .observe(box, {{ subtree: true, childList: true, attributes: true }}));
  if (!/^[✓✗]/.test(verdict().textContent)) throw new Error("no verdict");
  return (performance.now() - start) / 1000;
}}"""


def answers(kind: str) -> list[tuple[str, str]]:
    chosen = [q for q in load_questions(CHAPTER) if type(q.exercise).__name__ == kind]
    return [(question.label, text) for question in chosen for text, _ in question.typed_answers]


def open_chapter(page: Page, address: str) -> None:
    page.goto(f"{address}/book/{CHAPTER}.html")
    page.evaluate("MathJax.startup.promise.then(() => document.fonts.ready).then(() => {})")


def measure(browser: Browser, kinds: list[str], compress: bool) -> dict[str, float]:
    with serving(SITE, compress=compress) as site, browser.new_context() as profile:
        page = profile.new_page()
        open_chapter(page, site.address)
        tried = [answer for kind in kinds for answer in answers(kind)]
        first, *later = [page.evaluate(TIMED_ANSWER, answer) for answer in tried]
        loaded = site.python_bytes()
        open_chapter(page, site.address)
        return {
            "MB": loaded / 1e6,
            "first verdict, s": first,
            "later, median s": median(later),
            "later, slowest s": max(later),
            "first on the next page, s": page.evaluate(TIMED_ANSWER, tried[0]),
            "MB on the next page": (site.python_bytes() - loaded) / 1e6,
        }


def main() -> None:
    with chromium() as browser:
        print(f"Chromium {browser.version}; chapter 3; the median of {RUNS} runs")
        for kind in ("Formula", "Code"):
            runs = [measure(browser, [kind], compress=False) for _ in range(RUNS)]
            print(kind)
            for name in runs[0]:
                print(f"  {name:28}{median(run[name] for run in runs):6.2f}")
        for compress, server in [(False, "a plain server"), (True, "a server that gzips")]:
            size = measure(browser, ["Formula", "Code"], compress)["MB"]
            print(f"Both kinds, from {server}: {size:.2f} MB")


if __name__ == "__main__":
    main()
