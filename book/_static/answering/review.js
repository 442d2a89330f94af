// A reader's derivation, typeset as it was understood, with a verdict beside each step.
/* global allowFocus, layOutAll */
{
  const { make, say, prose, python } = Book;
  const ARCHIVES = ["algebra.zip"];
  const SECONDS = 60;

  // A line that could not be read is shown as it was typed.
  const lineOf = ({ relation, latex, text }) => [
    Book.math(`\\displaystyle ${relation ? `{}${relation}` : ""} ${latex}`),
    !latex && make("code.as-typed", {}, text),
  ];

  const headOf = ({ head, head_text }) => make("div.head", {}, ...lineOf({ latex: head, text: head_text }));

  // The same markup as the book's own equations, so that equations.js lays it out.
  Book.equation = (chain, describe = () => null) => {
    const { steps, stacked, conditions } = chain;
    const rows = steps.flatMap((step, at) => [
      step.head_text && headOf(step), // a pasted text may hold several chains
      make(step.status === "refuted" ? "div.step.failed" : "div.step", {}, ...lineOf(step)),
      describe(step, at + 1),
    ]);
    const equation = make("div.equation", {}, make("div.chain", {}, headOf(chain), ...rows));
    if (stacked) equation.dataset.stacked = "";
    if (conditions) equation.append(make("div.conditions", {}, ...prose(conditions)));
    return equation;
  };

  function describe({ status, reason }, number) {
    const mark = make(`span.judged.${status}`, {}, make("span.count", {}, `${number}`), say(status));
    return make("div.reason", {}, mark, " ", ...prose(reason ?? ""));
  }

  // Where no chain could be made out, the review has one blank step that says why.
  const isChain = ({ steps }) => steps.some(({ relation }) => relation);

  function findings(review) {
    return review.steps.flatMap(({ status, message }, at) => {
      const label = isChain(review) && make("b", {}, say("step", { step: at + 1 }));
      return message && status !== "proved" ? [make(`p.finding.${status}`, {}, label, " ", ...prose(message))] : [];
    });
  }

  // The one line that sums a review up, and whether it is a tick, a cross or neither.
  Book.summarise = ({ steps }) => {
    const where = (status) => steps.flatMap((step, at) => (step.status === status ? [at + 1] : []));
    const [wrong, [unread], [undecided]] = ["refuted", "unread", "undecided"].map(where);
    const listed = new Intl.ListFormat(document.documentElement.lang).format(wrong.map(String));
    if (wrong.length) return [say(wrong.length > 1 ? "stepsRefuted" : "stepRefuted", { step: listed }), false];
    if (!isChain({ steps })) return [say("nothingRead"), null];
    if (unread) return [say("stepUnread", { step: unread }), null];
    if (undecided) return [say("stepUndecided", { step: undecided }), null];
    return [say("allProved"), true];
  };

  Book.Reviewer = class extends Book.Panel {
    constructor(check) {
      super(check);
      this.outcome = make("div.outcome");
      this.foot.append(this.outcome);
      this.form.addEventListener("focusin", ({ target }) => target.matches("textarea, input") && this.warmUp(ARCHIVES));
      this.form.addEventListener("input", () => {
        this.withdraw();
        this.outcome.classList.add("stale");
      });
    }

    reset(text) {
      this.outcome.replaceChildren();
      this.show(text);
    }

    // `source` has a notation's record, the text, and perhaps conditions and declarations.
    async review(source, summarise = Book.summarise) {
      if (!source.text.trim()) return this.reset(say("typeFirst"));
      const request = { task: "review_derivation", ...source, language: Book.language };
      const review = await this.ask(request, { archives: ARCHIVES, seconds: SECONDS });
      if (!review) return;
      const turn = this.turn;
      const parts = [...findings(review), isChain(review) ? Book.equation(review, describe) : ""];
      await Book.typesettingDone();
      if (turn !== this.turn) return;
      this.outcome.replaceChildren(...parts);
      this.outcome.classList.remove("stale");
      layOutAll(this.outcome);
      this.show(...summarise(review));
    }

    // A fold that lists each name as it is typed and as it is printed.
    names(source) {
      const list = make("dl");
      const fold = make("details.names", {}, make("summary", {}, say("names")), list);
      fold.refresh = async () => {
        if (!fold.open) return;
        await this.warmUp(ARCHIVES);
        const { notation, declarations } = source();
        const request = { task: "list_names", notation, declarations };
        const names = await python.ask(request, { archives: ARCHIVES, seconds: SECONDS }).catch(() => []);
        const entry = ({ typed, latex }) =>
          make("div", {}, make("dt", {}, make("code", {}, typed)), make("dd", {}, Book.math(latex)));
        const entries = names.map(entry);
        await Book.typesettingDone();
        list.replaceChildren(...entries);
        await document.fonts.ready;
        list.querySelectorAll("dd").forEach(allowFocus);
      };
      fold.addEventListener("toggle", fold.refresh);
      return fold;
    }
  };
}
