"""Learn and teach machine learning by hunting plausible bugs."""

__version__ = "0.1.0"
