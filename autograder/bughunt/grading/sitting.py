"""Running one notebook, so that a statement that fails or hangs costs only what depends on it."""

from collections.abc import Sequence

from bughunt.learner.plan import Plan, Step
from bughunt.sandbox.calls import Callback, Stopped
from bughunt.sandbox.meter import OutOfSpace, OutOfTime
from bughunt.sandbox.process import Process, Sandbox

PATIENCE = 3
"""After this many stopped statements, or time limits' worth of work, scratch code is skipped."""
MAX_STOPS = 12
MAX_RETRY_ROUNDS = 20


class Hopeless(Exception):
    """The notebook cannot be run in reasonable time. A person should look at it."""


class Sitting:
    """A student's process with their notebook loaded, started again whenever it has been lost."""

    def __init__(self, sandbox: Sandbox, plan: Plan) -> None:
        self.sandbox, self.plan = sandbox, plan
        self.errors: dict[Step, str] = {}
        """The exception of each step that raised one."""
        self.stopped: dict[Step, str] = {}
        """What each step did that cost its process."""
        self.noisy: set[Step] = set()
        self.lean = False
        """Only what the answers depend on is run."""
        self.called = False
        """An answer has been called in the present process."""
        self._process: Process | None = None

    def process(self) -> Process:
        while self._process is None:
            if len(self.stopped) > MAX_STOPS:
                raise Hopeless("too many of the statements that its answers need hang or crash")
            self._process = self.sandbox.start()
            if not self._load(self._process):
                self.end()
        return self._process

    def end(self) -> None:
        process, self._process, self.called = self._process, None, False
        if process:
            process.end()

    def shed_scratch(self) -> bool:
        """From now on run only what the answers need. False if that changes nothing."""
        changes = not self.lean and any(s not in self.plan.essential for s in self._runnable())
        self.lean |= changes
        return changes

    def _runnable(self) -> list[Step]:
        steps = [s for s in self.plan.steps if not (s.statement.error or s.statement.magic)]
        steps = [step for step in steps if step not in self.stopped]
        return [step for step in steps if step in self.plan.essential or not self.lean]

    def _load(self, process: Process) -> bool:
        steps = everything = self._runnable()
        for _ in range(MAX_RETRY_ROUNDS):
            if not self._run(process, steps):
                return False
            again = self._worth_retrying(everything)
            if not again or (steps is not everything and again == steps):
                break
            steps = again
        return True

    def _run(self, process: Process, steps: Sequence[Step]) -> bool:
        replies = process.run([(s.statement.text, s.cell, s.statement.line) for s in steps])
        limit = self.sandbox.settings.cpu_seconds
        for step in steps:
            try:
                error, noisy = next(replies)
            except Stopped as stop:
                suspect = isinstance(stop, OutOfSpace) and step in self.plan.essential
                if suspect and self.shed_scratch():
                    return False
                self.stopped[step] = str(stop)
                if len(self.stopped) >= PATIENCE:
                    self.shed_scratch()
                return False
            self.errors.pop(step, None)
            self.errors |= {step: error} if error else {}
            self.noisy |= {step} if noisy else set()
            if process.meter.total > PATIENCE * limit and self.shed_scratch():
                return False
            if process.meter.total > MAX_STOPS * limit:
                raise Hopeless("the code that its answers need takes too long to run")
        return True

    def _worth_retrying(self, steps: Sequence[Step]) -> list[Step]:
        """Needed steps that lacked a name, which a later cell may have supplied since."""
        again, later = [], set[str]()
        for step in reversed(steps):
            if step not in self.errors:
                later |= step.statement.defines
            elif self.errors[step].startswith("NameError") and step in self.plan.essential:
                again += [] if step.statement.defines & later else [step]
        return again[::-1]


class SittingRunner:
    """One answer in a sitting. All of its calls share one time limit."""

    def __init__(self, sitting: Sitting, name: str) -> None:
        self._sitting, self._name = sitting, name
        self.stop: Stopped | None = None
        self._used = False

    @property
    def crashed(self) -> bool:
        return self.stop is not None and not isinstance(self.stop, OutOfTime)

    def _process(self) -> Process:
        process = self._sitting.process()
        if not self._used:
            process.meter.reset()
        self._used = self._sitting.called = True
        return process

    def batch(self, packed: bytes, count: int) -> list[bytes]:
        try:
            return self._process().batch(self._name, packed, count)
        except Stopped as stop:
            raise self._lost(stop) from None

    def call(self, call: bytes, callback: Callback) -> bytes:
        try:
            return self._process().call(self._name, call, callback)
        except Stopped as stop:
            raise self._lost(stop) from None

    def refresh(self) -> None:
        if self._sitting.called:
            self._sitting.end()
        self._used = False

    def _lost(self, stop: Stopped) -> Stopped:
        self.stop = stop
        self._sitting.end()
        return stop
