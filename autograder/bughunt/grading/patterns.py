"""General diagnoses, for mistakes that nobody listed. Each is stated only if every call fits."""

from collections.abc import Iterator, Sequence
from itertools import chain

from bughunt.grading import forms, formulas, regions, tendencies
from bughunt.grading.misreadings import Misreadings
from bughunt.grading.sample import Finding, Sample


def find(samples: Sequence[Sample], misreadings: Misreadings) -> Finding | None:
    """The finding that says most, about any of an answer's wrong methods."""
    finders = (
        forms.throughout,
        formulas.of_the_right_value,
        formulas.of_the_starter,
        tendencies.repeats,
        regions.in_the_rows,
        misreadings.find,
        formulas.of_an_argument,
        regions.in_the_result,
        tendencies.strong,
        _clues,
    )
    findings = (finding for finder in finders for sample in samples for finding in finder(sample))
    return next(findings, None)


def _clues(sample: Sample) -> Iterator[Finding]:
    """When it goes wrong, and in which way. Neither says much alone, so both are given."""
    when = next(chain(forms.in_places(sample), regions.in_the_arguments(sample)), None)
    how = next(tendencies.weak(sample), None)
    if clues := [clue for clue in (when, how) if clue]:
        yield clues[0][0], " ".join(advice for _, advice in clues)
