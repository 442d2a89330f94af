"""Messages from name resolution, shape checking, declarations and conditions.

One that starts in lower case, or has no final full stop, completes ``syntax.IN_FORMULA``.
"""

from .core import Message

# Names and words

UNDECLARED_NAME = Message(
    "semantics.undeclared-name", en="{name} is not declared", zh="{name} 尚未声明"
)
MISSPELT_NAME = Message(
    "semantics.misspelt-name",
    en="{name} is not declared (is it {suggestion}?)",
    zh="{name} 尚未声明（是不是 {suggestion}？）",
)
UNDECLARED_INDEX = Message(
    "semantics.undeclared-index", en="{name} is not a declared index", zh="{name} 不是已声明的下标"
)
UNDECLARED_ENTRY = Message(
    "semantics.undeclared-entry",
    en="{text} is not declared, and is not an entry of {name}",
    zh="{text} 尚未声明，也不是 {name} 的元素",
)
UNDECLARED_ROW = Message(
    "semantics.undeclared-row",
    en="{text} is not declared. For a power, leave out the (brackets)",
    zh="{text} 尚未声明。若表示乘方，请去掉圆括号",
)
UNKNOWN_COMMAND = Message(
    "semantics.unknown-command",
    en="{text} is not declared, or is not something the checker reads",
    zh="{text} 尚未声明，或检验程序无法识别它",
)
UNSUPPORTED_FUNCTION = Message(
    "semantics.unsupported-function",
    en="{text} is not something the checker reads",
    zh="检验程序无法识别 {text}",
)
MISUSED_BUILTIN = Message(
    "semantics.misused-builtin", en="that is not how {name} is written", zh="{name} 不是这样写的"
)
ROW_INDEX_MISMATCH = Message(
    "semantics.row-index-mismatch",
    en="{text} would be a row of the table, but its index does not count the rows. Write a "
    "row as y^{{(i)}} with i from 1 to m, and a one-hot label as 1{{y = k}}",
    zh="{text} 看起来是数据表的一行，但它的下标不是行号。"
    "一行请写成 y^{{(i)}}，其中 i 从 1 到 m；独热标签请写成 1{{y = k}}",
)
MISPLACED_ROW = Message(
    "semantics.misplaced-row",
    en="^{{(i)}} goes straight after a letter, as in h(x^{{(i)}})",
    zh="^{{(i)}} 应紧跟在字母之后，如 h(x^{{(i)}})",
)

# Operators

MISSING_OPERATOR = Message(
    "semantics.missing-operator",
    en="write *, ^ or _ between {left} and {right}",
    zh="请在 {left} 与 {right} 之间写上 *、^ 或 _",
)
MIXED_FRACTION = Message(
    "semantics.mixed-fraction",
    en="write + or * between {left} and the fraction",
    zh="请在 {left} 与分数之间写上 + 或 *",
)
EQUATION_NUMBER = Message(
    "semantics.equation-number",
    en="leave out {text} if it numbers the equation, or write *",
    zh="如果 {text} 是式子的编号，请删去；否则请写上 *",
)
DOUBLE_FACTORIAL = Message(
    "semantics.double-factorial",
    en="for the factorial of a factorial, write (n!)!",
    zh="阶乘的阶乘请写成 (n!)!",
)
DOUBLE_SUPERSCRIPT = Message(
    "semantics.double-superscript",
    en="put brackets round a power before raising it again",
    zh="对幂再求幂时，请先给它加上括号",
)
POWER_BEFORE_ARGUMENT = Message(
    "semantics.power-before-argument",
    en="{name} needs an argument before its power, as in {name}(…)^2",
    zh="{name} 应先写自变量再写指数，如 {name}(…)^2",
)
INDEXED_SCALAR = Message(
    "semantics.indexed-scalar",
    en="{text} is a number, so it cannot take subscripts",
    zh="{text} 是数，不能带下标",
)
UNSUPPORTED_NORM = Message(
    "semantics.unsupported-norm",
    en="only the ordinary length of a vector is read. Write out the sum",
    zh="只能识别向量的欧氏长度，请写出求和式",
)
EXPECTED_COMPARISON = Message(
    "semantics.expected-comparison",
    en="a condition must be a comparison, such as y = 1",
    zh="条件必须是比较式，如 y = 1",
)
CASE_WITHOUT_CONDITION = Message(
    "semantics.case-without-condition",
    en="each case but the last needs a condition",
    zh="除最后一种情形外，每种情形都要有条件",
)
INEXHAUSTIVE_CASES = Message(
    "semantics.inexhaustive-cases",
    en="end the cases with \\text{{otherwise}}, so that none is left out",
    zh="请以 \\text{{otherwise}} 结束各情形，以免遗漏",
)
EXPONENT_TOO_LARGE = Message(
    "semantics.exponent-too-large",
    en="The exponent in {number} is beyond {limit}. Write a power of 10.",
    zh="{number} 的指数超过了 {limit}。请写成 10 的幂。",
)

# Sums, limits, integrals and derivatives

OPERATOR_USAGE = Message(
    "semantics.operator-usage",
    en="that is not how {name} is written: write {name}[…](…)",
    zh="{name} 不是这样写的，请写成 {name}[…](…)",
)
BINDER_USAGE = Message(
    "semantics.binder-usage",
    en="write {name}[{variable}, first, last]",
    zh="请写成 {name}[{variable}, 下限, 上限]",
)
EXPECTED_BOUND_VARIABLE = Message(
    "semantics.expected-bound-variable",
    en="a sum, limit or integral runs over one letter, as in \\sum_{{i=1}}^m",
    zh="求和、极限或积分的变量应是单个字母，如 \\sum_{{i=1}}^m",
)
MISSING_SUM_INDEX = Message(
    "semantics.missing-sum-index",
    en="say what {sum} runs over, as in {sum}_i",
    zh="请写明 {sum} 的下标，如 {sum}_i",
)
MISSING_LOWER_LIMIT = Message(
    "semantics.missing-lower-limit",
    en="say where {index} starts, as in {sum}_{{{index}=1}}",
    zh="请写明 {index} 的起始值，如 {sum}_{{{index}=1}}",
)
LIMIT_USAGE = Message(
    "semantics.limit-usage",
    en="write a limit as \\lim_{{x \\to 0}}",
    zh="极限请写成 \\lim_{{x \\to 0}} 的形式",
)
BRACKETED_LIMIT_USAGE = Message(
    "semantics.bracketed-limit-usage",
    en="write lim[x, point], or lim[x, point, above] for one side",
    zh="请写成 lim[x, 极限点]，单侧极限写成 lim[x, 极限点, above]",
)
INTEGRAL_USAGE = Message(
    "semantics.integral-usage",
    en="write an integral with its limits and its letter, as in \\int_0^1 x \\, dx",
    zh="积分请写出上下限和积分变量，如 \\int_0^1 x \\, dx",
)
LEIBNIZ_USAGE = Message(
    "semantics.leibniz-usage",
    en="write a derivative as \\frac{{d}}{{dz}} or \\frac{{d^2}}{{dz^2}}, by a name",
    zh="导数请写成 \\frac{{d}}{{dz}} 或 \\frac{{d^2}}{{dz^2}}，且对某个名称求导",
)
GRADIENT_USAGE = Message(
    "semantics.gradient-usage",
    en="write \\nabla_\\theta, \\nabla^2_\\theta or \\frac{{\\partial}}{{\\partial z}}",
    zh="请写成 \\nabla_\\theta、\\nabla^2_\\theta 或 \\frac{{\\partial}}{{\\partial z}}",
)
MISSING_GRADIENT_TARGET = Message(
    "semantics.missing-gradient-target",
    en="say what the gradient is by, as in \\nabla_\\theta",
    zh="请写明对什么求梯度，如 \\nabla_\\theta",
)
INDEX_AS_TARGET = Message(
    "semantics.index-as-target",
    en="name the variable in full, as in {operator}_{{\\theta_j}}",
    zh="请写出变量的全名，如 {operator}_{{\\theta_j}}",
)
DERIVATIVE_ORDER = Message(
    "semantics.derivative-order",
    en="the order of a derivative is a number from 1 to 9",
    zh="导数的阶数应是 1 到 9 之间的数",
)
INVALID_DERIVATIVE_TARGET = Message(
    "semantics.invalid-derivative-target",
    en="a derivative is taken by a declared name, or by an entry of one",
    zh="只能对已声明的名称或它的某个元素求导",
)
TOO_MANY_TARGETS = Message(
    "semantics.too-many-targets",
    en="that is too many variables for {name}: use partial",
    zh="{name} 的变量太多，请改用 partial",
)
INVALID_PRIME = Message(
    "semantics.invalid-prime",
    en="only a function of one number has a primed derivative",
    zh="只有自变量为单个数的函数，其导数才可以用撇号表示",
)
BOUND_CONSTANT = Message(
    "semantics.bound-constant",
    en="{name} is a constant, so it cannot vary here",
    zh="{name} 是常数，在这里不能变化",
)
BOUND_SIZE = Message(
    "semantics.bound-size",
    en="{name} is the size of a range, so it cannot change here",
    zh="{name} 是某个下标范围的大小，在这里不能变化",
)
DEPENDENT_VARIABLE = Message(
    "semantics.dependent-variable",
    en="{name} depends on {variable}, so write this without {variable}.",
    zh="{name} 依赖于 {variable}，请改写成不含 {variable} 的形式。",
)
CONDITION_ON_SUM_INDEX = Message(
    "semantics.condition-on-sum-index",
    en="A condition on {index} does not change a sum over {index}. Give the sum limits of its own.",
    zh="关于 {index} 的条件不会改变对 {index} 求和的范围。请直接写明求和的上下限。",
)

# Ambiguous text. An option completes ``syntax.AMBIGUOUS``.

AMBIGUOUS_EXTENT = Message(
    "semantics.ambiguous-extent",
    en="In {formula}, how far does {operation} reach? Show it with brackets, as in {symbol} "
    "(a {operator} b) or ({symbol} a) {operator} b.",
    zh="在 {formula} 中，{operation}的作用范围到哪里为止？"
    "请用括号标明，如 {symbol} (a {operator} b) 或 ({symbol} a) {operator} b。",
)
THE_DERIVATIVE = Message("semantics.the-derivative", en="the derivative", zh="求导")
THE_SUM_OR_PRODUCT = Message(
    "semantics.the-sum-or-product", en="the sum or product", zh="求和或连乘"
)
THE_SUM_OVER = Message(
    "semantics.the-sum-over", en="the sum or limit over {variable}", zh="对 {variable} 的求和或极限"
)
APPLIED_VARIABLE = Message(
    "semantics.applied-variable",
    en="{text} is not a function here. Write {text} alone, or {text}*{factor}.",
    zh="{text} 在这里不是函数。请单写 {text}，或写成 {text}*{factor}。",
)
OPTION_ROW = Message("semantics.option-row", en="{text} for a row", zh="{text}（表示一行）")
OPTION_ENTRY = Message(
    "semantics.option-entry", en="an entry with its own index", zh="带有自身下标的元素"
)
OPTION_INVERSE = Message(
    "semantics.option-inverse", en="the inverse function in full", zh="反函数的完整表达式"
)
OPTION_ABS = Message(
    "semantics.option-abs", en="abs(…) for each entry", zh="abs(…)（逐元素的绝对值）"
)
OPTION_NORM = Message("semantics.option-norm", en="||…|| for the length", zh="||…||（向量的长度）")
OPTION_UPRIGHT_D = Message(
    "semantics.option-upright-d",
    en="\\mathrm{{d}} for a derivative",
    zh="\\mathrm{{d}}（表示求导）",
)
OPTION_VARIABLE_D = Message(
    "semantics.option-variable-d", en="d*… for the name d", zh="d*…（表示名称 d）"
)
OPTION_VECTOR = Message(
    "semantics.option-vector", en="{name} for the vector", zh="{name}（表示向量）"
)
OPTION_SCALAR = Message(
    "semantics.option-scalar", en="1*{name} for the number", zh="1*{name}（表示数）"
)
OPTION_SOFTMAX = Message(
    "semantics.option-softmax", en="softmax for the softmax", zh="softmax（表示 softmax 函数）"
)
OPTION_SIGMOID = Message(
    "semantics.option-sigmoid", en="g for the sigmoid", zh="g（表示 sigmoid 函数）"
)

# Shapes

SCALAR = Message("semantics.scalar", en="a number", zh="数")
ROW = Message("semantics.row", en="a row {range}", zh="行向量（{range}）")
COLUMN = Message("semantics.column", en="a column {range}", zh="列向量（{range}）")
MATRIX = Message("semantics.matrix", en="a matrix {ranges}", zh="矩阵（{ranges}）")
EXPECTED_SCALAR = Message(
    "semantics.expected-scalar",
    en="a number is needed, not {shape}",
    zh="这里应是数，而不是{shape}",
)
SHAPE_MISMATCH = Message(
    "semantics.shape-mismatch", en="{left} does not match {right}", zh="{left}与{right}的形状不一致"
)
CANNOT_MULTIPLY = Message(
    "semantics.cannot-multiply", en="{left} cannot multiply {right}", zh="{left}不能与{right}相乘"
)
TOO_MANY_INDICES = Message(
    "semantics.too-many-indices",
    en="{shape} cannot take {count} subscripts",
    zh="{shape}不能带 {count} 个下标",
)
INDEX_OUT_OF_RANGE = Message(
    "semantics.index-out-of-range",
    en="the subscript {index} is outside its range, {first} to {last}",
    zh="下标 {index} 超出了 {first} 到 {last} 的范围",
)
NO_TRANSPOSE = Message(
    "semantics.no-transpose", en="{shape} has no transpose", zh="{shape}没有转置"
)
ENTRYWISE_PRODUCT = Message(
    "semantics.entrywise-product",
    en="use @ for vectors and matrices, or write out an entry",
    zh="向量和矩阵请用 @ 相乘，或写出某个元素",
)
MATRIX_POWER = Message("semantics.matrix-power", en="only numbers have powers", zh="只有数可以求幂")
DERIVATIVE_OF_ROW = Message(
    "semantics.derivative-of-row",
    en="leave out the .T: the derivative of a row by a vector is ambiguous",
    zh="请去掉 .T：行向量对向量的导数有歧义",
)
INDEXED_ROW = Message(
    "semantics.indexed-row",
    en="a subscript picks out a column, so leave out the .T",
    zh="下标取出的是列向量，请去掉 .T",
)
NOT_A_FUNCTION = Message("semantics.not-a-function", en="write {name}*(…)", zh="请写成 {name}*(…)")
MISSING_ARGUMENT = Message(
    "semantics.missing-argument", en="{name} needs an argument", zh="{name} 需要自变量"
)
ARGUMENT_COUNT = Message(
    "semantics.argument-count",
    en="{name} takes {count} argument(s)",
    zh="{name} 应有 {count} 个自变量",
)
WRONG_ARITY = Message(
    "semantics.wrong-arity",
    en="{name} does not take {count} argument(s)",
    zh="{name} 不能带 {count} 个自变量",
)
ARGUMENT_SHAPE = Message(
    "semantics.argument-shape", en="{shape} cannot stand for {name}", zh="{shape}不能代入 {name}"
)
DIAGONAL_NEEDS_VECTOR = Message(
    "semantics.diagonal-needs-vector",
    en="diag needs a vector, not {shape}",
    zh="diag 的自变量应是向量，而不是{shape}",
)
INVERSE_NEEDS_SQUARE = Message(
    "semantics.inverse-needs-square",
    en="inv needs a square matrix, not {shape}",
    zh="inv 的自变量应是方阵，而不是{shape}",
)
ENTRYWISE_ON_MATRIX = Message(
    "semantics.entrywise-on-matrix",
    en="this would read as a {operation}: write out an entry",
    zh="这会被理解为{operation}，请写出某个元素",
)
MATRIX_EXPONENTIAL = Message("semantics.matrix-exponential", en="matrix exponential", zh="矩阵指数")
MATRIX_LOGARITHM = Message("semantics.matrix-logarithm", en="matrix logarithm", zh="矩阵对数")
MATRIX_ROOT = Message("semantics.matrix-root", en="matrix square root", zh="矩阵平方根")
DETERMINANT = Message("semantics.determinant", en="determinant", zh="行列式")

# Declarations

EXPECTED_DEFINITION = Message(
    "semantics.expected-definition",
    en="Expected a name, then =, then one formula: {text}.",
    zh="应依次写名称、= 和一个式子：{text}。",
)
EXPECTED_VARIABLE = Message(
    "semantics.expected-variable", en="{text} is not a variable", zh="{text} 不是变量"
)
EXPECTED_NAME = Message(
    "semantics.expected-name",
    en="a name is expected, such as z, v[j] or f(t), with no {text}",
    zh="这里应是 z、v[j] 或 f(t) 这样的名称，不能带有 {text}",
)
EXPECTED_PARAMETER = Message(
    "semantics.expected-parameter",
    en="a function is introduced with letters for its arguments, as in f(t)",
    zh="引入函数时，自变量应写成字母，如 f(t)",
)
INVALID_NAME = Message(
    "semantics.invalid-name",
    en="write a name as z, or with its index, as in v[j], not as {text}…",
    zh="名称请写成 z，或带上下标写成 v[j]，不要写成 {text}…",
)
INVALID_SUPERSCRIPT = Message(
    "semantics.invalid-superscript",
    en="a name's superscript is a declared index in brackets, as in y^{{(i)}}",
    zh="名称的上标应是括在圆括号中的已声明下标，如 y^{{(i)}}",
)
INVALID_DEFINITION_HEAD = Message(
    "semantics.invalid-definition-head",
    en="A definition starts with a name and letters, not {text}.",
    zh="定义的左边应是名称和字母，而不是 {text}。",
)
REPEATED_LOCAL_NAME = Message(
    "semantics.repeated-local-name",
    en="In {text}, no letter may stand twice.",
    zh="在 {text} 中，同一个字母不能出现两次。",
)
CIRCULAR_DEFINITION = Message(
    "semantics.circular-definition",
    en="{name} cannot be defined in terms of itself.",
    zh="{name} 不能用它自身来定义。",
)
UNSPECIFIED_OF_ARRAY = Message(
    "semantics.unspecified-of-array",
    en="In {text}, an unspecified function must take one number.",
    zh="在 {text} 中，未给出表达式的函数只能以一个数为自变量。",
)
SIZE_REDECLARED = Message(
    "semantics.size-redeclared",
    en="{name} is the size of a range, so it cannot be given another meaning.",
    zh="{name} 是某个下标范围的大小，不能再赋予别的含义。",
)
UNSPECIFIED_WITH_INDICES = Message(
    "semantics.unspecified-with-indices",
    en="In {text}, an unspecified function cannot have indices.",
    zh="在 {text} 中，未给出表达式的函数不能带下标。",
)
NON_REAL_BOUND = Message(
    "semantics.non-real-bound",
    en="In {text}, a bound is not a real number.",
    zh="在 {text} 中，有一个界不是实数。",
)
PRINTED_ALIKE = Message(
    "semantics.printed-alike",
    en="{name} would be printed just as {other} is. Choose another letter.",
    zh="{name} 的显示效果会与 {other} 完全相同。请换一个字母。",
)

# Conditions

CONDITION_EXAMPLES = Message(
    "semantics.condition-examples",
    en="Write conditions such as gamma > 0, 0 < p < 1, y in {{0, 1}}, c != k or X[i, 0] = 1.",
    zh="条件应写成 gamma > 0、0 < p < 1、y in {{0, 1}}、c != k 或 X[i, 0] = 1 这样的形式。",
)
NOT_A_VARIABLE = Message(
    "semantics.not-a-variable", en="{text} is not a variable.", zh="{text} 不是变量。"
)
NOT_A_CONDITION = Message(
    "semantics.not-a-condition",
    en="{text} is not a condition on a variable.",
    zh="{text} 不是关于变量的条件。",
)
NOT_A_RANGE = Message(
    "semantics.not-a-range", en="{text} is not a range.", zh="{text} 不是取值范围。"
)
EXPECTED_CONDITION = Message(
    "semantics.expected-condition",
    en="{text} is no condition. Write one such as z > 0 or y in {{0, 1}}",
    zh="{text} 不是条件。请写成 z > 0 或 y in {{0, 1}} 这样的形式",
)
EXPECTED_SET = Message(
    "semantics.expected-set",
    en="{text} is not a set such as {{0, 1}}, an interval or \\mathbb{{Z}}. For a vector, "
    "give an entry, as in v[j]",
    zh="{text} 不是 {{0, 1}} 这样的集合、区间或 \\mathbb{{Z}}。对于向量，请写出它的元素，如 v[j]",
)
ENUMERATION_USAGE = Message(
    "semantics.enumeration-usage",
    en="write a run of whole numbers as 1, ..., n",
    zh="连续的整数请写成 1, ..., n",
)
WIDER_DOMAIN = Message(
    "semantics.wider-domain",
    en="{name} was declared with fewer values. Declare it afresh",
    zh="{name} 声明时的取值范围更小，请重新声明",
)
GUARD_SUBJECT = Message(
    "semantics.guard-subject",
    en="Write {text} as a condition on {index}.",
    zh="请把 {text} 写成关于 {index} 的条件。",
)
SCALAR_COMPARED_WITH_VECTOR = Message(
    "semantics.scalar-compared-with-vector",
    en="In {text}, a number is compared with a vector.",
    zh="在 {text} 中，数与向量作了比较。",
)
AMBIGUOUS_ARRAY_CONDITION = Message(
    "semantics.ambiguous-array-condition",
    en="{text} is ambiguous. To mean every entry, write subscripts.",
    zh="{text} 有歧义。若指每个元素，请写出下标。",
)
PARTIAL_INDEX = Message(
    "semantics.partial-index",
    en="In {text}, {index} does not run over every entry.",
    zh="在 {text} 中，{index} 没有遍历每个元素。",
)
RANGE_ON_LABEL = Message(
    "semantics.range-on-label",
    en="{name} is a whole number. To mean {text}, declare it with `let`.",
    zh="{name} 是整数。若要表示 {text}，请用 `let` 重新声明。",
)
