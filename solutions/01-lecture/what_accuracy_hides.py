"""What accuracy hides

A colleague says: "My loss function must be right, because the model reaches 100% accuracy." In
three or four sentences, use one of this notebook's bugs to explain why that does not follow, and
name one test that would have caught it.
"""

from bughunt.suite import Question

question = Question(
    model_answer="""
    Accuracy depends only on the signs of the scores, so it cannot see a bug that still ends with
    the right signs. The hinge that took sign() first was really the perceptron: it separated the
    data, but stopped pulling while many rows were still inside the band. Comparing the direction
    with finite differences of the cost, for one row with a margin of 0.5, exposes it at once: the
    cost has a slope of -1 there, and the direction is 0.
    """
)
