"""The rules for a data set that a learner makes by hand. They run in released notebooks too."""

from collections.abc import Callable
from typing import Any

import numpy as np


def checked_data_set(answer: Callable[[], Any]) -> tuple[Any, Any]:
    X, y = (np.asarray(part, dtype=float) for part in answer())
    assert X.ndim == 2 and X.size > 0, "X must be a table: one row for each point."
    assert len(X) <= 20 and X.shape[1] <= 5, "Use at most 20 rows and 5 columns."
    assert y.shape == (len(X),), "y must be flat, with one label for each row of X."
    assert np.all(np.abs(y) == 1), "Each label must be -1 or +1."
    assert np.all(np.abs(X) <= 10), "Features must be numbers from -10 to 10."
    return X, y
