"""The reference package: surrogate losses and what is built on them.

Labels `y` are -1 or +1, `y_pred` is the raw score `X @ w`, and the margin is `y * y_pred`.
A margin of exactly 0 is an error. No function changes its arguments.
"""
