"""A learner's namespace without the cost of a kernel."""

import ast
import itertools
import json
import linecache

from bughunt.learner import kit

_cells = itertools.count()


def run(namespace, source):
    """As Jupyter does, keep the source where `inspect` and tracebacks can find it."""
    name = f"typed-{next(_cells)}.py"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    exec(compile(source, name, "exec"), namespace)


def opened(assignment):
    """The namespace after the released notebook's set-up, in the working folder."""
    cells = json.loads(assignment.notebook.read_bytes())["cells"]
    setup = "".join(next(cell["source"] for cell in cells if cell["id"] == "setup"))
    namespace = {"__name__": "__main__"}
    run(namespace, "import numpy as np\nfrom scipy.special import expit")
    kit.start(namespace, ast.parse(setup).body[-1].value.args[-1].value)
    return namespace


class Learner:
    """Calling it runs a cell, and returns what the cell showed."""

    def __init__(self, assignment, capsys):
        self.namespace, self._capsys = opened(assignment), capsys
        self.greeting = capsys.readouterr()

    def __call__(self, source):
        run(self.namespace, source)
        return self._capsys.readouterr().out
