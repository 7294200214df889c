"""Splitting a code cell into top-level statements, so that one bad line costs only itself."""

import ast
import re
import symtable
import textwrap
import warnings
from dataclasses import dataclass
from functools import lru_cache

MAX_CELL_CHARACTERS = 1_000_000
MAX_JOINED_PIECES = 40
_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
# These magics run ordinary Python, which may define an answer.
_WRAPPERS = {"time", "timeit", "capture", "prun"}
_OPTIONS = re.compile(r"^(\s*-[a-z]\s*\d*\s)+")
_PIECE = re.compile(r"^(?=[^\s#)\]}])(?!(?:else|elif|except|finally)\b)", re.MULTILINE)
_DEFINED = re.compile(r"^(?:(?:def|class)\s+(\w+)|(\w+)\s*=)", re.MULTILINE)


@dataclass(frozen=True)
class Statement:
    text: str
    line: int
    defines: frozenset[str] = frozenset()
    alters: frozenset[str] = frozenset()
    """Names whose attributes or items it sets."""
    uses: frozenset[str] = frozenset()
    packages: frozenset[str] = frozenset()
    """What it imports, if it is an import."""
    error: str | None = None
    """Why it is not Python."""
    error_line: int = 0
    magic: str | None = None
    """The magic or shell command that it is."""


def shape(source: str) -> str:
    """Equal for code that differs only in comments and layout."""
    try:
        return ast.dump(ast.parse(textwrap.dedent(source)))
    except _UNPARSABLE:
        return source


def split(source: str) -> tuple[Statement, ...]:
    if len(source) > MAX_CELL_CHARACTERS:
        problem = f"ValueError: a cell may hold {MAX_CELL_CHARACTERS:,} characters at most"
        return (Statement(source[:80], 1, error=problem, error_line=1),)
    return _split_cell(source)


@lru_cache(maxsize=256)  # most of a class's cells are the lesson's own
def _split_cell(source: str) -> tuple[Statement, ...]:
    with warnings.catch_warnings(action="ignore"):
        return tuple(_split(source, 1))


def _split(source: str, first: int) -> list[Statement]:
    try:
        return _whole(source, first)
    except _UNPARSABLE:
        pass
    # Only now is IPython worth its import: magics, shell lines and a stray indent are not Python.
    from IPython.core.inputtransformer2 import TransformerManager

    def python(text: str) -> str:
        blank = re.match(r"(?:[ \t]*\n)*", text)
        lead = blank[0] if blank else ""
        try:
            return lead + str(TransformerManager().transform_cell(text[len(lead) :]))
        except Exception:  # its tokenizer gives up on some broken code; ours reports it below
            return text

    try:
        return _whole(python(source), first)
    except _UNPARSABLE:
        pieces = [piece for piece in _PIECE.split(source) if piece]
    found: list[Statement] = []
    start = 0
    while start < len(pieces):
        # A piece may end inside a string or after a decorator: then it needs the next ones too.
        problems = []
        for end in range(start + 1, min(start + MAX_JOINED_PIECES, len(pieces)) + 1):
            text = "".join(pieces[start:end])
            try:
                found += _whole(python(text) if re.search(r"[%!?]", text) else text, first)
                break
            except _UNPARSABLE as error:
                problems.append(error)
                if not re.search("never closed|triple-quoted|EOF", str(error)) and text[0] != "@":
                    end = -1
                    break
        else:
            end = -1
        if end < 0:
            end, text = start + 1, pieces[start]
            found.append(_broken(text, first, problems[0]))
        start, first = end, first + text.count("\n")
    return found


def _broken(text: str, first: int, error: BaseException) -> Statement:
    names = frozenset(a or b for a, b in _DEFINED.findall(text))
    line = first + (getattr(error, "lineno", None) or 1) - 1
    message = getattr(error, "msg", "the code is too deeply nested")
    message = re.sub(r" \(detected at line \d+\)| on line \d+", "", message)
    kind = "" if type(error) is SyntaxError else f" ({type(error).__name__})"
    problem = f"SyntaxError{kind}: {message}"
    return Statement(text.rstrip(), first, names, error=problem, error_line=line)


def _whole(source: str, first: int) -> list[Statement]:
    lines = source.split("\n")
    groups: list[tuple[int, int, list[ast.stmt]]] = []
    for node in ast.parse(source).body:
        start = min(part.lineno for part in (node, *getattr(node, "decorator_list", [])))
        nodes = [node]
        if groups and groups[-1][1] >= start:  # a = 1; b = 2
            start, _, earlier = groups.pop()
            nodes = earlier + nodes
        groups.append((start, node.end_lineno or start, nodes))
    found = []
    for start, end, nodes in groups:
        text, line = "\n".join(lines[start - 1 : end]), first + start - 1
        try:
            found += _magic(text, nodes[0], line) or [_analyse(text, line, nodes)]
        except _UNPARSABLE as error:
            found.append(_broken(text, line, error))
    return found


def _magic(text: str, node: ast.stmt, line: int) -> list[Statement]:
    """IPython, and a notebook exported as .py, spell each magic as a call on `get_ipython()`."""
    if not (text.startswith("get_ipython().") and isinstance(node, ast.Expr)):
        return []
    arguments = getattr(node.value, "args", [])
    words = [str(word.value) for word in arguments if isinstance(word, ast.Constant)] or [""]
    if text.startswith("get_ipython().run_") and words[0] in _WRAPPERS and len(words) > 1:
        inner = _OPTIONS.sub("", words[-1]) if len(words) == 2 else words[-1]
        return _split(inner, line + len(words) - 2) or [Statement("pass", line)]
    if words[0] == "writefile":  # the file may be a module that an answer imports
        return []
    sign = "%" * (len(words) - 1) or "!"
    return [Statement(text, line, magic=sign + " ".join(words[:2]).strip())]


def _analyse(text: str, line: int, nodes: list[ast.stmt]) -> Statement:
    top = symtable.symtable(text, "<cell>", "exec")
    symbols = top.get_symbols()
    defines = {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}
    uses = {s.get_name() for s in symbols if s.is_referenced()}
    scopes = top.get_children()
    while scopes:
        scope = scopes.pop()
        uses |= {s.get_name() for s in scope.get_symbols() if s.is_global()}
        scopes += scope.get_children()
    alters, packages = set(), set()
    for node in nodes:
        if isinstance(node, ast.Import):
            packages |= {alias.name.split(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            packages.add((node.module or "").split(".")[0])
            defines |= {alias.name for alias in node.names if alias.name == "*"}
        for target in getattr(node, "targets", [getattr(node, "target", None)]):
            root = target
            while isinstance(root, ast.Attribute | ast.Subscript):
                root = root.value
            if isinstance(root, ast.Name) and (root is not target or type(node) is ast.AugAssign):
                alters.add(root.id)
    sets = (defines, alters, uses | alters, packages)
    return Statement(text, line, *map(frozenset, sets))  # type: ignore[arg-type]
