"""The `answer` that a hidden test is given: it looks like the function or class, but is not."""

import inspect
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

from bughunt.sandbox import channel
from bughunt.sandbox.calls import Runner, Stopped, answer_callback, pack_call
from bughunt.sandbox.channel import ChannelError, Outcome
from bughunt.sandbox.settings import SandboxError
from bughunt.suite.laws import Broken

NOT_A_VERDICT = (Stopped, SandboxError, MemoryError)
"""Exceptions that must pass through a test rather than fail it."""


class Raised(Broken):
    """The answer raised an exception."""


@cache
def parameters(reference: Any, method: str) -> list[str]:
    """The names of the reference's positional parameters."""
    signature = inspect.signature(getattr(reference, method) if method else reference)
    return [name for name, p in signature.parameters.items() if p.kind <= p.POSITIONAL_OR_KEYWORD]


def read_outcome(reply: bytes) -> Outcome:
    try:
        outcome: Outcome = channel.decode(reply, Outcome)
    except ChannelError as error:
        return Outcome(error=f"ValueError: the result cannot be checked: {error}")
    return Outcome(error=outcome.error[:320]) if outcome.error is not None else outcome


class Line:
    """A line to one answer. Calls whose replies are already in hand go no further."""

    def __init__(
        self, runner: Runner, reference: Any, replies: Mapping[bytes, bytes] | None = None
    ) -> None:
        self.runner, self.reference = runner, reference
        self.replies = replies or {}
        self.calls: list[bytes | None] = []
        """The calls made since this was last cleared. None is one that passed a function."""
        self.went_live = False

    def send(self, call: bytes, functions: list[Any] | None = None) -> Outcome:
        self.calls.append(None if functions else call)
        reply = self.replies.get(call)
        if reply is None:
            self.went_live = True
            try:
                reply = self.runner.call(call, partial(answer_callback, functions or []))
            except Stopped:
                raise
            except Exception as error:  # inside a test, it would pass for the answer's failure
                raise SandboxError(f"{type(error).__name__}: {error}") from error
        return read_outcome(reply)


class Answer:
    def __init__(self, line: Line, method: str = "") -> None:
        self._line, self._method = line, method

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        # A student may rename parameters, so whatever can go by position does.
        for name in parameters(self._line.reference, self._method)[len(args) :] if kwargs else ():
            if name not in kwargs:
                break
            args += (kwargs.pop(name),)
        outcome = self._line.send(*pack_call(self._method, args, kwargs))
        if outcome.error is not None:
            raise Raised(f"Your code raised {outcome.error}")
        return outcome.value

    def __getattr__(self, method: str) -> Callable[..., Any]:
        if method.startswith("_"):
            raise AttributeError(method)
        return Answer(self._line, method)

    def __repr__(self) -> str:
        return "answer"
