"""The released notebook, which submissions are recognised by and compared with."""

from bughunt.course.course import Assignment
from bughunt.intake.expected import Expected
from bughunt.intake.notebook import read_cells


def expected_work(assignment: Assignment) -> Expected:
    def names(of: Assignment) -> frozenset[str]:
        return frozenset(card.name for card in of.outline.exercises)

    own = names(assignment)
    others = {other.id: names(other) for other in assignment.course.built if other != assignment}
    cells = read_cells(assignment.notebook.read_bytes(), assignment.notebook.name)[0]
    return Expected(assignment.id, cells, own, others)
