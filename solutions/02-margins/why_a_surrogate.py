"""Why a surrogate?

A colleague says: "We are judged on errors, so we should train on errors. If the 0-1 loss has no
slope, replace its step with a very steep sigmoid." In three or four sentences, say what goes wrong
with each half of that plan, and what a surrogate such as the hinge gives up in exchange for
working.
"""

from bughunt.suite import Question

question = Question(
    model_answer="""
    A small change to the weights almost never changes the number of errors, so the gradient of the
    0-1 loss is zero wherever it exists and the trainer never moves. A steep sigmoid has a usable
    slope only in a thin strip around the boundary, so confident mistakes still exert almost no
    pull, and because it is not convex the result depends on the start. The hinge slopes under
    every mistake and is convex, but it measures how wrong the rows are and not how many. So one
    distant outlier can outweigh several near misses, and a lower hinge cost only lowers a ceiling
    on the training error, not necessarily the error itself.
    """
)
