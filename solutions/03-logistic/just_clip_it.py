"""Just clip it

A colleague's logistic loss sometimes came out as `inf`. They now clip every probability to lie
between 1e-15 and 1 - 1e-15 before taking its logarithm, and say: "No more infinities, and the
accuracy is the same, so it is fixed." In three or four sentences, say which rows now get a wrong
loss, what that does to a gradient taken from this loss, and what you would do and test instead.
"""

from bughunt.suite import Question

question = Question(
    model_answer="""
    Clipping caps a row's loss at -log(1e-15), about 34.5, so every mistake with a margin below
    about -34.5 is charged the same, although a margin of -1000 should cost 1000. The clipped loss
    is flat there, so the very worst rows have a gradient of zero and are never corrected, and
    accuracy cannot show that because it sees only signs. I would compute the loss from the score
    and never form the probability, for instance with np.logaddexp or log_expit. I would test that
    the loss at a margin of -1000 is 1000 and that its slope there is -1.
    """
)
