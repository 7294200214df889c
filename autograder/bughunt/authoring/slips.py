"""The slips of numerical code: for one node of a syntax tree, what might have been typed there."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

Kind = Literal[
    "comparison",
    "threshold",
    "constant",
    "sign",
    "operator",
    "axis",
    "transpose",
    "reduction",
    "function",
    "dropped",
    "added",
    "swapped",
    "variable",
]
Slips = Iterator[tuple[Kind, ast.AST]]

_COMPARISONS: dict[type, list[type]] = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}
_OPERATORS: dict[type, tuple[Kind, type]] = {
    ast.Add: ("sign", ast.Sub),
    ast.Sub: ("sign", ast.Add),
    ast.Mult: ("operator", ast.Add),
    ast.Div: ("operator", ast.Mult),
    ast.Pow: ("operator", ast.Mult),
    ast.MatMult: ("operator", ast.Mult),
    ast.BitAnd: ("operator", ast.BitOr),
    ast.BitOr: ("operator", ast.BitAnd),
    ast.And: ("operator", ast.Or),
    ast.Or: ("operator", ast.And),
}
_REDUCTIONS = {
    "sum": ["mean", "max"],
    "mean": ["sum", "max"],
    "max": ["min", "mean"],
    "min": ["max", "mean"],
    "any": ["all"],
    "all": ["any"],
    "argmax": ["argmin"],
    "argmin": ["argmax"],
    "std": ["var"],
    "var": ["std"],
    "median": ["mean"],
    "cumsum": ["cumprod"],
    "norm": ["np.sum"],
    "logsumexp": ["np.max"],
}
_FUNCTIONS = {
    "maximum": ["minimum"],
    "minimum": ["maximum"],
    "log": ["log2", "log1p"],
    "log2": ["log"],
    "log1p": ["log"],
    "exp": ["exp2", "expm1"],
    "expm1": ["exp"],
    "sqrt": ["square"],
    "logaddexp": ["maximum", "logaddexp2"],
    "expit": ["np.tanh"],
    "log_expit": ["expit"],
    "tanh": ["expit"],
    "sign": ["tanh"],
    "zeros": ["ones"],
    "zeros_like": ["ones_like"],
    "ones": ["zeros"],
    "argsort": ["sort"],
    "floor": ["ceil"],
    "ceil": ["floor"],
}
_DROPPABLE = {"abs", "sign", "expit", "exp", "log", "sqrt", "tanh", "clip", "copy", "sort"}
_SYMMETRIC = {"maximum", "minimum", "logaddexp", "max", "min", "allclose", "isclose", "hypot"}
_ONLY_THE_SHAPE = {"len", "zeros_like", "ones_like", "empty_like", "shape", "size", "range"}
_ZERO = (["0"], ["0.0"])
HAIR = 0.001


@dataclass(frozen=True)
class Place:
    """A node's surroundings."""

    parent: ast.AST
    parameters: tuple[str, ...]
    """Those of the function that the node is in."""
    labels: frozenset[str]
    """Parameters that hold labels or indices, of which nobody would take a sign or a sigmoid."""


def slips(node: ast.AST, place: Place) -> Slips:
    match node:
        case ast.Constant() if _against_zero(place.parent) in place.labels:
            return  # `y > 0` picks a class, and no label lies near that threshold
        case ast.Compare():
            yield from _comparison(node)
        case ast.Constant(value=bool()):
            yield "constant", ast.Constant(not node.value)
        case ast.Constant(value=int() | float() as value):
            yield from _number(value, place.parent)
        case ast.BinOp() | ast.BoolOp() | ast.AugAssign():
            yield from _arithmetic(node)
        case ast.UnaryOp(op=ast.USub()):
            yield "sign", node.operand
        case ast.UnaryOp():
            yield "dropped", node.operand
        case ast.Attribute(attr="T"):
            yield "transpose", node.value
        case ast.Tuple(elts=[first, second], ctx=ast.Load()):
            yield (
                "axis" if isinstance(place.parent, ast.Subscript) else "swapped",
                (_with(node, elts=[second, first])),
            )
        case ast.IfExp():
            yield "swapped", _with(node, body=node.orelse, orelse=node.body)
        case ast.Call():
            yield from _call(node)
        case ast.Name(ctx=ast.Load()):
            yield from _name(node, place)
        case ast.Return(value=ast.BinOp() | ast.Call() | ast.Name() as result):
            yield "sign", ast.Return(ast.UnaryOp(ast.USub(), result))
        case ast.Expr() | ast.Assign(targets=[ast.Subscript()]):
            yield "dropped", ast.Pass()


def _with(node: ast.AST, **fields: Any) -> Any:
    twin = copy.copy(node)
    vars(twin).update(fields)
    return twin


def _parse(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def _called(node: ast.AST) -> str:
    """`sum` for each of `sum(x)`, `np.sum(x)` and `x.sum()`."""
    return ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else ""


def _against_zero(node: ast.AST) -> str | None:
    """`x` for a comparison such as `x > 0`."""
    if isinstance(node, ast.Compare) and list(map(ast.unparse, node.comparators)) in _ZERO:
        return ast.unparse(node.left)
    return None


def _comparison(node: ast.Compare) -> Slips:
    for index, operator in enumerate(node.ops):
        for other in _COMPARISONS.get(type(operator), []):
            yield (
                "comparison",
                _with(node, ops=[*node.ops[:index], other(), *node.ops[index + 1 :]]),
            )
    sides = [node.left, *node.comparators]
    if len(sides) == 2 and not any(isinstance(side, ast.Constant) for side in sides):
        moved = ast.BinOp(sides[1], ast.Add(), ast.Constant(HAIR))
        if isinstance(node.ops[0], ast.Lt | ast.LtE | ast.Gt | ast.GtE):
            yield "threshold", _with(node, comparators=[moved])


def _number(value: float, parent: ast.AST) -> Slips:
    if isinstance(parent, ast.keyword) and parent.arg == "axis":
        return
    others: list[float]
    if 0 < value < 1e-3:  # a solver's tolerance or its limit on steps: only a gross change shows
        others = [0.1]
    elif value >= 50:
        others = [2]
    elif value == 0:
        others = [value + 1, HAIR, -HAIR]
    else:
        others = [2 * value, *(float(f"{value * by:.6g}") for by in (0.6, 1 - HAIR, 1 + HAIR))]
        others += [value - 1] if value == 1 else []
    for other in others:
        yield "threshold" if isinstance(parent, ast.Compare) else "constant", _parse(repr(other))


def _arithmetic(node: ast.BinOp | ast.BoolOp | ast.AugAssign) -> Slips:
    if change := _OPERATORS.get(type(node.op)):
        yield change[0], _with(node, op=change[1]())
    if isinstance(node, ast.AugAssign):
        yield "dropped", ast.Assign([node.target], node.value, lineno=node.lineno)
    elif isinstance(node, ast.BoolOp):
        yield from (("dropped", value) for value in node.values)
    else:
        yield "dropped", node.left
        if isinstance(node.op, ast.Sub):
            yield "dropped", ast.UnaryOp(ast.USub(), node.right)
        elif not isinstance(node.op, ast.Div | ast.Pow):
            yield "dropped", node.right
        if isinstance(node.op, ast.Sub | ast.Div):
            yield "swapped", _with(node, left=node.right, right=node.left)
        if isinstance(node.op, ast.MatMult) and getattr(node.left, "attr", "") == "T":
            rows = ast.unparse(node.left).removesuffix(".T")
            yield "reduction", ast.BinOp(node, ast.Div(), _parse(f"len({rows})"))


def _call(node: ast.Call) -> Slips:
    name = _called(node)
    owner = ast.unparse(node.func).removesuffix(name)
    method = isinstance(node.func, ast.Attribute) and owner.split(".")[0] not in ("np", "math")
    kind: Kind = "reduction" if name in _REDUCTIONS else "function"
    for other in (_REDUCTIONS | _FUNCTIONS).get(name, []):
        whole = other == "expit" or "." in other
        yield kind, _with(node, func=_parse(other if whole else (owner or "np.") + other))
    if name in _DROPPABLE and isinstance(node.func, ast.Attribute) and method:
        yield "dropped", node.func.value
    elif name in _DROPPABLE and node.args:
        yield "dropped", node.args[0]
    if name in _SYMMETRIC and len(node.args) == 2:
        yield from (("dropped", a) for a in node.args if not isinstance(a, ast.Constant))
    elif len(node.args) >= 2 and name != "zip":
        yield "swapped", _with(node, args=[*node.args[:-2], node.args[-1], node.args[-2]])
    for keyword in node.keywords:
        rest = [other for other in node.keywords if other is not keyword]
        if keyword.arg in ("axis", "keepdims"):
            yield "axis", _with(node, keywords=rest)
        if keyword.arg == "axis":
            turned = ast.Constant(int(ast.unparse(keyword.value) == "0"))
            yield "axis", _with(node, keywords=[ast.keyword("axis", turned), *rest])


def _name(node: ast.Name, place: Place) -> Slips:
    parent = place.parent
    if _called(parent) in _ONLY_THE_SHAPE or getattr(parent, "func", None) is node:
        return
    if not isinstance(parent, ast.BinOp | ast.UnaryOp | ast.Compare | ast.Call):
        return
    if node.id in place.parameters:
        # Neighbours in a signature are the ones that get mixed up.
        at = place.parameters.index(node.id)
        for other in place.parameters[max(at - 1, 0) : at + 2]:
            if other != node.id:
                yield "variable", ast.Name(other, ast.Load())
    if node.id not in place.labels:
        wrappers = ["expit"]
        if _called(parent) != "sign" and not _against_zero(parent):  # or it would change nothing
            wrappers.append("np.sign")
        if _called(parent) != "abs" and node.id in place.parameters:
            wrappers.append("np.abs")
        yield from (("added", ast.Call(_parse(wrapper), [node], [])) for wrapper in wrappers)
