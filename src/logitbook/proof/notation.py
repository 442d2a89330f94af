"""The notation of a chapter: its variables and definitions, and derivations written in them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from logitbook.diagnostics import review as messages
from logitbook.diagnostics.errors import DiagnosticError
from logitbook.proof.checking.claims import Claim, build_entry_indices, limit_unfolding
from logitbook.proof.checking.derivation import Derivation
from logitbook.proof.equation import Equation, build_definition, build_equation, mark_as_exercise
from logitbook.proof.errors import FormulaError, StepError
from logitbook.proof.expression import Expression
from logitbook.proof.printing import descriptions
from logitbook.proof.refuter.counterexample import Counterexample
from logitbook.proof.review import Finding, Review, review_derivation, review_step
from logitbook.proof.semantics import declarations, resolution
from logitbook.proof.semantics.arrays import Array
from logitbook.proof.semantics.conditions import require_variable
from logitbook.proof.semantics.lowering import lower_formula
from logitbook.proof.semantics.nodes import Reference, find_free_names
from logitbook.proof.semantics.resolution import Head
from logitbook.proof.semantics.serialization import Record, deserialize_notation, serialize_notation
from logitbook.proof.semantics.symbol_table import SymbolTable
from logitbook.proof.syntax.clauses import match_index_declaration
from logitbook.proof.syntax.derivations import Line, split_derivation
from logitbook.proof.syntax.tokens import get_span, normalize_word
from logitbook.proof.verdict import Verdict

type Templates = str | Sequence[str] | None

_MAX_QUOTED_LENGTH = 80  # characters of a declaration, in a message


class Notation:
    """A set of names, and the checker's entry point for chapters.

    >>> notation = Notation()
    >>> notation.let("z")
    >>> _ = notation.define("g(z) = 1/(1 + exp(-z))")
    >>> notation.derive('''
    ...     g(-z)
    ...     = 1/(1 + exp(z))      # definition of $g$
    ...     = 1 - g(z)            # the two fractions add up to 1
    ... ''').status
    'proved'
    """

    def __init__(
        self, names: SymbolTable | None = None, results: dict[str, str] | None = None
    ) -> None:
        self.names: SymbolTable = dict(names or {})
        self.results = dict(results or {})  # the text of each labelled chain that has been proved

    def copy(self) -> "Notation":
        """A notation with the same names, which later declarations here do not change."""
        return Notation(self.names)

    def record(self) -> Record:
        """The notation as JSON, for :meth:`from_record`."""
        return serialize_notation(self.names, self.results)

    @classmethod
    def from_record(cls, record: Record) -> "Notation":
        return cls(*deserialize_notation(record))

    # Declarations

    def let(
        self, text: str, tex: Templates = None, *, whole: bool = False, standing: bool = False
    ) -> None:
        """Declare real variables: ``"z and mu"``, ``"gamma > 0"``, ``"y[i] in {0, 1}"``.

        ``"a(eta)"`` declares an unspecified smooth function. ``tex`` gives one template for each
        number of subscripts, in which ``#1`` is the first. Conditions are printed under every
        equation that uses the variable, unless they are ``standing``.
        """
        heads, assertions = resolution.resolve_declarations(text, self.names)
        heads = [_override_templates(head, tex) for head in heads]
        with limit_unfolding():
            self.names = declarations.add_variables(
                self.names, heads, assertions, is_integer=whole, is_standing=standing
            )

    def index(self, indices: str, first: int | str, last: int | str) -> None:
        """Declare indices, separated by spaces, that run from first to last."""
        limits = self.parse(str(first)).tree, self.parse(str(last)).tree
        heads, _ = resolution.resolve_declarations(" and ".join(indices.split()), self.names)
        for head in heads:
            with limit_unfolding():
                self.names = declarations.add_index(self.names, head, limits)

    def define(
        self, text: str, tex: Templates = None, *, label: str | None = None, title: str = ""
    ) -> Equation:
        """Introduce a name, as in ``"g(z) = …"``, ``"w[i] = …"`` or ``"p[k](x) = …"``."""
        head, body = resolution.resolve_definition(text, self.names)
        with limit_unfolding():
            names = declarations.add_definition(
                self.names, _override_templates(head, tex), body, title
            )
            equation = Notation(names).show(head.reference.name, label=label)
        self.names = names
        return equation

    def declare(self, text: str) -> None:
        """Take a reader's declarations, one to a line: indices, definitions and variables.

        >>> notation = Notation()
        >>> notation.declare("i = 1, ..., m \\n w_i > 0 \\n total = \\\\sum_i w_i")
        >>> notation.review("total > 0").steps[0].status
        'proved'
        """
        previous_names = self.names
        for line in text.splitlines():
            declaration = line.partition("#")[0].strip(" $")
            try:
                self._declare_line(declaration)
            except DiagnosticError as error:
                quoted = repr(declaration[:_MAX_QUOTED_LENGTH])
                raise FormulaError(
                    messages.IN_DECLARATION(text=quoted, reason=error.diagnostic)
                ) from None
        self.names = declarations.remove_stale_labels(self.names, previous_names)

    def relate(self, name: str, related_name: str) -> None:
        """Note that readers assume two variables to depend on each other, as they do z and θ.

        :meth:`review` then asks, where a verdict might rest on their being independent.
        """
        name, related_name = normalize_word(name), normalize_word(related_name)
        self.names[name] = replace(self.names[name], related_name=related_name)

    def _declare_line(self, text: str) -> None:
        if index_declaration := match_index_declaration(text):
            indices, first, last = index_declaration
            if last.isalpha() and last not in self.names:
                self.let(f"{last} >= {max(int(first), 1)}", whole=True, standing=True)
            self.index(indices, first, last)
        elif resolution.is_definition(split_derivation(text)):
            self.define(text)
        else:
            self.let(text)

    # Queries

    def is_declared(self, name: str) -> bool:
        return normalize_word(name) in self.names

    def is_index(self, name: str) -> bool:
        return self.is_declared(name) and self.names[normalize_word(name)].index_range is not None

    def find_real_variables(self, names: Iterable[str]) -> set[str]:
        """The real variables on which some names depend, through their definitions."""
        variables = set()
        for name in {*map(normalize_word, names)} & self.names.keys():
            declaration = self.names[name]
            if declaration.body:
                used_names = find_free_names(declaration.body) - {name, *declaration.parameters}
                variables |= self.find_real_variables(used_names)
            elif not declaration.is_integer:
                variables.add(name)
        return variables

    def list_names(self) -> list[dict[str, str]]:
        """Each name as it is ``typed`` and as its ``latex``, with its range or definition."""
        return descriptions.list_names(self.names)

    def format_point(self, counterexample: Counterexample) -> tuple[str, ...]:
        """Each of a counterexample's values in this notation, as ``$z = 1$``."""
        return descriptions.format_point(self.names, counterexample)

    def describe(self, found: Counterexample) -> str:
        """A counterexample in this notation, as a sentence with ``$…$`` in it."""
        return descriptions.describe_counterexample(self.names, found).render()

    def parse(self, text: str) -> Expression:
        """Parse one formula. Its shapes are checked only when it is compared."""
        return Expression(resolution.resolve_formula(text, self.names), dict(self.names))

    def value(self, text: str) -> Array:
        """What a formula means."""
        with limit_unfolding():
            return lower_formula(self.names, self.parse(text).tree)

    # Checking

    def claims(self, text: str, where: str = "") -> list[Claim]:
        """What each step of a chain asserts about the line before."""
        return self._parse_derivation(text, where).build_claims()

    def compare(self, expected: Expression, actual: Expression, where: str = "") -> Finding:
        """The verdict on ``expected = actual``, as :meth:`review` would give it."""
        derivation = Derivation(
            self.names, {}, [Line(""), Line("=")], [expected.tree, actual.tree], where
        )
        return review_step(derivation, 1)

    def review(self, text: str, where: str = "") -> Review:
        r"""A verdict on each step of a reader's chain. Nothing in the text makes it raise.

        >>> from logitbook.formulas import binary
        >>> review = binary().review(r"1 - g(z) = \frac{1}{1 + e^z} = g(z) = g(z")
        >>> [step.status for step in review.steps]
        ['proved', 'refuted', 'unread']
        """
        try:
            derivation = self._parse_derivation(text, where)
        except FormulaError as error:
            return Review.from_error(error.diagnostic)
        return review_derivation(derivation)

    # Displayed equations

    def show(self, name: str, *, label: str | None = None, title: str = "") -> Equation:
        """Display the definition of a name."""
        if name not in self.names:
            heads, _ = resolution.resolve_declarations(name, self.names)
            name = heads[0].reference.name if heads else name
        declaration = self.names.get(name)
        if not (declaration and declaration.head and declaration.body):
            raise FormulaError(messages.NO_DEFINITION(name=name))
        parameters = [Head(Reference(u)) for u in declaration.parameters if u not in self.names]
        names = declarations.add_variables(self.names, parameters)
        return build_definition(
            names, declaration.head, declaration.body, label, title or declaration.title
        )

    def rule(self, text: str, *, label: str | None = None, title: str = "") -> Equation:
        """Display an update rule, ``"theta := …"``. It defines a method and claims nothing."""
        derivation = self._parse_derivation(text, "")
        if [line.relation for line in derivation.lines] != ["", ":="]:
            raise FormulaError(messages.EXPECTED_UPDATE_RULE(text=repr(text.strip())))
        target = require_variable(derivation.get_tree(0))
        if target.name not in self.names or self.names[target.name].body:
            raise FormulaError(messages.UPDATE_OF_NON_VARIABLE(text=derivation.lines[0].text))
        with limit_unfolding():
            sides = (lower_formula(self.names, derivation.get_tree(index)) for index in (0, 1))
            build_entry_indices(self.names, *sides)
        return build_equation(derivation, ["definition"], "definition", label, title)

    def derive(
        self, text: str, *, label: str | None = None, title: str = "", where: str = ""
    ) -> Equation:
        """Check a chain step by step, and raise :class:`StepError` unless every step is proved.

        A reason that starts with ``[a-label]`` cites an equation that this notation has proved.
        One that starts with ``[a named theorem]`` need only pass the numerical check.
        """
        derivation, statuses = self._parse_derivation(text, where), []
        for index, claim in enumerate(derivation.build_claims(), 1):
            verdict = claim.check()
            if verdict.status == "undecided" and derivation.get_named_theorem(index):
                if mismatch := claim.find_numeric_mismatch():
                    raise _make_step_error(derivation, index, replace(verdict, diagnostic=mismatch))
            elif not verdict:
                raise _make_step_error(derivation, index, verdict)
            statuses.append("proved" if verdict else "theorem")
        status = "theorem" if "theorem" in statuses else "proved"
        equation = build_equation(derivation, statuses, status, label, title, text)
        if label and status == "proved":
            self.results[label] = equation.text
        return equation

    def pose(
        self, text: str, *, label: str | None = None, title: str = "", where: str = ""
    ) -> Equation:
        """Display a statement for the reader to prove. It is checked all the same."""
        return mark_as_exercise(self.derive(text, label=label, title=title, where=where))

    def refute(
        self,
        text: str,
        *,
        label: str | None = None,
        title: str = "",
        where: str = "",
        reveal: bool = True,
    ) -> Equation:
        """Display a chain with a mistake in it, and raise unless the checker refutes a step.

        With ``reveal=False`` the marks and the counterexample are not shown.
        """
        derivation = self._parse_derivation(text, where)
        verdicts = [claim.check() for claim in derivation.build_claims()]
        for index, verdict in enumerate(verdicts, 1):
            if verdict.status == "undecided":
                raise _make_step_error(derivation, index, verdict)
        counterexamples = [verdict.counterexample for verdict in verdicts if verdict.counterexample]
        if not counterexamples:
            raise StepError(messages.NO_FALSE_STEP())
        statuses = [str(verdict.status) for verdict in verdicts]
        equation = build_equation(derivation, statuses, "refuted", label, title, text)
        if not reveal:
            return mark_as_exercise(equation)
        note = descriptions.describe_counterexample(self.names, counterexamples[0])
        return replace(equation, note_diagnostic=note)

    def _parse_derivation(self, text: str, where: str) -> Derivation:
        return Derivation.parse(self.names, self.results, text, where)


def _override_templates(head: Head, templates: Templates) -> Head:
    if not templates:
        return head
    return replace(head, templates=(templates,) if isinstance(templates, str) else tuple(templates))


def _make_step_error(derivation: Derivation, line_index: int, verdict: Verdict) -> StepError:
    previous, line = derivation.lines[line_index - 1 : line_index + 1]
    lines = f"      {previous.text}\n{line.relation:>5} {line.text}"
    span = get_span(line.tokens)
    if verdict.counterexample:
        reason = verdict.counterexample.describe()
        return StepError(messages.FALSE_STEP(span, number=line_index, lines=lines, reason=reason))
    hint = verdict.diagnostic or ""
    return StepError(messages.UNDECIDED_STEP(span, number=line_index, lines=lines, reason=hint))
