"""Runs student code in confined processes, which answer calls with plain data."""
