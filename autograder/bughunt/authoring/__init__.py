"""For authors: build notebooks, prove suites and start new courses."""
