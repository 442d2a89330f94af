"""Messages about derivations: their verdicts, their conditions and their marks."""

from .core import Message

# Marks and conditions

DEFINITION = Message("review.definition", en="definition", zh="定义")
PROVED = Message("review.proved", en="proved", zh="已证明")
EXERCISE = Message("review.exercise", en="exercise", zh="习题")
REFUTED = Message("review.refuted", en="refuted", zh="已证伪")
RESTS_ON = Message("review.rests-on", en="rests on {theorem}", zh="依据 {theorem}")
REASON_WITH_THEOREM = Message(
    "review.reason-with-theorem",
    en="{reason} (rests on {theorem})",
    zh="{reason}（依据 {theorem}）",
)
STEP_PROVED = Message("review.step-proved", en="✓ proved", zh="✓ 已证明")
STEP_REFUTED = Message("review.step-refuted", en="✗ false", zh="✗ 有误")
STEP_UNDECIDED = Message("review.step-undecided", en="? undecided", zh="? 未能判定")
STEP_UNREAD = Message("review.step-unread", en="could not be read", zh="无法识别")
CONDITIONS = Message("review.conditions", en="for {conditions}", zh="其中 {conditions}")
INTEGER = Message("review.integer", en="whole {condition}", zh="整数 {condition}")
QUANTIFIED = Message(
    "review.quantified", en="{test} at {quantifiers:and}", zh="{test} 对{quantifiers:and} 成立"
)
EVERY = Message("review.every", en="every {range}", zh="每个 {range}")

# Steps with no verdict

NO_STEP = Message(
    "review.no-step",
    en="There is no step to check. Write two or more formulas, joined by =, ≤ or ≥.",
    zh="没有可检验的步骤。请写出至少两个式子，用 =、≤ 或 ≥ 连接。",
)
PREVIOUS_LINE_UNREAD = Message(
    "review.previous-line-unread",
    en="The line before this one could not be read, so the step was not checked.",
    zh="上一行无法识别，因此没有检验这一步。",
)
UNPROVED_THEOREM = Message(
    "review.unproved-theorem",
    en="This step rests on {theorem}, which the checker cannot prove for itself.",
    zh="这一步依据 {theorem}，检验程序无法自行证明该定理。",
)
INTERNAL_FAILURE = Message(
    "review.internal-failure",
    en="The checker could not work with this step. Try a smaller one.",
    zh="检验程序处理不了这一步，请把它拆小一些。",
)
UPDATE_RULE_AS_STEP = Message(
    "review.update-rule-as-step",
    en="An update rule, with :=, claims nothing. Write = to check a step.",
    zh="带 := 的更新规则不作任何断言。要检验某一步，请写 =。",
)
ARRAY_INEQUALITY = Message(
    "review.array-inequality",
    en="An inequality compares numbers, not vectors or matrices.",
    zh="不等式只能比较数，不能比较向量或矩阵。",
)
SIDES_MISMATCH = Message(
    "review.sides-mismatch",
    en="The two sides have different shapes: {reason}.",
    zh="两边的形状不同：{reason}。",
)
SCALAR_EQUALS_ARRAY = Message(
    "review.scalar-equals-array",
    en="One line is a number, and the next to it is {shape}.",
    zh="有一行是数，而与它相邻的一行是{shape}。",
)
TOO_MANY_AXES = Message(
    "review.too-many-axes",
    en="An array may have at most {limit} subscripts.",
    zh="一个数组最多可以有 {limit} 个下标。",
)

# Steps that may have been meant otherwise

CONDITION_IN_REASON = Message(
    "review.condition-in-reason",
    en="Words after # are not checked. Give the condition apart from the derivation.",
    zh="# 后面的文字不参与检验。请把条件单独给出，不要写在推导中。",
)
SUM_OVER_PAIRS = Message(
    "review.sum-over-pairs",
    en="A sum over i ≠ j runs over i alone. For a sum over pairs, write two sums.",
    zh="对 i ≠ j 求和只遍历 i。若要对所有下标对求和，请写两个求和号。",
)
ROUNDED_DECIMAL = Message(
    "review.rounded-decimal",
    en="The two sides agree to the digits given, but = is checked exactly.",
    zh="两边在所给的位数内一致，但 = 是按精确相等来检验的。",
)
STRONG_CONDITIONS = Message(
    "review.strong-conditions",
    en="This is true under the conditions as they are printed, but those may say more than you "
    'meant. To mean every value of an index, add "for every k". To widen a range, declare the '
    "name afresh.",
    zh="在所显示的条件下，这一步成立，但这些条件可能比你的本意更强。"
    '若指下标的每个取值，请加上 "for every k"；若要放宽取值范围，请重新声明该名称。',
)
JOINTLY_DEFINED_ENTRIES = Message(
    "review.jointly-defined-entries",
    en="The entries of {name} are defined together, so it is not clear whether the others are "
    "constant while one varies. Differentiate with respect to a variable instead.",
    zh="{name} 的各分量是一起定义的，无法确定其中一个变化时其余的是否保持不变。"
    "请改为对某个变量求导。",
)
INDEPENDENT_VARIABLES = Message(
    "review.independent-variables",
    en="In this notation {name} is a variable of its own, and does not depend on {related_name}. "
    "If it should, define {name} in terms of {related_name}, or write the step with only one "
    "of them.",
    zh="在这套记号中，{name} 是独立的变量，不依赖于 {related_name}。"
    "如果二者应当有关，请用 {related_name} 定义 {name}，或者在这一步中只用其中一个。",
)

# Errors from the methods of Notation

FALSE_STEP = Message(
    "review.false-step",
    en="Step {number} is false.\n\n{lines}\n\n{reason}",
    zh="第 {number} 步不成立。\n\n{lines}\n\n{reason}",
)
UNDECIDED_STEP = Message(
    "review.undecided-step",
    en="Step {number} is undecided: neither proved nor refuted.\n\n{lines}\n\n{reason}",
    zh="第 {number} 步未能判定：既未证明，也未证伪。\n\n{lines}\n\n{reason}",
)
NO_FALSE_STEP = Message(
    "review.no-false-step",
    en="Every step was proved, so there is no slip to show.",
    zh="每一步都已证明，没有可展示的错误。",
)
NOT_A_CHAIN = Message(
    "review.not-a-chain",
    en="A derivation is a chain of = signs, with inequalities of one direction.",
    zh="推导应是一串等号，其中的不等号必须同向。",
)
IN_DECLARATION = Message(
    "review.in-declaration",
    en="In the declaration {text}: {reason}",
    zh="在声明 {text} 中：{reason}",
)
NO_DEFINITION = Message(
    "review.no-definition", en="{name} has no definition.", zh="{name} 没有定义。"
)
EXPECTED_UPDATE_RULE = Message(
    "review.expected-update-rule",
    en="Expected a name, then :=, then one formula: {text}.",
    zh="应依次写名称、:= 和一个式子：{text}。",
)
UPDATE_OF_NON_VARIABLE = Message(
    "review.update-of-non-variable",
    en="Only a variable can be updated, not {text}.",
    zh="只有变量可以更新，{text} 不是变量。",
)
NOT_A_NUMBER = Message(
    "review.not-a-number",
    en="{text} is not arithmetic with a real value.",
    zh="{text} 不是有实数值的算式。",
)
