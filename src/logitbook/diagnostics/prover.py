"""Messages from the prover, the refuter and the numerical evaluator."""

from logitbook.diagnostics.core import Message

# Verdicts

TOO_LARGE = Message(
    "prover.too-large",
    en="The expression is too large to decide. Try a smaller step.",
    zh="表达式太大，无法判定。请把这一步拆小一些。",
)
TIMEOUT = Message(
    "prover.timeout",
    en="This could not be decided in {seconds} seconds. Try a smaller step.",
    zh="未能在 {seconds} 秒内判定。请把这一步拆小一些。",
)
NO_IDENTITY = Message(
    "prover.no-identity",
    en="No counterexample was found, but the two sides do not reduce to the same form. Try a "
    "smaller step, or state a condition that it needs with `where`.",
    zh="没有找到反例，但两边未能化成同一形式。请把这一步拆小一些，"
    "或在条件（`where`）中写明所需的前提。",
)
NO_SIGN = Message(
    "prover.no-sign",
    en="No counterexample was found, but the sign is not evident. First write the difference as a "
    "sum or product of parts with known signs, such as squares and exponentials.",
    zh="没有找到反例，但正负号并不显然。"
    "请先把两边之差写成若干正负明确的式子（如平方、指数函数）的和或积。",
)
INFINITE_SIDE = Message(
    "prover.infinite-side",
    en="One side is infinite, and the other is not the same.",
    zh="一边是无穷大，另一边与它不同。",
)
BACKWARD_SUM = Message(
    "prover.backward-sum",
    en="A sum might run backwards. Declare each size to be positive.",
    zh="求和的上限可能小于下限。请把表示个数的字母都声明为正数。",
)

# Vetoes by the numerical check

NUMERIC_MISMATCH = Message(
    "prover.numeric-mismatch",
    en="The numerical check disagrees with this, so no proof is accepted.",
    zh="代入数值的结果与此不符，因此不接受证明。",
)
NO_VALID_POINT = Message(
    "prover.no-valid-point",
    en="No values were found that meet all the conditions.",
    zh="没有找到满足全部条件的取值。",
)
NOT_EVALUABLE = Message(
    "prover.not-evaluable",
    en="This could not be evaluated numerically, so no proof is accepted.",
    zh="无法代入数值验证，因此不接受证明。",
)

# Counterexamples. `left` and `right` are each one of the last three messages.

COUNTEREXAMPLE = Message(
    "prover.counterexample",
    en="At {assignments}, {sides}.",
    zh="当 {assignments} 时，{sides}。",
)
CONSTANT_COUNTEREXAMPLE = Message(
    "prover.constant-counterexample",
    en="The left side is {left} and the right side is {right}.",
    zh="左边{left}，右边{right}。",
)
SIDE_VALUES = Message(
    "prover.side-values",
    en="the left side is {left} and the right side is {right}",
    zh="左边{left}，右边{right}",
)
REAL_VALUE = Message("prover.real-value", en="{value}", zh="为 {value}")
NON_REAL_VALUE = Message("prover.non-real-value", en="not a real number", zh="不是实数")
VALUE_WITH_DIFFERENCE = Message(
    "prover.value-with-difference",
    en="{value} (they differ by {difference})",
    zh="{value}（两者相差 {difference}）",
)

# Side conditions that were not proved

REQUIRES_POSITIVE = Message(
    "prover.requires-positive",
    en="This holds at best where {expression} is positive, and that could not be shown. State the "
    "values for which the equation is meant with `where`.",
    zh="此式要成立，{expression} 必须为正数，但未能证明这一点。"
    "请在条件（`where`）中写明适用的取值。",
)
REQUIRES_NONNEGATIVE = Message(
    "prover.requires-nonnegative",
    en="This holds at best where {expression} is nonnegative, and that could not be shown. State "
    "the values for which the equation is meant with `where`.",
    zh="此式要成立，{expression} 必须为非负数，但未能证明这一点。"
    "请在条件（`where`）中写明适用的取值。",
)
REQUIRES_NONZERO = Message(
    "prover.requires-nonzero",
    en="This holds at best where {expression} is nonzero, and that could not be shown. State the "
    "values for which the equation is meant with `where`.",
    zh="此式要成立，{expression} 必须不为零，但未能证明这一点。"
    "请在条件（`where`）中写明适用的取值。",
)
REQUIRES_SOME_BRANCH = Message(
    "prover.requires-some-branch",
    en="This holds at best where one of the cases of {expression} applies, and that could not be "
    "shown. State the values for which the equation is meant with `where`.",
    zh="此式要成立，分段函数 {expression} 必须有一段适用，但未能证明这一点。"
    "请在条件（`where`）中写明适用的取值。",
)
REQUIRES_SKIPPED_BRANCH = Message(
    "prover.requires-skipped-branch",
    en="It could not be shown which case of {expression} applies. State the values for which the "
    "equation is meant with `where`.",
    zh="未能确定分段函数 {expression} 的哪一段适用。请在条件（`where`）中写明适用的取值。",
)
DERIVATIVE_REQUIRES_POSITIVE = Message(
    "prover.derivative-requires-positive",
    en="This holds at best where a part of what is differentiated is positive, and that could not "
    "be shown. State the values for which the equation is meant with `where`.",
    zh="此式要成立，被求导式的某一部分必须为正数，但未能证明这一点。"
    "请在条件（`where`）中写明适用的取值。",
)
DERIVATIVE_REQUIRES_NONZERO = Message(
    "prover.derivative-requires-nonzero",
    en="This holds at best where a part of what is differentiated is nonzero, and that could not "
    "be shown. State the values for which the equation is meant with `where`.",
    zh="此式要成立，被求导式的某一部分必须不为零，但未能证明这一点。"
    "请在条件（`where`）中写明适用的取值。",
)
SUBSCRIPT_RANGE = Message(
    "prover.subscript-range",
    en="The subscript {subscript} must lie between {first} and {last}, and that could not be "
    "shown. Change the limits of the sum, or state a condition with `where`.",
    zh="下标 {subscript} 必须介于 {first} 与 {last} 之间，但未能证明这一点。请修改求和的上下限，"
    "或写明条件（`where`）。",
)

# Dependent variables

DEPENDENT_ENTRIES = Message(
    "prover.dependent-entries",
    en="A condition makes the entries of {name} depend on each other, so none can vary alone.",
    zh="某个条件使 {name} 的各分量相互约束，任何一个都不能单独变化。",
)
DEPENDENT_VARIABLES = Message(
    "prover.dependent-variables",
    en="A condition relates {other} to {name}, so it is not clear what is held constant while "
    "{name} varies. Make one a definition, or substitute for it.",
    zh="某个条件把 {other} 与 {name} 联系在一起，无法确定 {name} 变化时哪些量保持不变。"
    "请把其中一个改为定义，或直接代入它的表达式。",
)

# Arithmetic

NUMBER_TOO_LARGE = Message(
    "prover.number-too-large",
    en="A number in the expression is too large to work with.",
    zh="表达式中有一个数太大，无法处理。",
)
EXPONENT_TOO_LARGE = Message(
    "prover.exponent-too-large",
    en="The checker does not support powers above {maximum}.",
    zh="检验程序不支持高于 {maximum} 次的幂。",
)
INFINITE_SUBEXPRESSION = Message(
    "prover.infinite-subexpression",
    en="Part of the expression is infinite, or is a division by zero.",
    zh="表达式的某一部分是无穷大，或除数为零。",
)
ZERO_DENOMINATOR = Message(
    "prover.zero-denominator",
    en="A denominator is zero.",
    zh="有一个分母为零。",
)
LOG_OF_ZERO = Message(
    "prover.log-of-zero",
    en="The expression takes the logarithm of zero.",
    zh="表达式对零取了对数。",
)
MISPLACED_INFINITY = Message(
    "prover.misplaced-infinity",
    en="Infinity is allowed only as an entire side, a limit point or an endpoint.",
    zh="无穷大只能单独作为式子的一边，或用作极限的趋向、区间的端点。",
)
ROUNDED_FLOAT = Message(
    "prover.rounded-float",
    en="The float {value} may have been rounded. Write it as a Rational.",
    zh="浮点数 {value} 可能经过了舍入。请把它写成有理数（Rational）。",
)

# Functions

NO_RULE = Message(
    "prover.no-rule",
    en="The checker has no rules for {function}.",
    zh="检验程序没有关于 {function} 的规则。",
)
FUNCTION_ARITY = Message(
    "prover.function-arity",
    en="The checker has no rule for a matrix inverse, or for an unspecified function of several "
    "arguments.",
    zh="检验程序没有处理逆矩阵的规则，也不能处理有多个自变量而未给出表达式的函数。",
)
DELTA_RANGE = Message(
    "prover.delta-range",
    en="State the range of a delta's index with `where`.",
    zh="请在条件（`where`）中写明克罗内克 δ 的下标范围。",
)
LOG_BASE = Message(
    "prover.log-base",
    en="Write a logarithm to another base as log(x)/log(base).",
    zh="其他底数的对数请写成 log(x)/log(b) 的形式，其中 b 是底数。",
)
NOT_COMPARISON = Message(
    "prover.not-comparison",
    en="{expression} must be a comparison, such as x > 0.",
    zh="{expression} 必须是比较式，如 x > 0。",
)

# Subscripts, sums and bound variables

NOT_INTEGER = Message(
    "prover.not-integer",
    en="{expression} is a subscript or a limit, so it must be declared an integer.",
    zh="{expression} 用作下标或求和的上下限，因此必须声明为整数。",
)
CONTINUOUS_SUBSCRIPT = Message(
    "prover.continuous-subscript",
    en="The variable of a limit or integral cannot occur in the size or subscript {expression}.",
    zh="{expression} 表示个数或下标，其中不能含有取极限或积分的变量。",
)
REVERSED_LIMITS = Message(
    "prover.reversed-limits",
    en="A sum or product runs backwards, from {first} to {last}.",
    zh="求和或连乘从 {first} 到 {last}，上限小于下限。",
)
MISSING_LIMITS = Message(
    "prover.missing-limits",
    en="{expression} needs both a lower and an upper limit.",
    zh="{expression} 必须同时有下限和上限。",
)
BOUND_ENTRY = Message(
    "prover.bound-entry",
    en="Only a plain symbol can be a bound variable or be substituted for, not {expression}.",
    zh="求和、积分、取极限或代换的变量只能是单个符号，不能是 {expression}。",
)
VIOLATED_ASSUMPTION = Message(
    "prover.violated-assumption",
    en="{expression} is declared with an assumption that fails on part of its range, and SymPy "
    "may have used it already. Use a symbol with fewer assumptions.",
    zh="声明 {expression} 时所作的假设在它的部分取值范围内不成立，"
    "而 SymPy 可能已经用到了这个假设。请改用假设较少的符号。",
)
MULTIPLE_SUBSTITUTION = Message(
    "prover.multiple-substitution",
    en="Substitute for one variable at a time.",
    zh="请每次只代换一个变量。",
)
UNKNOWN_SERIES = Message(
    "prover.unknown-series",
    en="This infinite series needs a theorem: name one.",
    zh="这个无穷级数需要用到定理，请注明。",
)

# Derivatives

NESTED_DERIVATIVE = Message(
    "prover.nested-derivative",
    en="Evaluate a limit, integral or series first, then differentiate it.",
    zh="请先求出极限、积分或级数，再求导。",
)
UNSUPPORTED_DERIVATIVE = Message(
    "prover.unsupported-derivative",
    en="The checker cannot differentiate by {variable} to order {order}.",
    zh="检验程序无法对 {variable} 求 {order} 阶导数。",
)
DERIVATIVE_IN_LIMIT = Message(
    "prover.derivative-in-limit",
    en="Differentiate by {expression} first, then take the limit towards it.",
    zh="请先对 {expression} 求导，再取趋于它的极限。",
)
REPEATED_DERIVATIVE = Message(
    "prover.repeated-derivative",
    en="Write out the derivative so far, then differentiate by {expression}.",
    zh="请先写出已求得的导数，再对 {expression} 求导。",
)
DISCRETE_DERIVATIVE = Message(
    "prover.discrete-derivative",
    en="No rule differentiates by {variable} inside a subscript, the limit of a sum, an indicator "
    "or a factorial.",
    zh="当 {variable} 出现在下标、求和的上下限、指示函数或阶乘中时，无法对它求导。",
)
BRANCH_NOT_SMOOTH = Message(
    "prover.branch-not-smooth",
    en="A branch is not smooth when it is extended past its breakpoint.",
    zh="某一段延伸到分段点之外后不再光滑。",
)

# Limits and integrals

INDETERMINATE_LIMIT = Message(
    "prover.indeterminate-limit",
    en="The limit has an indeterminate form, or depends on a sign that is not known. Rewrite the "
    "expression so that each part has a limit of its own.",
    zh="这个极限是未定式，或取决于某个未知的正负号。请改写表达式，使每一部分各有极限。",
)
ONE_SIDED_LIMITS = Message(
    "prover.one-sided-limits",
    en="The limits from the two sides were not shown to agree.",
    zh="未能证明左极限与右极限相等。",
)
INTEGRAL_LIMITS = Message(
    "prover.integral-limits",
    en="The upper limit of an integral must be known to lie above the lower.",
    zh="必须能确定积分的上限大于下限。",
)
PIECEWISE_INTEGRAND = Message(
    "prover.piecewise-integrand",
    en="Split the integral where its integrand jumps or has a corner.",
    zh="请在被积函数的跳跃点或角点处把积分拆开。",
)
NO_ANTIDERIVATIVE = Message(
    "prover.no-antiderivative",
    en="No antiderivative was found. Try a substitution as a step of its own.",
    zh="没有找到原函数。请试着把换元单独写成一步。",
)
ANTIDERIVATIVE_NOT_SMOOTH = Message(
    "prover.antiderivative-not-smooth",
    en="The antiderivative that was found is not smooth on the interval.",
    zh="找到的原函数在积分区间上不光滑。",
)
ANTIDERIVATIVE_UNCONFIRMED = Message(
    "prover.antiderivative-unconfirmed",
    en="The antiderivative that was found could not be confirmed.",
    zh="未能验证找到的原函数。",
)
DIVERGENT_INTEGRAL = Message(
    "prover.divergent-integral",
    en="The integral, or one of its terms, does not converge.",
    zh="这个积分或其中的某一项不收敛。",
)

# Invalid arguments of `check`. `role` is one of the first three messages.

LEFT_SIDE = Message("prover.left-side", en="The left side", zh="左边")
RIGHT_SIDE = Message("prover.right-side", en="The right side", zh="右边")
GIVEN_VALUE = Message(
    "prover.given-value",
    en="The value given for {entry}",
    zh="为 {entry} 给定的值",
)
NOT_SCALAR = Message(
    "prover.not-scalar",
    en="{role} must be a number or a scalar SymPy expression, but it is the {type} {value}.",
    zh="{role}必须是数或标量形式的 SymPy 表达式，实际却是 {type} 类型的 {value}。",
)
NOT_REAL = Message(
    "prover.not-real",
    en="{role} is not a real number: it is {value}.",
    zh="{role}不是实数，而是 {value}。",
)
INVALID_RELATION = Message(
    "prover.invalid-relation",
    en="The relation must be one of {relations}, not {value}.",
    zh="关系符必须是 {relations} 之一，不能是 {value}。",
)
INVALID_SECONDS = Message(
    "prover.invalid-seconds",
    en="`seconds` must be above 0, not {value}.",
    zh="`seconds` 必须大于 0，不能是 {value}。",
)
INVALID_WHERE = Message(
    "prover.invalid-where",
    en="`where` must be a dictionary from symbols to sets.",
    zh="`where` 必须是从符号到集合的字典。",
)
INVALID_WHERE_KEY = Message(
    "prover.invalid-where-key",
    en="The keys of `where` are symbols or entire arrays, not {key}.",
    zh="`where` 的键必须是符号或整个数组，不能是 {key}。",
)
INVALID_WHERE_VALUE = Message(
    "prover.invalid-where-value",
    en="`where` needs a nonempty SymPy set for {key}, such as Interval(0, 1) or FiniteSet(0, 1), "
    "not {value}.",
    zh="`where` 中 {key} 对应的值必须是非空的 SymPy 集合，如 Interval(0, 1) 或 FiniteSet(0, 1)，"
    "不能是 {value}。",
)
UNSUPPORTED_SET = Message(
    "prover.unsupported-set",
    en="`where` takes intervals, ranges, finite sets and unions, not {expression}.",
    zh="`where` 只接受区间、整数范围、有限集及其并集，不接受 {expression}。",
)
SYMBOL_FOR_ARRAY = Message(
    "prover.symbol-for-array",
    en="`where` names the symbol {array}, but that is an IndexedBase.",
    zh="`where` 把 {array} 当作符号，但它是数组（IndexedBase）。",
)
INCONSISTENT_RANK = Message(
    "prover.inconsistent-rank",
    en="{array} is used with different numbers of subscripts.",
    zh="{array} 在各处的下标个数不一致。",
)
INVALID_GIVEN = Message(
    "prover.invalid-given",
    en="`given` fixes entries of arrays at rational numbers.",
    zh="`given` 只能把数组的分量固定为有理数。",
)
INVALID_WILD = Message(
    "prover.invalid-wild",
    en="In {expression}, each Wild must be an entire subscript, and occur only once.",
    zh="在 {expression} 中，每个 Wild 都必须单独作为一个下标，且只能出现一次。",
)
GIVEN_OUTSIDE_DOMAIN = Message(
    "prover.given-outside-domain",
    en="{value} is not an allowed value of {array}.",
    zh="{value} 不在 {array} 的取值范围内。",
)
CIRCULAR_DOMAIN = Message(
    "prover.circular-domain",
    en="The set for {expression} has a circular dependency on {expression} itself.",
    zh="{expression} 的取值集合循环依赖于 {expression} 自身。",
)
COMPLEX_SYMBOL = Message(
    "prover.complex-symbol",
    en="{expression} is declared complex, and the checker works over the reals.",
    zh="{expression} 被声明为复数，而检验程序只处理实数。",
)
DUPLICATE_SYMBOL = Message(
    "prover.duplicate-symbol",
    en="Two symbols with different assumptions are both named {expression}.",
    zh="两个假设不同的符号都叫 {expression}。",
)
EMPTY_DOMAIN = Message(
    "prover.empty-domain",
    en="No value of {expression} meets both its assumptions and `where`.",
    zh="{expression} 没有任何取值能同时满足它自身的假设和条件（`where`）。",
)
EMPTY_INTEGER_DOMAIN = Message(
    "prover.empty-integer-domain",
    en="No integer value of {expression} meets both its assumptions and `where`.",
    zh="{expression} 没有任何整数值能同时满足它自身的假设和条件（`where`）。",
)
