"""`bughunt start`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new folder, or your workspace")
    parser.add_argument("--no-open", action="store_true", help="do not open JupyterLab")


def run(args: Namespace) -> int:
    from bughunt.study.jupyter import open_lab
    from bughunt.study.workspace import lay_out

    workspace, added = lay_out(args.folder, args.course)
    kept = len(workspace.assignments) - len(added)
    counts = [f"{len(added)} added"] * bool(added) + [f"{kept} left as you had them"] * bool(kept)
    print(f"Your notebooks are in {workspace.root} ({', '.join(counts)}).")
    upcoming = workspace.upcoming()
    notebook = workspace.notebook(upcoming[0] if upcoming else workspace.assignments[0])
    if args.no_open:
        print(f"Next: {notebook}")
        return 0
    print(f"Opening {notebook.name} in JupyterLab. To stop, save it and press Ctrl+C.", flush=True)
    open_lab(workspace, notebook)
    return 0
