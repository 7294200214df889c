"""The container's recipe and our own wheel. test_attempts.py grades in the recipe's layout."""

import io
import json
import shutil
import subprocess
import sys
import zipfile

import pytest
from installs import recipe
from machines import wheel

from bughunt.course.course import BUNDLED
from bughunt.sandbox.settings import IN_CONTAINER, NoConfinement

in_a_clone = pytest.mark.skipif(not (BUNDLED / ".dockerignore").exists(), reason="needs a clone")


def contents(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    return {name: archive.read(name) for name in archive.namelist()}


@in_a_clone
def test_what_docker_is_sent_builds_the_wheel_that_we_make_ourselves(tmp_path):
    from hatchling.builders.wheel import WheelBuilder

    skipped = shutil.ignore_patterns("__pycache__", ".*")
    for line in (BUNDLED / ".dockerignore").read_text().splitlines():
        if line.startswith("!") and (BUNDLED / line[1:]).is_dir():
            shutil.copytree(BUNDLED / line[1:], tmp_path / line[1:], ignore=skipped)
        elif line.startswith("!"):
            shutil.copy(BUNDLED / line[1:], tmp_path)
    (built,) = WheelBuilder(str(tmp_path)).build(versions=["standard"])
    name, ours = wheel.__wrapped__()
    assert built.endswith(f"/{name}")
    with open(built, "rb") as file:
        assert contents(file.read()).keys() == contents(ours).keys()


def test_pip_installs_our_wheel_and_that_install_makes_the_same_wheel(tmp_path):
    name, content = wheel()
    (tmp_path / name).write_bytes(content)
    options = ["--no-deps", "--no-index", "--no-compile", "--target", "site", name]
    subprocess.run([sys.executable, "-m", "pip", "install", *options], cwd=tmp_path, check=True)
    command = [sys.executable, "site/bin/bughunt", "container", "--out", "my image"]
    subprocess.run(command, cwd=tmp_path, env={"PYTHONPATH": "site"}, check=True)
    assert list(tmp_path.glob("site/bughunt/__pycache__/*"))  # so it is this copy that ran
    assert contents((tmp_path / "my image" / name).read_bytes()) == contents(content)
    assert (tmp_path / "my image/Dockerfile").read_text() == (BUNDLED / "Dockerfile").read_text()


def test_the_command_hands_docker_the_recipe_and_the_wheel(bughunt, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    status, _, errors = bughunt("container")
    assert status == 2 and "no `docker` command" in errors

    stand_in = tmp_path / "docker"
    stand_in.write_text('#!/bin/sh\necho "$1 $2 $3"; cd "$4"; echo *\n')
    stand_in.chmod(0o755)
    status, output, _ = bughunt("container")
    assert status == 0
    assert output.startswith(f"build -t bughunt\nDockerfile {wheel()[0]}\n")
    assert f"{IN_CONTAINER} grade" in output

    stand_in.write_text("#!/bin/sh\nexit 1\n")
    status, output, errors = bughunt("container")
    assert (status, output) == (2, "") and "is Docker running?" in errors


def test_a_folder_with_other_files_is_not_made_into_an_image(bughunt, tmp_path):
    (tmp_path / "Dockerfile").write_text("mine")
    status, _, errors = bughunt("container", "--out", tmp_path)
    assert status == 2 and "not empty" in errors
    assert (tmp_path / "Dockerfile").read_text() == "mine"


@in_a_clone
def test_the_refusal_the_manual_and_the_recipe_agree():
    assert json.loads(recipe("ENTRYPOINT")) == ["bughunt"]
    for text in (str(NoConfinement("x")), (BUNDLED / "docs/confinement.md").read_text()):
        assert "bughunt container" in text and f"{IN_CONTAINER} grade" in text
