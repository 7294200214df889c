"""The referee's report

A draft paper says: "On two moons the hinge beats the perceptron, 0.878 to 0.789. Its weights are
four times as long, so it has a wider margin, which is why it generalises better." You are the
referee. In four or five sentences, say what is wrong with the evidence and with the explanation,
and name one experiment that the authors should add.
"""

from bughunt.suite import Question

question = Question(
    model_answer="""
    The figures come from the last step of a single run, and the perceptron's accuracy swings from
    step to step: one step earlier the two tie, and over 20 seeds the gap is about five points.
    Longer weights do not mean a wider margin, since scaling the weights moves no boundary, and
    the ratio of the lengths changes with the rate. The likelier cause is that the perceptron's
    weights shrink to a few steps' length, so that each step swings its boundary. The authors
    should compare weights averaged over the later steps, across many seeds, where the gap all but
    disappears.
    """
)
