// Typesetting what may have come from a reader or a link.
// TeX can make links, style the page and redefine commands, so only notation is let through.
{
  const SYMBOL_TABLES = ["mathchar0mi", "mathchar0mo", "mathchar7", "delimiter"].flatMap((name) => [
    name,
    `AMSmath-${name}`,
    `AMSsymbols-${name}`,
  ]);
  const NOTATION = new Set(
    String.raw`frac tfrac dfrac binom sqrt left right middle
    big bigl bigr bigm Big Bigl Bigr Bigm bigg biggl biggr biggm Bigg Biggl Biggr Biggm
    begin end text textrm operatorname mathrm mathbf mathit mathsf mathtt mathbb mathcal boldsymbol
    mathop mathbin mathrel mathord displaystyle textstyle limits nolimits substack overset underset
    hat widehat bar overline tilde widetilde vec dot ddot not dots iff implies bmod quad qquad
    log ln exp sin cos tan sinh cosh tanh arctan arcsin arccos lim max min sup inf arg det Pr
    checkmark iint , ; : ! \ { } | _ # % & $`.split(/\s+/),
  ).add(" ");
  const ENVIRONMENT = /^\{(cases|aligned|[pbv]?matrix|array)\}/;

  function isNotation(tex) {
    const { MapHandler } = MathJax._.input.tex.MapHandler;
    const isSymbol = (name) =>
      SYMBOL_TABLES.map((table) => MapHandler.getMap(table)).some(
        (table) => table?.contains(name) || table?.contains(`\\${name}`),
      );
    return [...tex.matchAll(/\\([a-zA-Z]+|[^])/g)].every(({ 1: name, index }) =>
      name === "begin"
        ? ENVIRONMENT.test(tex.slice(index + "\\begin".length))
        : NOTATION.has(name) || isSymbol(name),
    );
  }

  async function typeset(tex) {
    if (window.MathJax?.tex2chtmlPromise && tex.length < 4000 && isNotation(tex)) {
      const math = await MathJax.tex2chtmlPromise(tex, { display: false }).catch(() => null);
      if (math && !math.querySelector("mjx-merror")) return math;
    }
    return Book.make("code.untypeset", {}, tex.replace(/^\\displaystyle (\{\})?/, ""));
  }

  const loaded = new Promise((resolve) => addEventListener("load", resolve));
  let queue = loaded.then(() => window.MathJax?.startup?.promise);

  // The span is filled in later. Book.typesettingDone says when.
  Book.math = (tex) => {
    const span = Book.make("span.math");
    queue = queue.then(async () => span.append(await typeset(tex)));
    return span;
  };

  Book.typesettingDone = async () => {
    await queue;
    window.MathJax?.startup?.output.styleSheet(MathJax.startup.document); // the rules for new characters
  };

  // Words with `code` and $mathematics$ in them.
  Book.prose = (text) =>
    text.split(/(`[^`]+`|\$[^$]+\$)/).map((piece, at) => {
      if (at % 2 === 0) return piece.replaceAll("'", "’");
      const inside = piece.slice(1, -1);
      return piece[0] === "`" ? Book.make("code", {}, inside) : Book.math(inside);
    });
}
