"""Ten times better?

Two models classify every training row correctly. The first has a hinge cost of 12. The second has
the same weights multiplied by 10, and a hinge cost of 0. In three or four sentences: is the second
a better classifier? What would you measure instead, and what would you add to the cost so that
training cares about it?
"""

from bughunt.suite import Question

question = Question(
    model_answer="""
    No: multiplying the weights by 10 keeps the sign of every score, so the two models have the
    same boundary and make the same predictions everywhere. Only the margins grew, and that is all
    the hinge cost sees. I would measure the geometric margin, the smallest margin divided by the
    length of the feature weights, which is the same for both. A penalty on the squared length of
    those weights, leaving out the bias, makes rescaling expensive, so that the cheap way to reach
    margins of 1 is to put the boundary far from the points.
    """
)
