"""What an order hides

A colleague says: "Our RankNet has an AUC of 0.95, so the sigmoid of an item's score is the chance
that a user will like it." In three or four sentences, explain why that does not follow. Use a
change to the scores that neither the training nor the AUC could notice. Then say which probability
RankNet does try to model, and how you would get the one that your colleague wants.
"""

from bughunt.suite import Question

question = Question(
    model_answer="""
    Add 10 to every score. The RankNet cost sees only differences and the AUC sees only the order,
    so neither changes, yet the sigmoid of nearly every score is now close to 1. So nothing in
    training or in that measure pins down the sigmoid of a single score. RankNet models the chance
    that one item is preferred to another, as the sigmoid of the difference of their scores; to get
    the chance of a like, I would calibrate the scores against real likes on held-out items.
    """
)
