"""For instructors: the steps from a pile of submissions to published grades."""
