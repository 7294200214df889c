"""Is it calibrated?

A colleague says: "The hinge loss is calibrated, it's a theorem. So the sigmoid of our score is the
chance of rain." In three or four sentences, say what the theorem does promise and why the
conclusion does not follow. Then say how you would get probabilities, and how you would check them.
"""

from bughunt.suite import Question

question = Question(
    model_answer="""
    The theorem is about signs: the score with the lowest expected hinge loss is positive when rain
    is more likely than not. That ideal score is 1 whether the chance is 55% or 95%; a real model's
    scores may still put the days in order, but their sigmoid changes with the scale of its weights.
    I would fit Platt's sigmoid to the true labels of days that the model was not trained on. Then I
    would draw a reliability diagram on yet other days, and check that it follows the diagonal and
    that the forecasts are not all the same.
    """
)
