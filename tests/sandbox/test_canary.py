"""Where the confinement does not hold, `grade` stops before any student code runs."""

import errno
import platform

import installs
import pytest
from machines import NO_LANDLOCK, SITE
from notebooks import LECTURE, code_cell, save

from bughunt.authoring.synthetic import solved
from bughunt.sandbox.settings import IN_CONTAINER, can_fork, strongest_method

SET_SECCOMP = 22


def refusal(machine, submissions="class"):
    notebook = solved(LECTURE)
    notebook["cells"].append(code_cell("open('/tmp/ran', 'w')"))
    folder = machine / machine.folder
    save(notebook, folder / submissions / "s1.ipynb")
    (folder / submissions / "s0.ipynb").write_text("{ damaged")
    ran = machine.bughunt("grade", "01-lecture", submissions)
    assert ran.returncode == 2, ran.stdout
    assert ran.stderr.count("\n") == 1
    assert f"{IN_CONTAINER} grade" in ran.stderr and "--trusted" in ran.stderr
    assert not (machine / "/tmp/ran").exists()
    assert not list(folder.glob("graded/results/*/*")) + list(folder.glob("graded/grades.csv"))
    return ran.stderr


def test_every_trial_notices_a_kernel_that_only_pretends_to_confine(tmp_path):
    machine = installs.checkout_as_root(tmp_path)
    machine.faked = [("landlock_restrict_self", 0), ("prctl", 0, SET_SECCOMP)]
    said = refusal(machine)
    for trial in (
        "read a private file",
        "write outside its folder",
        "change a file's mode",
        "open a socket",
        "signal the grader",
        "start a process",
        f"read {machine.course}/course.yml",
        f"read {machine.course}/class/",
        f"read {machine.course}/graded/",
    ):
        assert trial in said


def test_with_no_landlock_each_open_folder_is_named(tmp_path):
    machine = installs.container(tmp_path, closed=False)
    other = f"/opt/python/{SITE}"
    machine.write("/system/bughunt/bundled/course.yml", "format: 1")
    machine.mounts.append((str(machine / "/system"), other))
    said = refusal(machine)
    for folder in (machine.course, "/root", "/root/work/class", f"{other}/bughunt/bundled"):
        assert f"enter {folder} (close it with chmod 700)" in said
    assert "graded" not in said  # which `grade` made, and closed


@pytest.mark.parametrize("closed", ["/opt", "/tmp"])
def test_libraries_that_students_cannot_load_are_not_blamed_on_them(tmp_path, closed):
    machine = installs.container(tmp_path)
    (machine / closed).chmod(0o700)
    assert "must be open to all users" in refusal(machine)


def test_an_ordinary_user_with_no_landlock_is_stopped(tmp_path):
    machine = installs.user_install(tmp_path)
    machine.faked = NO_LANDLOCK
    assert "no Landlock, and we are not root" in refusal(machine)
    assert not (machine / machine.folder / "graded").exists()


@pytest.mark.skipif(not can_fork(), reason="needs Linux")
def test_an_oddly_numbered_kernel_with_no_landlock_gets_the_other_method(monkeypatch):
    import ctypes

    import landlock.plumbing

    def missing():
        ctypes.set_errno(errno.ENOSYS)
        landlock.plumbing.syscall_errcheck(-1, missing, ())

    monkeypatch.setattr(platform, "release", lambda: "6.1.58+")
    monkeypatch.setattr(landlock, "landlock_abi_version", missing)
    monkeypatch.setattr("os.geteuid", lambda: 0)
    assert strongest_method() == "user"
