"""A derivation: its resolved lines, the conditions on them, and the claim of each step."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from logitbook.diagnostics import review as messages
from logitbook.proof.checking.claims import Claim, build_claim, limit_unfolding
from logitbook.proof.errors import FormulaError
from logitbook.proof.semantics.constraints import ConstraintSet
from logitbook.proof.semantics.nodes import Node
from logitbook.proof.semantics.resolution import resolve_conditions, resolve_formula
from logitbook.proof.semantics.symbol_table import SymbolTable
from logitbook.proof.syntax.derivations import Line, split_derivation

THEOREM_MAX_STEPS = 30_000  # a step that names a theorem gets only a brief attempt at a proof


@dataclass
class Derivation:
    """``lemmas`` has the text of each proved equation that a step may cite, by its label."""

    symbols: SymbolTable
    lemmas: dict[str, str]
    lines: list[Line]
    trees: list[Node | FormulaError]  # one for each line
    where: str

    @classmethod
    def parse(cls, symbols: SymbolTable, lemmas: dict[str, str], text: str, where: str) -> Self:
        lines = split_derivation(text)
        trees: list[Node | FormulaError] = []
        for line in lines:
            try:
                trees.append(resolve_formula(line, symbols))
            except FormulaError as error:
                trees.append(error)
        return cls(symbols, lemmas, lines, trees, where)

    def get_tree(self, line_index: int) -> Node:
        """A line that could not be resolved raises its error only when it is asked for."""
        tree = self.trees[line_index]
        if isinstance(tree, FormulaError):
            raise tree
        return tree

    def get_overall_relation(self) -> str:
        """The relation between the first line and the last."""
        relations = {line.relation for line in self.lines[1:]}
        is_monotone = relations <= {"=", "<", "<="} or relations <= {"=", ">", ">="}
        if not relations or not is_monotone:
            raise FormulaError(messages.NOT_A_CHAIN())
        return next(relation for relation in ("<", ">", "<=", ">=", "=") if relation in relations)

    def get_cited_label(self, line_index: int) -> str | None:
        label = self.lines[line_index].theorem
        return label if label in self.lemmas else None

    def get_named_theorem(self, line_index: int) -> str | None:
        return None if self.get_cited_label(line_index) else self.lines[line_index].theorem

    @cached_property
    def constraints(self) -> ConstraintSet:
        return self.build_constraints(is_weak=False)

    def build_constraints(self, *, is_weak: bool) -> ConstraintSet:
        trees = [tree for tree in self.trees if isinstance(tree, Node)]
        with limit_unfolding():
            assertions = resolve_conditions(self.where, self.symbols)
            return ConstraintSet(self.symbols, trees, assertions, is_weak=is_weak)

    def build_claim(self, line_index: int, constraints: ConstraintSet | None = None) -> Claim:
        """What a line asserts about the one before it."""
        constraints, relation = constraints or self.constraints, self.lines[line_index].relation
        if relation == ":=":
            raise FormulaError(messages.UPDATE_RULE_AS_STEP())
        left, right = self.get_tree(line_index - 1), self.get_tree(line_index)
        claim = build_claim(constraints, left, relation, right)
        if label := self.get_cited_label(line_index):
            return self._attach_lemma(claim, label, constraints)
        if self.get_named_theorem(line_index):
            return replace(claim, max_steps=THEOREM_MAX_STEPS)
        return claim

    def build_claims(self) -> list[Claim]:
        self.get_overall_relation()
        return [self.build_claim(line_index) for line_index in range(1, len(self.lines))]

    def _attach_lemma(self, claim: Claim, label: str, constraints: ConstraintSet) -> Claim:
        other_lemmas = {key: text for key, text in self.lemmas.items() if key != label}
        cited = self.parse(self.symbols, other_lemmas, self.lemmas[label], self.where)
        steps = tuple(cited.build_claim(index, constraints) for index in range(1, len(cited.lines)))
        first, last = cited.get_tree(0), cited.get_tree(-1)
        lemma = build_claim(constraints, first, cited.get_overall_relation(), last)
        return replace(claim, lemma=lemma, lemma_steps=steps)
