"""Messages from the lexer and the parser.

One that starts in lower case is a reason, and completes ``IN_FORMULA``.
"""

from .core import Message

IN_FORMULA = Message(
    "syntax.in-formula", en="In {formula}: {reason}.", zh="在 {formula} 中：{reason}。"
)
EMPTY_FORMULA = Message("syntax.empty-formula", en="an empty formula", zh="空的式子")
AMBIGUOUS = Message(
    "syntax.ambiguous",
    en="{text} can be read in two ways. Write {options:or}.",
    zh="{text} 有两种理解。请写成 {options:or}。",
)
OPTION_FULL_CONDITIONS = Message(
    "syntax.option-full-conditions", en="each condition in full", zh="各自完整的条件"
)
OPTION_JOIN_WITH_AND = Message(
    "syntax.option-join-with-and",
    en="the two conditions joined by “and”",
    zh="用“and”连接的两个条件",
)

# Limits

DERIVATION_TOO_LONG = Message(
    "syntax.derivation-too-long",
    en="A derivation is a string of at most {limit} characters.",
    zh="推导必须是字符串，且不超过 {limit} 个字符。",
)
FORMULA_TOO_LONG = Message(
    "syntax.formula-too-long",
    en="A formula is a string of at most {limit} characters.",
    zh="式子必须是字符串，且不超过 {limit} 个字符。",
)
BRACKETS_TOO_DEEP = Message(
    "syntax.brackets-too-deep",
    en="Brackets may be nested at most {limit} deep.",
    zh="括号最多嵌套 {limit} 层。",
)
TREE_TOO_DEEP = Message(
    "syntax.tree-too-deep",
    en="A formula may have at most {limit} operations one after or inside another.",
    zh="一个式子中，相连或嵌套的运算最多 {limit} 个。",
)

# Tokens and brackets

INVALID_CHARACTER = Message(
    "syntax.invalid-character",
    en="{character} has no meaning in a formula. Leave it out.",
    zh="{character} 在式子中没有意义，请删去。",
)
UNOPENED_BRACKET = Message(
    "syntax.unopened-bracket",
    en="In {formula}, the {bracket} closes no bracket. Check the brackets.",
    zh="在 {formula} 中，{bracket} 没有对应的左括号。请检查括号。",
)
UNCLOSED_BRACKET = Message(
    "syntax.unclosed-bracket",
    en="In {formula}, a bracket is never closed. Check the brackets.",
    zh="在 {formula} 中，有一个括号没有闭合。请检查括号。",
)
MISMATCHED_BRACKETS = Message(
    "syntax.mismatched-brackets",
    en="In {group}, the {closing} does not match the {opening}.",
    zh="在 {group} 中，{closing} 与 {opening} 不配对。",
)
ACCENT_NEEDS_LETTER = Message(
    "syntax.accent-needs-letter",
    en="{accent} goes on a letter, not on {text}.",
    zh="{accent} 只能加在字母上，不能加在 {text} 上。",
)

# Expressions

MISSING_OPERAND = Message(
    "syntax.missing-operand",
    en="something is missing at the end, or before a closing bracket",
    zh="末尾或右括号之前缺少内容",
)
EXPECTED_OPERAND = Message(
    "syntax.expected-operand",
    en="a number or a name is needed where {text} starts",
    zh="{text} 的开头应是数或名称",
)
UNEXPECTED_TEXT = Message(
    "syntax.unexpected-text", en="cannot read on from {text}", zh="从 {text} 起无法识别"
)
UNEXPECTED_RELATION = Message(
    "syntax.unexpected-relation",
    en="one formula is wanted here, with no {relation} in it",
    zh="这里应是单个式子，不能含有 {relation}",
)
MISSING_ELSE = Message(
    "syntax.missing-else",
    en="write a if y = 1 else b, or give the condition apart",
    zh="请写成 a if y = 1 else b 的形式，或把条件单独给出",
)
INLINE_CONDITION = Message(
    "syntax.inline-condition",
    en="give the condition, {condition}, apart from the formula",
    zh="请把条件 {condition} 单独给出，不要写在式子中",
)
ADJACENT_FORMULAS = Message(
    "syntax.adjacent-formulas",
    en="two formulas stand side by side. Start a step with =, carry one on with + or *, "
    "and leave a blank line before another chain",
    zh="有两个式子并排在一起。新的一步请以 = 开头，续写请以 + 或 * 开头，另一段推导之前请空一行",
)
TOO_MANY_BOUNDS = Message(
    "syntax.too-many-bounds",
    en="{text} is not a variable with bounds. Join conditions with and.",
    zh="{text} 不是带上下界的变量。多个条件请用 and 连接。",
)
