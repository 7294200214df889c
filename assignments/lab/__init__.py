"""Public helpers for the lessons: a trainer, data sets and plots. No exercise's answer is here."""
