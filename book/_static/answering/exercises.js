// A box under each exercise. All marking is Python's: it is read from a table that the build
// wrote, or asked of the worker.
{
  const { make, say, python } = Book;
  const SECONDS = 10;
  const PAUSE_MS = 300;

  class Box {
    constructor(element, data) {
      Object.assign(this, data, { element, key: `answer:${data.key}` });
      this.panel = new Book.Panel(() => this.check());
      this.panel.form.append(...this.controls(), this.panel.foot, ...this.extras());
      this.panel.form.addEventListener("input", () => this.edited());
      element.append(this.panel.form);
      addEventListener("book-cleared", () => this.restore());
      this.restore();
    }

    extras() {
      return [];
    }

    restore() {
      const { text = this.starter ?? "", right = null } = Book.work.read(this.key) ?? {};
      this.text = text;
      const remembered = { right, text: right === null ? "" : say(right ? "wasRight" : "wasWrong") };
      this.show((right !== null && this.lookUp(text)) || remembered);
    }

    edited() {
      this.panel.withdraw();
      this.panel.keep(this.key, { text: this.text, right: null });
    }

    lookUp() {}

    async check() {
      const { text, record } = this;
      if (!text.trim()) return this.panel.show(say(this.ifEmpty ?? "typeFirst"));
      const asked = { archives: this.archives, seconds: SECONDS };
      const request = { task: "mark_answer", record, text, language: Book.language };
      const result = this.lookUp(text) ?? (await this.panel.ask(request, asked));
      if (!result) return;
      this.panel.keep(this.key, { text, right: result.right });
      this.show(result);
    }

    show({ text, right }) {
      this.panel.show(text, right);
    }
  }

  class ChoiceBox extends Box {
    ifEmpty = "chooseFirst";

    // tools/extension/answers.py puts the options inside the box, in the order of their letters.
    controls() {
      const list = this.element.querySelector("ul");
      const letters = Object.keys(this.record.options).sort();
      const options = [...list.children].map((item, at) => {
        const radio = make("input", { type: "radio", name: "choice", value: letters[at] });
        return make("label", {}, radio, make("span.mathjax_process", {}, ...item.firstElementChild.childNodes));
      });
      list.remove();
      return [make("fieldset", { ariaLabel: say("options") }, ...options), this.panel.button];
    }

    get text() {
      return this.panel.form.elements.choice.value;
    }

    set text(letter) {
      for (const radio of this.panel.form.elements.choice) radio.checked = radio.value === letter;
    }

    lookUp(letter) {
      return this.record.options[letter];
    }
  }

  class TypedBox extends Box {
    get archives() {
      return ["algebra.zip"];
    }

    controls() {
      this.input = Book.field("input", { type: "text", id: `box-${this.key}`, enterKeyHint: "go" });
      const prompt = this.prompt ? Book.prose(this.prompt) : [say("yourAnswer")];
      return [
        make("label.help", { htmlFor: this.input.id }, ...prompt),
        make(`div.controls.${this.record.kind}`, {}, this.input, this.panel.button),
      ];
    }

    get text() {
      return this.input.value;
    }

    set text(text) {
      this.input.value = text;
    }
  }

  class NumberBox extends TypedBox {
    lookUp(text) {
      const [, minus, top, bottom = 1, percent] = new RegExp(this.record.pattern).exec(text) ?? [];
      const value = ((minus ? -1 : 1) * top) / bottom / (percent ? 100 : 1);
      const row = this.record.table.find(({ low, high }) => low <= value && value <= high);
      return row?.result ?? (python.available ? undefined : this.record.unread);
    }
  }

  class FormulaBox extends TypedBox {
    controls() {
      const [label, row] = super.controls();
      this.input.addEventListener("focus", () => this.panel.warmUp(this.archives).then(() => this.preview()));
      this.reading = make("div.reading", { ariaLabel: say("readAs"), tabIndex: 0, hidden: true });
      this.reading.setAttribute("role", "group");
      return [label, row, this.reading];
    }

    edited() {
      super.edited();
      this.reading.classList.add("stale");
      clearTimeout(this.pause);
      this.pause = setTimeout(() => this.preview(), PAUSE_MS);
    }

    async preview() {
      const { text, record, archives } = this;
      if (text === this.previewed || this.panel.running || !this.panel.retryButton.hidden) return;
      if (!text.trim()) return this.showReading("");
      const request = { task: "typeset_answer", record, text };
      const latex = await python.ask(request, { archives, seconds: SECONDS }).catch(() => "");
      // Half a formula cannot be read, so the last reading stays, faded, while the reader types.
      if (latex && text === this.text) this.showReading(latex);
    }

    async showReading(latex) {
      const text = (this.previewed = this.text);
      const math = latex && Book.math(`\\displaystyle ${latex}`);
      if (math) await Book.typesettingDone();
      if (text !== this.previewed) return;
      this.reading.replaceChildren(math);
      this.reading.hidden = !latex;
      this.reading.classList.remove("stale");
    }

    show(result) {
      clearTimeout(this.pause);
      this.showReading(result.latex ?? "");
      if (result.latex === undefined) this.previewed = null;
      super.show(result);
    }
  }

  class CodeBox extends TypedBox {
    get archives() {
      return /random/.test(this.text) ? ["numpy.zip", "random.zip"] : ["numpy.zip"];
    }

    controls() {
      this.input = Book.editor({ ariaLabel: say("yourCode") }, { code: true, rows: 4 });
      this.input.addEventListener("focus", () => this.panel.warmUp(this.archives));
      const keys = make("span.help.keys", { id: `keys-${this.key}` }, say("editorKeys"));
      this.input.setAttribute("aria-describedby", keys.id);
      const again = Book.button("plain", "startAgain", () => this.input.replaceText(this.starter));
      return [this.input, make("div.controls", {}, this.panel.button, again, keys)];
    }

    extras() {
      this.printed = make("pre.printed", { ariaLabel: say("printed"), tabIndex: 0 });
      this.printed.setAttribute("role", "group");
      return [this.printed];
    }

    get text() {
      return super.text;
    }

    set text(text) {
      this.input.fill(text);
    }

    check() {
      this.printed.hidden = true;
      return super.check();
    }

    show(result) {
      this.printed.textContent = result.printed ?? "";
      this.printed.hidden = !result.printed;
      super.show(result);
    }
  }

  const BOXES = { choice: ChoiceBox, number: NumberBox, formula: FormulaBox, code: CodeBox };
  for (const element of document.querySelectorAll("div.answer")) {
    const data = Book.dataOf(element);
    if (python.available || ["choice", "number"].includes(data.record.kind)) new BOXES[data.record.kind](element, data);
    else element.append(make("p.help", {}, say("notebookOnly")));
  }
  Book.typesettingDone();
}
