"""course.yml: its schema, and errors that name the key, the line and what was expected."""

import difflib
import re
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import msgspec
import yaml
from msgspec import Meta, Struct

from bughunt.course.times import parse_deadline
from bughunt.errors import UserError

Name = Annotated[str, Meta(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$")]
HintCount = Annotated[int, Meta(ge=0, le=3)]
Percent = Annotated[float, Meta(ge=0, le=100)]
Points = Annotated[float, Meta(ge=0, le=1e6)]


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    cpu_seconds: Annotated[float, Meta(gt=0, le=3600)] = 5
    memory_mb: Annotated[int, Meta(ge=64)] = 1024


class Late(Struct, frozen=True, forbid_unknown_fields=True):
    grace_minutes: Annotated[float, Meta(ge=0, le=1e6)] = 0
    percent_per_day: Percent = 0
    max_percent: Percent = 100


class AssignmentConfig(Struct, frozen=True, forbid_unknown_fields=True):
    id: Name
    due: str | None = None
    hints: HintCount | None = None
    late: Late | None = None
    points: dict[str, Any] = {}


class Config(Struct, frozen=True, forbid_unknown_fields=True):
    format: Literal[1]
    assignments: Annotated[list[AssignmentConfig], Meta(min_length=1)]
    id: Name = "bughunt"
    title: str = "bughunt"
    timezone: str = "UTC"
    hints: HintCount = 3
    limits: Limits = Limits()
    late: Late = Late()
    attempts: Literal["last", "first"] = "last"
    roster: str | None = None


class ConfigFile:
    """A parsed course.yml that remembers the line of each key."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lines: dict[str, int] = {"": 1}
        try:
            root = yaml.compose(path.read_bytes(), Loader=yaml.SafeLoader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise UserError(f"{path}, line {line}: not valid YAML: {error.problem}") from None
        except yaml.YAMLError:
            raise UserError(f"{path}: not readable as text; save it as UTF-8") from None
        self.config = self._convert(self._plain(root, "") if root else {}, Config, "")
        self._check()

    def error(self, key: str, problem: str) -> UserError:
        line = self._lines.get(key, 1)
        return UserError(f"{self.path}, line {line}: {key or 'top level'}: {problem}")

    def _plain(self, node: yaml.Node, key: str) -> Any:
        """Scalars stay text until the schema types them, so an id such as 01 is kept."""
        if len(self._lines) > 100_000 or key.count(".") + key.count("[") > 8:
            raise self.error(key, "expected a smaller, flatter file")
        if isinstance(node, yaml.ScalarNode):
            return None if node.tag.endswith(":null") else node.value
        if isinstance(node, yaml.SequenceNode):
            for index, item in enumerate(node.value):
                self._lines[f"{key}[{index}]"] = item.start_mark.line + 1
            return [self._plain(item, f"{key}[{i}]") for i, item in enumerate(node.value)]
        mapping = {}
        for name, value in node.value:
            inner = f"{key}.{name.value}".lstrip(".")
            self._lines[inner] = name.start_mark.line + 1
            if str(name.value) in mapping:
                raise self.error(inner, "expected each key once, but this one is repeated")
            mapping[str(name.value)] = self._plain(value, inner)
        return {name: value for name, value in mapping.items() if value is not None}

    def _convert(self, value: Any, schema: Any, key: str) -> Any:
        try:
            return msgspec.convert(value, schema, strict=False)
        except msgspec.ValidationError as error:
            problem, _, where = str(error).partition(" - at `$")
            key = (key + where.rstrip("`")).lstrip(".")
        section = re.sub(r"\[\d+\]", "", key).rpartition(".")[2]
        if unknown := re.search(r"unknown field `(.*)`", problem):
            structs = {"limits": Limits, "late": Late, "assignments": AssignmentConfig}
            known = structs.get(section, Config).__struct_fields__
            close = difflib.get_close_matches(unknown[1], known, 1) or known
            key = f"{key}.{unknown[1]}".lstrip(".")
            raise self.error(key, f"unknown key; expected {' or '.join(close)}")
        choices = {"format": "1, the format that this version reads", "attempts": "last or first"}
        if section in choices:
            raise self.error(key, f"expected {choices[section]}")
        for jargon, words in _PLAIN_WORDS:
            problem = re.sub(jargon, words, problem)
        raise self.error(key, problem[0].lower() + problem[1:])

    def _check(self) -> None:
        try:
            zone = ZoneInfo(self.config.timezone)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise self.error("timezone", "expected a zone such as Europe/Paris or UTC") from None
        seen = set()
        for index, assignment in enumerate(self.config.assignments):
            key = f"assignments[{index}]"
            if assignment.id.lower() in seen:
                raise self.error(f"{key}.id", f"expected a new id, but {assignment.id} is repeated")
            seen.add(assignment.id.lower())
            for name, value in assignment.points.items():
                assignment.points[name] = self._convert(value, Points, f"{key}.points.{name}")
            try:
                if assignment.due is not None:
                    parse_deadline(assignment.due, zone)
            except ValueError as error:
                raise self.error(f"{key}.due", str(error)) from None


_PLAIN_WORDS = [
    (r"Object missing required field", "expected the key"),
    (r"`str` matching regex .*", "a name made of letters, digits, dots and dashes"),
    (r"`int( \| null)?`", "a whole number"),
    (r"`float`", "a number"),
    (r"`str( \| null)?`", "text"),
    (r"`array`", "a list"),
    (r"`object( \| null)?`", "keys with values"),
]
