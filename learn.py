"""Install bughunt beside this file, if need be, and open lesson one. Needs only Python."""

import argparse
import os
import subprocess
import sys
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent


def install(folder: Path) -> Path:
    """Returns the environment's Python."""
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    stamp = folder / ".installed"
    changed = max((HERE / name).stat().st_mtime for name in ("pyproject.toml", "constraints.txt"))
    if not stamp.exists() or stamp.stat().st_mtime < changed:
        print(f"Installing bughunt into {folder}. This takes a minute or two, once.", flush=True)
        venv.create(folder, with_pip=True, symlinks=os.name != "nt")
        pip = ["-m", "pip", "install", "--quiet", "--constraint", "constraints.txt", "--editable"]
        if subprocess.call([str(python), *pip, "."], cwd=HERE):
            sys.exit("The installation failed; pip's reason is above.")
        stamp.touch()
    return python


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", nargs="?", default="my-course", help="default: %(default)s")
    parser.add_argument("--venv", type=Path, default=HERE / ".venv", help="where to install")
    parser.add_argument("--install-only", action="store_true")
    args, for_start = parser.parse_known_args()
    if sys.version_info < (3, 11):  # noqa: UP036 - this file runs before anything is installed
        sys.exit("bughunt needs Python 3.11 or later.")
    python = install(args.venv.resolve())
    if args.install_only:
        return 0
    try:
        return subprocess.call([str(python), "-m", "bughunt", "start", args.workspace, *for_start])
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
