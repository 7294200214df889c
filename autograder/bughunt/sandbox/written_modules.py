"""`%%writefile`, whose file an answer may import, even where nothing can be written."""

import sys
from importlib.abc import MetaPathFinder, SourceLoader
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_loader
from os.path import normpath


class _Unwritten(MetaPathFinder, SourceLoader):
    """Imports the files that had to stay in memory."""

    def __init__(self) -> None:
        self.files: dict[str, str] = {}

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        return spec_from_loader(name, self) if self.get_filename(name) in self.files else None

    def get_filename(self, name: str) -> str:
        return f"{name}.py"

    def get_data(self, path: str) -> bytes:
        return self.files[path].encode()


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
