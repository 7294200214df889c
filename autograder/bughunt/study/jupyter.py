"""Opening a workspace in JupyterLab, with this Python as its kernel."""

import json
import os
import sys
from pathlib import Path
from urllib.parse import quote

from bughunt.files import write_atomically
from bughunt.study.workspace import Workspace

_SERVER_EXTENSIONS = ("formgrader", "validate_assignment", "assignment_list", "course_list")


def open_lab(workspace: Workspace, notebook: Path) -> None:
    """Serve until the learner stops the server."""
    home = workspace.internal / "jupyter"
    _configure(home)
    # What comes first in these lists wins over the user's own Jupyter files, which stay in force.
    scripts = Path(sys.executable).parent
    for name, first in (("JUPYTER_PATH", home), ("JUPYTER_CONFIG_PATH", home), ("PATH", scripts)):
        os.environ[name] = os.pathsep.join(filter(None, [str(first), os.environ.get(name)]))
    os.environ["JUPYTERLAB_WORKSPACES_DIR"] = str(home / "layouts")
    os.chdir(workspace.root)

    import zmq
    from jupyterlab.labapp import LabApp

    page = quote(notebook.relative_to(workspace.root).as_posix())
    encryption = "auto" if zmq.has("curve") else "disabled"
    LabApp.launch_instance(  # type: ignore[no-untyped-call]
        [
            f"--ServerApp.root_dir={workspace.root}",
            f"--LabApp.default_url=/lab/tree/{page}",
            "--ServerApp.allow_root=True",
            "--ServerApp.answer_yes=True",
            "--ServerApp.log_level=ERROR",
            "--LabApp.log_level=ERROR",
            # Without this, each new kernel prints an alarming warning in the terminal.
            f"--MappingKernelManager.transport_encryption={encryption}",
        ]
    )


def _configure(home: Path) -> None:
    """Our kernel, and none of the instructor's menus or Jupyter's pop-ups."""
    from ipykernel.kernelspec import get_kernel_dict

    kernel = get_kernel_dict() | {"display_name": "Python 3 (bughunt)"}
    hidden = ["@jupyter/nbgrader", "@jupyterlab/apputils-extension:announcements"]
    unused = {f"nbgrader.server_extensions.{name}": False for name in _SERVER_EXTENSIONS}
    files = {
        "kernels/python3/kernel.json": kernel,
        "labconfig/page_config.json": {"disabledExtensions": dict.fromkeys(hidden, True)},
        "jupyter_server_config.json": {"ServerApp": {"jpserver_extensions": unused}},
    }
    for name, content in files.items():
        write_atomically(home / name, json.dumps(content, indent=1))
