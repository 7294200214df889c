"""`%%writefile`, whose file an answer may import, even where nothing can be written."""

import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_loader
from os.path import normpath
from types import ModuleType


class _Unwritten(MetaPathFinder, Loader):
    """Imports the files that had to stay in memory."""

    def __init__(self) -> None:
        self.files: dict[str, str] = {}

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        return spec_from_loader(name, self) if f"{name}.py" in self.files else None

    def exec_module(self, module: ModuleType) -> None:
        name = f"{module.__name__}.py"
        exec(compile(self.files[name], name, "exec"), vars(module))


_unwritten = _Unwritten()


def write_file(name: str, text: str, append: bool) -> None:
    try:
        with open(name, "a" if append else "w") as file:
            file.write(text)
    except PermissionError:
        if not _unwritten.files:
            sys.meta_path.insert(0, _unwritten)
        name = normpath(name)
        _unwritten.files[name] = _unwritten.files.get(name, "") * append + text
