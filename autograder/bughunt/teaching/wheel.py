"""A wheel of the running bughunt, made from its installed files with no build tool."""

import io
import zipfile
from base64 import urlsafe_b64encode
from collections.abc import Mapping
from hashlib import sha256
from importlib import metadata
from pathlib import Path

from bughunt.course.course import BUNDLED, PACKAGE

_BUNDLE = ("course.yml", "Dockerfile", "assignments", "solutions")
_ABOUT = "Wheel-Version: 1.0\nGenerator: bughunt\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same files give the same bytes. Scripts are executable, even if zipped on Windows."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the mode is ignored
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _files(top: Path, name: str) -> dict[str, bytes]:
    found = {path.relative_to(top).parts: path for path in sorted((top, *top.rglob("*")))}
    return {
        "/".join((name, *parts)): path.read_bytes()
        for parts, path in found.items()
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in parts)
    }


def _record(name: str, content: bytes) -> str:
    digest = urlsafe_b64encode(sha256(content).digest()).rstrip(b"=").decode()
    return f'"{name}",sha256={digest},{len(content)}\n'


def own_wheel() -> tuple[str, bytes]:
    """Its file name and its content."""
    installed = metadata.distribution("bughunt")
    stem = f"bughunt-{installed.version}"
    files = _files(PACKAGE, "bughunt")
    for name in _BUNDLE:  # a checkout keeps these outside the package
        files |= _files(BUNDLED / name, f"bughunt/bundled/{name}")
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        files[f"{stem}.dist-info/{name}"] = (installed.read_text(name) or "").encode()
    files[f"{stem}.dist-info/WHEEL"] = _ABOUT.encode()
    record = f"{stem}.dist-info/RECORD"
    lines = sorted(map(_record, files, files.values()))
    files[record] = "".join([*lines, f"{record},,\n"]).encode()
    return f"{stem}-py3-none-any.whl", zipped(files)
