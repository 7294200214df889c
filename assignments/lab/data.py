"""Small data sets. Each is `(X, y)`: a first column of ones for the bias, and labels -1 or +1."""

import numpy as np

from lab.training import Array


def with_bias(points: Array) -> Array:
    return np.column_stack([np.ones(len(points)), points])


def _labelled(points: Array) -> tuple[Array, Array]:
    return with_bias(points), np.sign(points.sum(axis=1) - 1)


def lecture_points(seed: int = 102) -> tuple[Array, Array]:
    """Twenty points in the unit square, labelled by their side of the line x1 + x2 = 1."""
    return _labelled(np.random.default_rng(seed).random((20, 2)))


def gapped_points(seed: int = 0) -> tuple[Array, Array]:
    """Twenty points a class, with an empty strip around the line x1 + x2 = 1."""
    points = np.random.default_rng(seed).random((400, 2))
    offset = points.sum(axis=1) - 1
    return _labelled(np.vstack([points[offset > 0.15][:20], points[offset < -0.15][:20]]))
