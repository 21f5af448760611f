"""What the words beside a number say it is."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple


@dataclass(frozen=True)
class Known:
    """What the exercise says, to help read its printout."""

    terms: tuple[str, ...]  # the name of what each slope multiplies
    intercept: bool
    rows: int
    rate: float | None = None
    epochs: int | None = None
    terms_printed: bool = False  # all of them, so that one named "b" is not the intercept

    @property
    def size(self) -> int:
        return len(self.terms) + self.intercept


class Role(Enum):
    COUNTER = auto()
    COST = auto()
    THETA = auto()
    INTERCEPT = auto()
    SLOPES = auto()
    EITHER = auto()  # `a`, which is the slope in ax + b and the intercept in a + bx
    ENTRY = auto()  # theta0, w1, b_2
    TERM = auto()  # a feature's own name
    OTHER = auto()  # known to be none of these
    UNKNOWN = auto()
    BARE = auto()


class Name(NamedTuple):
    role: Role
    number: int = 0  # of an entry or a term


OF_THETA = {Role.THETA, Role.INTERCEPT, Role.SLOPES, Role.EITHER, Role.ENTRY, Role.TERM}


def _words(english: str, chinese: str = "(?!)") -> str:
    """Chinese has no spaces between its words."""
    return rf"(?<![a-zθ0-9])(?:{english})(?![a-zθ0-9])|{chinese}"


COUNTS = r"epochs?|iterations?|iters?|itr|steps?|rounds?|ep|it|loop|pass|update"
COSTS = r"costs?|loss(?:es)?|errors?|err|r?mse|sse|rss|j|obj(?:ective)?|mseloss|jhist(?:ory)?"
_COUNTER_BEFORE = re.compile(
    rf"(?:{_words(COUNTS + '|i|t|no|batch', '第|迭代(?:次数)?|轮次|轮数|步数|次数')})\s*(?:no|number|num)?$"
)
_COUNTER_AFTER = re.compile(rf"\s*(?:{_words('epochs?|iterations?|iters?|steps?|rounds?', '次|轮|步|代')})")
_ROLES = {
    Role.ENTRY: _words(r"(?:theta|θ|beta|β|w|b|t|a|m|weight|coef|param|slope) ?(?P<index>\d{1,3})"),
    Role.COST: _words(COSTS, "损失|代价|误差|成本|均方"),
    Role.INTERCEPT: _words(r"b|bias|intercept|c|const(?:ant)?|offset", "截距|偏置|偏差|常数"),
    Role.SLOPES: _words(r"w|m|k|slopes?|weights?|coefs?|coeffs?|coefficients?", "斜率|权重|权值|系数"),
    Role.THETA: _words(r"thetas?|θ|betas?|params?|parameters?|g", "参数"),
    Role.EITHER: r"(?:^|(?<=,))\s*a(?=\s*(?:$|,))|(?<= )a$",
}
_ANY_ROLE = re.compile("|".join(f"(?P<{role.name}>{pattern})" for role, pattern in _ROLES.items()))
_OTHER = re.compile(
    _words(
        r"grad(?:ient)?s?(?! descent)|d(?:w|b|m|j|l|c|theta|θ)\d*|djd\w+|delta|δ|diff(?:erence)?"
        r"|change|norm|nnzs"
        r"|val(?:id(?:ation)?)?|test(?:ing)?|eval|held|mae|mape|absolute|std|r2|r squared|score|acc(?:uracy)?"
        r"|lr|alpha|α|eta|rate|lambda|λ|momentum|tol(?:erance)?|time|elapsed|shape|size|length|rows|samples|seed",
        "梯度(?!下降)|学习率|步长|验证|测试|耗时|用时|时间|准确|样本",
    )
)
REFERENCE = re.compile(
    _words(
        r"expect\w*|should|true|actual|exact|closed form|normal eq\w*|analytic\w*|sklearn|scikit"
        r"|lstsq|polyfit|ols|linearregression|least squares|predict\w*|with theta",
        "期望|预期|真实|正规方程|解析|预测",
    )
)
"""From such a word on, a line's numbers are not the descent's own."""
OPENING = re.compile(_words(r"start\w*|init\w*|before|begin\w*", "初始|开始|训练前"))
CLOSING = re.compile(
    _words(r"final\w*|found|learn(?:ed|t)|trained|fitted|after|optim\w*|best|done", "最终|最优|最后|训练后")
)
_GENERIC = re.compile(
    _words(
        r"out(?:put)?|results?|log|history|ans|values?|is|are|the|my|got|train\w*|info|root|at|of",
        "结果|输出",
    )
)


def is_counter(before: str, after: str) -> bool:
    """Whether a whole number between these words counts the epochs."""
    return bool(
        _COUNTER_BEFORE.search(before.strip(" ,"))
        or (_COUNTER_AFTER.match(after) and not _ends_in_name(before))
    )


def _ends_in_name(label: str) -> bool:
    found = list(_ANY_ROLE.finditer(label))
    return bool(found) and found[-1].end() == len(label.rstrip())


def names_in(label: str, known: Known) -> list[Name]:
    """At least one. A label such as "w, b found" has several."""
    plain = label.strip(" ,")
    terms = [term.lower().replace("_", " ") for term in known.terms]
    found = [
        Name(Role.ENTRY, int(match["index"])) if match["index"] else Name(Role[str(match.lastgroup)])
        for match in _ANY_ROLE.finditer(plain)
    ]
    if plain in terms and (known.terms_printed or not (found and found[0].role in OF_THETA)):
        return [Name(Role.TERM, terms.index(plain) + 1)]
    if _OTHER.search(plain):
        return [Name(Role.OTHER)]
    if found:
        return list(dict.fromkeys(found))
    if numbered := re.fullmatch(r"x ?(\d*)", plain):
        return [Name(Role.TERM, int(numbered[1] or 1))]
    rest = _GENERIC.sub("", CLOSING.sub("", re.sub(_words(COUNTS + "|i", "第|迭代|次|轮|步"), "", plain)))
    return [Name(Role.UNKNOWN if rest.strip(" ,") else Role.BARE)]
