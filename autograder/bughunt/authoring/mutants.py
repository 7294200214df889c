"""Mutants: copies of a right answer's source, each with one slip in it."""

import ast
import difflib
from collections.abc import Iterator
from dataclasses import dataclass

from bughunt.authoring.slips import Kind, Place, slips

_BORROWED = {"np": "import numpy as np", "expit": "from scipy.special import expit"}


@dataclass(frozen=True)
class Mutant:
    kind: Kind
    function: str
    """The function, method or constant that was changed."""
    original: str
    source: str

    @property
    def diff(self) -> str:
        lines = difflib.unified_diff(self.original.split("\n"), self.source.split("\n"), n=2)
        return "\n".join(line for line in list(lines)[2:] if not line.startswith("@@"))


class _Bare(ast.NodeTransformer):
    """Removes docstrings and annotations. Comments do not survive parsing."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        for part in ast.walk(node.args):
            if isinstance(part, ast.arg):
                part.annotation = None
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        return ast.Assign([node.target], node.value, lineno=node.lineno) if node.value else node


def _bound(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {(alias.asname or alias.name).split(".")[0] for alias in node.names}
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and type(n.ctx) is ast.Store}


def _text(module: ast.Module) -> str:
    """The last statement, with only what it needs: a leftover import would point at the slip."""
    kept: list[ast.stmt] = []
    needed: set[str] = set()
    for node in reversed(module.body):
        if not kept or _bound(node) & needed:
            kept.insert(0, node)
            needed |= {n.id for n in ast.walk(node) if isinstance(n, ast.Name)}
    missing = needed.difference(*map(_bound, kept))
    imports = [ast.unparse(n) for n in kept if isinstance(n, ast.Import | ast.ImportFrom)]
    rest = [ast.unparse(n) for n in kept if not isinstance(n, ast.Import | ast.ImportFrom)]
    imports += [line for name, line in _BORROWED.items() if name in missing]
    imports.sort(key=lambda line: (line.startswith("from"), line))
    text = "\n\n\n".join(filter(None, ["\n".join(imports), *rest]))
    return text.replace(":\n\n    @", ":\n    @").replace(":\n\n    def", ":\n    def")


def bare(source: str) -> str:
    """The source without comments, docstrings or annotations."""
    return _text(_Bare().visit(ast.parse(source)))


def constants(source: str) -> set[float]:
    values = [n.value for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Constant)]
    return {float(value) for value in values if isinstance(value, int | float)}


def mutants(source: str, labels: frozenset[str] = frozenset()) -> list[Mutant]:
    """Every distinct mutant of the answer that ends `source`, and of the helpers before it.

    `labels` names the parameters that hold labels or indices.
    """
    original = bare(source)
    module = ast.parse(original)
    found: dict[str, Mutant] = {}

    def visit(parent: ast.AST, function: str, parameters: tuple[str, ...]) -> None:
        if isinstance(parent, ast.FunctionDef):
            function, parameters = parent.name, tuple(a.arg for a in parent.args.args)
        elif isinstance(parent, ast.Assign) and not function:
            function = ast.unparse(parent.targets[0])
        for node in _children(parent):
            for kind, slip in slips(node, Place(parent, parameters, labels)):
                _replace(parent, node, slip)
                text = _text(module)
                _replace(parent, slip, node)
                if text != original:
                    found.setdefault(text, Mutant(kind, function, original, text))
            visit(node, function, parameters)

    visit(module, "", ())
    return list(found.values())


def _children(parent: ast.AST) -> Iterator[ast.AST]:
    """Without guards: what code does with input that it refuses is no part of a contract."""
    for node in list(ast.iter_child_nodes(parent)):
        guard = isinstance(node, ast.If) and isinstance(node.body[0], ast.Raise) and not node.orelse
        if not guard and not isinstance(node, ast.Raise | ast.Assert):
            yield node


def _replace(parent: ast.AST, old: ast.AST, new: ast.AST) -> None:
    for field, value in ast.iter_fields(parent):
        if value is old:
            setattr(parent, field, new)
        elif isinstance(value, list):
            value[:] = [new if item is old else item for item in value]
