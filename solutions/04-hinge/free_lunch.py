"""A free lunch

The **clearance** of a model is the distance from its boundary to the nearest point: half the width
of the street, if the boundary runs down the middle. More clearance means that the points can be
jiggled further before any of them changes side.

An intern has found a way to increase any model's clearance tenfold, with no training at all.
"""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from strategies import FEATURES, LABELS, vectors

from bughunt.suite import Broken, Exercise, as_numbers, expect_close
from surrogates.hinge import clearance as reference

exercise = Exercise(
    reference=reference,
    topic="margins",
    contract="""
    `clearance(X, y, w)` returns one number: the smallest of the rows' signed distances to the
    boundary, where the score is 0. Distance is what a ruler would measure on a plot of the
    features, and it counts as negative for a row on the wrong side. `X` has its bias column and 1
    to 3 features, and at least one feature has a weight that is not 0.
    """,
    evidence="""
    A circle is drawn around the nearest point, with the reported clearance as its radius. It
    should just touch the boundary.

    ```python
    X, y = data.gapped_points()
    w = np.array([-1.0, 1.0, 1.0]) / 4
    nearest = X[np.argmin(y * (X @ w)), 1:]
    for ax, factor in zip(plots.panels(2, width=3.8, height=3.8), (1, 10)):
        radius = clearance(X, y, factor * w)
        plots.boundary(ax, X, y, factor * w, f"weights times {factor}\\nclearance {radius:.3f}")
        ax.add_patch(plt.Circle(nearest, radius, fill=False, linestyle="--"))
        ax.set_aspect("equal")
    plt.show()
    ```
    """,
    hints=[
        "When every weight is multiplied by 10, what happens to the boundary? And to the scores?",
        "The function returns a margin, which is measured in units of score. Walk one unit of "
        "distance straight away from the boundary: by how much does the score change?",
        "The score is a tilted plane over the features, and distance is height over steepness. The "
        "steepness is the length of a vector. Think about which of the weights tilt the plane.",
    ],
    explanation="""
    Multiplying the weights by 10 multiplies every margin by 10 and changes no prediction. To turn a
    margin into a distance, divide by the steepness of the score: the length of the feature
    weights. The result is called the **geometric margin**, and no rescaling can change it.

    The hinge loss falls for the same trick: once a boundary separates the data, large enough
    weights take the loss to zero, however narrow the street. But the band reaches `1 / steepness`
    to each side. So to get a wide street, ask for margins of 1 *and* for short weights.
    """,
)


@exercise.starter(
    "margin-not-distance",
    "You return the smallest margin, which is in units of score. It grows with the weights even "
    "though the boundary stays where it is.",
)
def clearance(X, y, w):
    margins = y * (X @ w)
    return np.min(margins)


@st.composite
def models(draw):
    y, count = draw(vectors(LABELS)), draw(st.sampled_from([1, 2, 2, 3]))
    points = draw(vectors(FEATURES, len(y) * count)).reshape(len(y), count)
    tilt = draw(vectors(FEATURES, count).filter(np.any))
    return {"X": np.insert(points, 0, 1.0, axis=1), "y": y, "w": np.append(draw(FEATURES), tilt)}


@given(model=models())
def test_distance(answer, model):
    """It is the smallest signed distance from a row to the boundary."""
    expect_close(answer(**model), reference(**model))


@given(model=models())
def test_scale(answer, model):
    """Multiplying the weights by 10 does not change it."""
    tenfold = answer(model["X"], model["y"], 10 * model["w"])
    note = "Expected is your result for w, and actual is your result for 10 * w."
    expect_close(tenfold, as_numbers(answer(**model)), note)


@given(model=models())
def test_sign(answer, model):
    """It is positive when every row is right, and negative when one is on the wrong side."""
    found, wanted = as_numbers(answer(**model)), reference(**model)
    if abs(wanted) > 1e-6 and not found * wanted > 0:
        raise Broken(None, "above 0" if wanted > 0 else "below 0", f"{found:g}")


@exercise.plot("the weight w[1], for a point at x = 2 and a boundary at x = 1", 0.25, 4)
def rescaled(answer, weight):
    return answer(np.array([[1.0, 2.0]]), np.ones(1), np.array([-weight, weight]))


@exercise.wrong(
    "length-includes-bias",
    "Rescaling no longer fools you, but your distances are too short whenever the bias is not 0. "
    "You divide by the length of all the weights.",
    hint="Raising `w[0]` lifts every score alike. Does it make the score any steeper?",
)
def whole_norm(X, y, w):
    return np.min(y * (X @ w)) / np.linalg.norm(w)


@exercise.wrong(
    "squared-length",
    "You divide by the squared length of the feature weights, so now larger weights make the "
    "clearance shrink.",
    hint="Ten times the weights gives ten times the margins. How much should the divisor grow?",
)
def squared_norm(X, y, w):
    return np.min(y * (X @ w)) / (w[1:] @ w[1:])


@exercise.wrong(
    "sum-of-sizes",
    "You divide by the sum of the feature weights' sizes. That is right for one feature, but not "
    "for a boundary that runs diagonally.",
    hint="How long is the vector (3, 4), by a ruler?",
)
def taxicab(X, y, w):
    return np.min(y * (X @ w)) / np.sum(np.abs(w[1:]))


@exercise.wrong(
    "unsigned-distance",
    "You find the distance to the nearest row, whichever side it is on. A model that gets every "
    "row wrong would have a fine clearance.",
    hint="What makes a distance negative for a row on the wrong side?",
)
def unsigned(X, y, w):
    return np.min(np.abs(X @ w)) / np.linalg.norm(w[1:])


@exercise.wrong(
    "half-the-band",
    "You return how far the band reaches to each side. That equals the clearance only if the "
    "smallest margin happens to be exactly 1.",
    hint="Your result does not depend on the data. What if a point moves closer to the boundary?",
)
def band_reach(X, y, w):
    return 1 / np.linalg.norm(w[1:])


@exercise.wrong(
    "whole-street",
    "Your result is twice the distance. The clearance reaches from the boundary to one side only.",
    hint="Is the clearance the circle's radius, or its diameter?",
)
def doubled(X, y, w):
    return 2 * np.min(y * (X @ w)) / np.linalg.norm(w[1:])


@exercise.wrong(
    "halved-again",
    "Your result is half the distance. From the boundary to the nearest point is already half the "
    "street.",
    hint="A point is at x = 2 and the boundary at x = 1. What does a ruler say?",
)
def halved(X, y, w):
    return np.min(y * (X @ w)) / np.linalg.norm(w[1:]) / 2


@exercise.wrong(
    "every-distance",
    "You return every row's signed distance. The contract asks for one number.",
    hint="Which of those distances is the clearance?",
)
def all_rows(X, y, w):
    return y * (X @ w) / np.linalg.norm(w[1:])


@exercise.wrong(
    "ignores-labels",
    "Your result does not depend on the labels, so a row with a negative score counts as on the "
    "wrong side even when its label is -1.",
    hint="What turns a score into a margin?",
)
def lowest_score(X, y, w):
    return np.min(X @ w) / np.linalg.norm(w[1:])


@exercise.wrong(
    "times-steepness",
    "You multiply by the steepness, so ten times the weights gives a hundred times the clearance.",
    hint="On a steeper slope, do you walk more or less far to climb the same height?",
)
def multiplied(X, y, w):
    return np.min(y * (X @ w)) * np.linalg.norm(w[1:])


@exercise.wrong(
    "squared-length-with-bias",
    "You divide by the squared length of all the weights, so now larger weights make the "
    "clearance shrink.",
    hint="Ten times the weights gives ten times the margins. How much should the divisor grow?",
)
def whole_squared_norm(X, y, w):
    return np.min(y * (X @ w)) / (w @ w)


@exercise.wrong(
    "leaves-out-the-last",
    "Your divisor leaves out the last weight and includes the first. Here the bias comes first.",
    hint="Which column of `X` is all ones?",
)
def bias_last(X, y, w):
    return np.min(y * (X @ w)) / np.linalg.norm(w[:-1])


@exercise.right
def unit_weights(X, y, w):
    return (y * (X @ (w / np.linalg.norm(w[1:])))).min()


@exercise.right
def row_by_row(X, y, w):
    length = sum(weight**2 for weight in w[1:]) ** 0.5
    return min(label * (row @ w) / length for row, label in zip(X, y, strict=True))


@exercise.right
def from_a_point_on_the_boundary(X, y, w):
    length = np.sqrt(w[1:] @ w[1:])
    normal = w[1:] / length
    foot = -w[0] / length * normal
    return np.min(y * ((X[:, 1:] - foot) @ normal))
