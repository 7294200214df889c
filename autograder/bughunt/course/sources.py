"""The source of a function or class, with all it needs in order to run on its own.

This is how ordinary Python in an exercise file becomes a notebook cell, a solution to show, or
something to mutate.
"""

import ast
import inspect
import re
import sys
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

_Definition = ast.FunctionDef | ast.ClassDef


@dataclass(frozen=True)
class Source:
    imports: tuple[str, ...]
    helpers: tuple[str, ...]
    """The course's own functions and constants that the body uses, in an order that runs."""
    body: str
    helper_names: frozenset[str]

    def text(self, without: frozenset[str] = frozenset()) -> str:
        """The whole source, less the imports that its surroundings already have."""
        imports = "\n".join(line for line in self.imports if line not in without)
        return "\n\n\n".join(part for part in (imports, *self.helpers, self.body) if part)


class _File:
    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        self.statements = ast.parse(text).body
        self.bindings: dict[str, ast.stmt] = {}
        for node in self.statements:
            if isinstance(node, _Definition):
                self.bindings[node.name] = node
            elif isinstance(node, ast.Import | ast.ImportFrom):
                self.bindings |= {(a.asname or a.name).split(".")[0]: node for a in node.names}
            elif isinstance(node, ast.Assign | ast.AnnAssign):
                self.bindings |= dict.fromkeys(_names(node, ast.Store), node)

    def text(self, node: ast.stmt) -> str:
        decorators = _decorators(node)
        spans = [(d.lineno, d.end_lineno) for d in decorators] + [(node.lineno, node.end_lineno)]
        return "\n".join(line for first, last in spans for line in self.lines[first - 1 : last])


@lru_cache(maxsize=256)
def _parse(path: Path, _modified: int) -> _File:
    return _File(path.read_text("utf-8-sig"))


def _file(module: str) -> _File:
    path = Path(str(sys.modules[module].__file__))
    return _parse(path, path.stat().st_mtime_ns)


def _decorators(node: ast.stmt) -> list[ast.expr]:
    """Those that belong to the code, not those that register it with its exercise."""
    found = node.decorator_list if isinstance(node, _Definition) else []
    return [d for d in found if not ast.unparse(getattr(d, "func", d)).startswith("exercise.")]


def _names(node: ast.AST, context: type) -> list[str]:
    return [n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)]


@lru_cache(maxsize=4096)
def _uses(node: ast.stmt) -> tuple[str, ...]:
    """The names that a statement takes from its module."""
    parts: list[ast.AST] = [node]
    if isinstance(node, _Definition):
        children = [c for c in ast.iter_child_nodes(node) if c not in node.decorator_list]
        parts = [*_decorators(node), *children]
    if isinstance(node, ast.ClassDef):  # each method has its own locals
        return tuple(
            name
            for part in parts
            for name in (_uses(part) if isinstance(part, ast.stmt) else _names(part, ast.Load))
        )
    found = [n for part in parts for n in ast.walk(part)]
    own = {n.arg for n in found if isinstance(n, ast.arg)}
    own |= {n.id for n in found if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return tuple(n.id for n in found if isinstance(n, ast.Name) and n.id not in own)


class _Closure:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.imports: set[str] = set()
        self.helpers: dict[str, None] = {}
        self.names: set[str] = set()
        self.seen: set[tuple[str, str]] = set()

    def follow(self, module: str, name: str) -> None:
        node = _file(module).bindings.get(name)
        if node is None or (module, name) in self.seen or name == "exercise":
            return
        self.seen.add((module, name))
        if not isinstance(node, ast.Import | ast.ImportFrom):
            for used in _uses(node):
                self.follow(module, used)
            self.helpers[_file(module).text(node)] = None
            self.names.add(name)
            return
        alias = next(a for a in node.names if (a.asname or a.name).split(".")[0] == name)
        renamed = f" as {alias.asname}" if alias.asname else ""
        origin = alias.name if isinstance(node, ast.Import) else str(node.module)
        location = getattr(sys.modules.get(origin), "__file__", None)
        ours = location is not None and Path(location).is_relative_to(self.root)
        if isinstance(node, ast.ImportFrom) and not node.level and not ours:
            self.imports.add(f"from {origin} import {alias.name}{renamed}")
        elif isinstance(node, ast.Import) and not ours:
            self.imports.add(f"import {origin}{renamed}")
        elif isinstance(node, ast.Import) or node.level or alias.name not in _file(origin).bindings:
            where = f"{sys.modules[module].__file__}, line {node.lineno}"
            raise LookupError(f"{where}: import the course's own code as `from module import name`")
        else:
            self.follow(origin, alias.name)
            if alias.asname:
                self.helpers[f"{alias.asname} = {alias.name}"] = None


def _locate(code: Any) -> tuple[_File, _Definition]:
    file = _file(code.__module__)
    found = [n for n in file.statements if isinstance(n, _Definition) and n.name == code.__name__]
    if len(found) != 1:
        where = f"{sys.modules[code.__module__].__file__}, line {found[-1].lineno if found else 1}"
        raise LookupError(f"{where}: {code.__name__} must be defined once, at the top level")
    return file, found[0]


def source_of(code: Any, root: Path, name: str | None = None) -> Source:
    """`code` under a new name. `root` holds the course's own modules, which are copied in.

    A class is flattened, so a wrong fix may inherit from another answer and replace one method.
    """
    name = name or code.__name__
    closure = _Closure(root)

    def take(owner: Any, file: _File, node: ast.stmt) -> str:
        for used in _uses(node):
            if used != owner.__name__:
                closure.follow(owner.__module__, used)
        return re.sub(rf"(?<![\w.]){owner.__name__}\b", name, file.text(node))

    if inspect.isclass(code) and code.__bases__ != (object,):
        members: dict[str, tuple[Any, _File, ast.stmt]] = {}
        for owner in reversed(code.__mro__[:-1]):
            file, node = _locate(owner)
            for member in node.body:
                if not isinstance(member, ast.Expr | ast.Pass):
                    key = getattr(member, "name", None) or _names(member, ast.Store)[0]
                    members[key] = (owner, file, member)
        body = f"class {name}:\n" + "\n\n".join(take(*member) for member in members.values())
    else:
        body = take(code, *_locate(code))
    imports = sorted(closure.imports, key=lambda line: (line.startswith("from"), line))
    return Source(tuple(imports), tuple(closure.helpers), body, frozenset(closure.names))
