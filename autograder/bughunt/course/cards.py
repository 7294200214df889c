"""What learners may be told about an assignment's exercises, under the course's hint policy."""

from bughunt.course.outline import ExerciseCard
from bughunt.learner.journal import Card


def learner_card(card: ExerciseCard, hints: int, released: bool = False) -> Card:
    """A released card has no explanation, nor the diagnosis that names the planted bug."""
    mistakes = dict(list(card.mistakes.items())[released:])
    return Card(
        card.id,
        card.title,
        card.name,
        card.starter,
        card.hints[:hints],
        {name: mistake.advice for name, mistake in mistakes.items()},
        {name: mistake.hint for name, mistake in mistakes.items() if mistake.hint and hints},
        None if released else card.explanation,
    )
