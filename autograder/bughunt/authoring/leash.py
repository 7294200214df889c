"""Running source that may never finish.

Steps are counted, not seconds. So no signal or second process is needed, and the outcome is the
same on every machine.
"""

import ast
from functools import partial
from typing import Any

_STEP = "_bughunt_step"
STEPS = 100_000


class Endless(RuntimeError):
    pass


class Leashed:
    """The function or class `name` of some source. A call fails after `limit` steps."""

    def __init__(self, source: str, name: str, limit: int = STEPS) -> None:
        self.limit = limit
        self.longest = self.total = self._steps = 0
        self.ran_out = False
        tree = ast.parse(source)
        step = ast.parse(f"{_STEP}()", mode="eval").body
        for node in list(ast.walk(tree)):
            if isinstance(node, ast.While | ast.For | ast.FunctionDef):
                node.body.insert(0, ast.Expr(step))
            elif isinstance(node, ast.comprehension):
                node.ifs.insert(0, step)
        namespace: dict[str, Any] = {_STEP: self._step, "__name__": "__main__"}
        exec(compile(ast.fix_missing_locations(tree), "<mutant>", "exec"), namespace)
        self._code = namespace[name]

    def _step(self) -> bool:
        self._steps += 1
        if self._steps > self.limit:
            self.ran_out = True
            raise Endless("it did not finish")
        return True

    def _run(self, code: Any, /, *args: Any, **kwargs: Any) -> Any:
        self._steps = 0
        try:
            return code(*args, **kwargs)
        finally:
            self.longest = max(self.longest, self._steps)
            self.total += self._steps

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._run(self._code, *args, **kwargs)

    def __getattr__(self, method: str) -> Any:
        return partial(self._run, getattr(self._code, method))
