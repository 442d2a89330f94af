"""Messages from marking an answer.

They are Markdown with ``$math$``. A reader's text goes in through a ``code`` field, and an
author's hint or test case name through a ``translate`` field.
"""

from .core import Message

# Every kind of exercise

CORRECT = Message("exercises.correct", en="✓ Right.", zh="✓ 正确。")
INCORRECT = Message("exercises.incorrect", en="✗ Not yet.", zh="✗ 还不对。")
HINT = Message("exercises.hint", en="{text:translate}", zh="{text:translate}")
UNANSWERED = Message(
    "exercises.unanswered",
    en="Replace the three dots with your answer.",
    zh="请把三个点换成你的答案。",
)
EMPTY_ANSWER = Message("exercises.empty-answer", en="Type your answer first.", zh="请先输入答案。")
TOO_LONG = Message(
    "exercises.too-long",
    en="That is too long to mark. An answer may have {max_length} characters.",
    zh="答案太长，无法批改。最多 {max_length} 个字符。",
)

# Choices

INVALID_OPTION = Message(
    "exercises.invalid-option",
    en="Answer with one of {options}.",
    zh="请从 {options} 中选一个作答。",
)

# Numbers

INVALID_NUMBER = Message(
    "exercises.invalid-number",
    en="Give one number, as a decimal, a fraction or a percentage: 0.25, 1/4 or 25%.",
    zh="请给出一个数，可以是小数、分数或百分数，如 0.25、1/4 或 25%。",
)
TOO_FEW_DIGITS = Message(
    "exercises.too-few-digits",
    en="Close. Give three significant figures.",
    zh="很接近了，请保留三位有效数字。",
)
MISSING_PERCENT_SIGN = Message(
    "exercises.missing-percent-sign",
    en="Is that a percentage? If so, write the % sign, or divide by 100.",
    zh="这是百分数吗？如果是，请加上 %，或除以 100。",
)
WRONG_SIGN = Message(
    "exercises.wrong-sign",
    en="The size is right, but check the sign.",
    zh="绝对值对了，请检查正负号。",
)
COMPLEMENT = Message(
    "exercises.complement",
    en="That is 1 minus the answer. Have you taken the other outcome?",
    zh="你的结果等于 1 减去正确答案。是不是把两种结果弄反了？",
)
RECIPROCAL = Message(
    "exercises.reciprocal",
    en="That is 1 divided by the answer. Is a ratio upside down?",
    zh="你的结果是正确答案的倒数。是不是把分子和分母写反了？",
)
WRONG_MAGNITUDE = Message(
    "exercises.wrong-magnitude",
    en="The digits are right, but yours is out by a factor of {factor}.",
    zh="有效数字对了，但数量级不对，相差 {factor} 倍。",
)
DOUBLED = Message(
    "exercises.doubled", en="That is twice the answer.", zh="你的结果是正确答案的两倍。"
)
HALVED = Message("exercises.halved", en="That is half the answer.", zh="你的结果是正确答案的一半。")
OUTSIDE_TOLERANCE = Message(
    "exercises.outside-tolerance",
    en="That is near, but not it. Keep more digits in your working, and round only at the end.",
    zh="接近了，但还不对。计算过程中请多保留几位，最后再舍入。",
)
EXPECTED_POSITIVE = Message(
    "exercises.expected-positive", en="The answer is positive.", zh="答案是正数。"
)
EXPECTED_NEGATIVE = Message(
    "exercises.expected-negative", en="The answer is negative.", zh="答案是负数。"
)
TOO_HIGH = Message("exercises.too-high", en="That is too high.", zh="偏大了。")
TOO_LOW = Message("exercises.too-low", en="That is too low.", zh="偏小了。")

# Formulas

UNQUOTED_FORMULA = Message(
    "exercises.unquoted-formula",
    en='Put your formula in quotes, as in `check("1 - p")`. Without them, Python works it out.',
    zh='请给公式加上引号，如 `check("1 - p")`，否则 Python 会直接求值。',
)
INVALID_FORMULA = Message(
    "exercises.invalid-formula",
    en="That could not be read. {error:code}",
    zh="无法识别。{error:code}",
)
AMBIGUOUS_FORMULA = Message(
    "exercises.ambiguous-formula",
    en="Which do you mean? {error:code}",
    zh="你指的是哪一种？{error:code}",
)
PARSED_AS = Message(
    "exercises.parsed-as",
    en="Yours was read as ${latex}$.",
    zh="你的答案被理解为 ${latex}$。",
)
COPIED_QUESTION = Message(
    "exercises.copied-question", en="That is copied from the question.", zh="这是照抄题目。"
)
FORBIDDEN_NAME = Message(
    "exercises.forbidden-name",
    en="Work it out further, so that it needs no {name:code}.",
    zh="请继续推导，直到不含 {name:code}。",
)
UNLISTED_NAME = Message(
    "exercises.unlisted-name",
    en="Write it in terms of {allowed_names:code}, with no {name:code}.",
    zh="请用 {allowed_names:code} 表示，不要含 {name:code}。",
)
UNRELATED_NAME = Message(
    "exercises.unrelated-name",
    en="This question does not involve {name:code}. "
    "Write your answer in the question's own letters.",
    zh="本题不涉及 {name:code}，请用题目中的字母作答。",
)
PROVED = Message(
    "exercises.proved",
    en="Yours is proved equal to the solution, which may be shorter.",
    zh="已证明你的答案与参考答案相等，后者的形式也许更简洁。",
)
UNDECIDED = Message(
    "exercises.undecided",
    en="Neither proved nor refuted. Check that it is defined everywhere, and simplify it.",
    zh="既未能证明，也未能证伪。请确认它处处有定义，并加以化简。",
)
MISMATCH_AT_POINT = Message(
    "exercises.mismatch-at-point",
    en="At {point}, the true value is {expected} and yours is {actual}.",
    zh="当 {point} 时，正确的值是{expected}，而你的是{actual}。",
)
MISMATCH = Message(
    "exercises.mismatch",
    en="The true value is {expected} and yours is {actual}.",
    zh="正确的值是{expected}，而你的是{actual}。",
)
DIFFERENCE = Message(
    "exercises.difference", en="They differ by {difference}.", zh="二者相差{difference}。"
)
# The values in those three messages. In Chinese a space precedes a numeral, but not a word.
REAL_VALUE = Message("exercises.real-value", en="{numeral}", zh=" {numeral}")
NON_REAL_VALUE = Message("exercises.non-real-value", en="not a real number", zh="非实数")
EXPECTED_SINGLE_FRACTION = Message(
    "exercises.expected-single-fraction",
    en="That is equal to the solution, but is not yet a single fraction.",
    zh="这与参考答案相等，但还没有化成一个分式。",
)
EXPECTED_CASES = Message(
    "exercises.expected-cases",
    en="That is equal to the solution, but is not yet split into cases.",
    zh="这与参考答案相等，但还没有分情形写出。",
)
UNEXPECTED_CASES = Message(
    "exercises.unexpected-cases",
    en="That is equal to the solution. Now write it as one formula, with no cases.",
    zh="这与参考答案相等。请再把它写成一个不分情形的式子。",
)
UNEXPECTED_NESTED_SUMS = Message(
    "exercises.unexpected-nested-sums",
    en="That is equal to the solution, but still has a sum inside a sum.",
    zh="这与参考答案相等，但仍含有双重求和。",
)

# Code

NOT_CALLABLE = Message(
    "exercises.not-callable",
    en="Give the function itself: its name, with no brackets or quotes.",
    zh="请给出函数本身：只写函数名，不带括号或引号。",
)
MISSING_FUNCTION = Message(
    "exercises.missing-function",
    en="Define a function called {name:code}.",
    zh="请定义一个名为 {name:code} 的函数。",
)
EXECUTION_FAILED = Message(
    "exercises.execution-failed",
    en="Your code stops with {error:code}.",
    zh="你的代码因 {error:code} 而中止。",
)
MISSING_RETURN = Message(
    "exercises.missing-return",
    en="Your function returns nothing. Is a `return` missing?",
    zh="你的函数没有返回值，是不是漏了 `return`？",
)
CALL_FAILED = Message(
    "exercises.call-failed",
    en="With {case:translate}, yours fails with {error:code}.",
    zh="在“{case:translate}”这组输入上，你的函数报错：{error:code}。",
)
WRONG_SHAPE = Message(
    "exercises.wrong-shape",
    en="With {case:translate}, yours has shape {actual} where {expected} is right.",
    zh="在“{case:translate}”这组输入上，你的结果形状是 {actual}，应为 {expected}。",
)
WRONG_VALUE = Message(
    "exercises.wrong-value",
    en="With {case:translate}, yours gives {actual:code} where {expected:code} is right.",
    zh="在“{case:translate}”这组输入上，你的结果是 {actual:code}，应为 {expected:code}。",
)
ALL_CASES_PASSED = Message(
    "exercises.all-cases-passed",
    en="It agrees on all {case_count} inputs.",
    zh="全部 {case_count} 组输入的结果都一致。",
)
OUTPUT_TRUNCATED = Message(
    "exercises.output-truncated",
    en="… and more, which is not shown.",
    zh="……其余输出未显示。",
)
