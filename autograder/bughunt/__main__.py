"""Runs the command line as `python -m bughunt`."""

from bughunt.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
