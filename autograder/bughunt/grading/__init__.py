"""Holds answers against the hidden suites: verdicts, diagnoses and scores."""
