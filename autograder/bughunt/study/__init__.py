"""For a learner alone: the workspace, full checks and practice."""
