import os
import signal
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from records.classroom import ODD_IDS

from bughunt.errors import UserError
from bughunt.records.folder import Folder

posix = pytest.mark.skipif(os.name != "posix", reason="needs fork and file modes")


def test_a_result_comes_back_as_it_was_saved(room):
    result = room.result("s1", 0.5, at="2027-02-01 10:00+01:00", name="Zoë")
    assert room.folder.assignments() == []
    room.folder.save(result)
    assert room.folder.load("hw", "s1") == result
    assert room.folder.load("hw", "s2") is None
    assert list(room.folder.results("hw")) == [result]
    assert room.folder.assignments() == ["hw"]


@pytest.mark.parametrize("content", [b"", b'{"format": 1, "assi', b"[]", b"\xff", b'{"format": 1}'])
def test_a_damaged_file_is_graded_again_and_is_neither_missing_nor_zero(room, content):
    room.grade("s1")
    room.folder.result_path("hw", "s1").write_bytes(content)
    assert room.folder.load("hw", "s1") is None
    one = room.sync()["s1"]
    assert (one.state, one.score) == ("not_graded", None)
    assert "damaged" in one.flags[0]


def test_a_newer_format_is_refused(room):
    room.folder.save(room.result("s1"))
    room.folder.result_path("hw", "s1").write_text('{"status": "novel", "format": 2}')
    with pytest.raises(UserError, match="newer bughunt"):
        room.folder.load("hw", "s1")


def test_a_stray_copy_of_a_result_is_not_a_submission(room):
    room.folder.save(room.result("s1", 0.0))
    path = room.folder.result_path("hw", "s1")
    path.with_name("s1_old.json").write_bytes(path.read_bytes())
    assert room.grade("s1", 1.0).score == 10


def assert_apart_on_any_disk(folder, students):
    for locate in (folder.result_path, folder.feedback_path):
        paths = [locate("hw", student).relative_to(folder.root) for student in students]
        as_a_mac_sees_them = {unicodedata.normalize("NFD", str(path)).lower() for path in paths}
        assert len(as_a_mac_sees_them) == len(students)
        assert len({len(path.parts) for path in paths}) == 1
        for part in (part for path in paths for part in path.parts):
            assert part == part.strip(" .") and len(part.encode()) < 240
            assert not set(part) & set('\\:*?"<>|\n\0')


def test_odd_ids_stay_text_and_apart(room):
    for student in ODD_IDS:
        room.folder.save(room.result(student))
    found = room.sync()
    assert {student: one.score for student, one in found.items()} == dict.fromkeys(ODD_IDS, 10)
    assert_apart_on_any_disk(room.folder, ODD_IDS)
    assert any("'Ada'" in flag for flag in found["ada "].flags)
    assert all(room.folder.key(student) == student for student in ("007", "a+b", "=1+1"))
    later = Folder(room.folder.root)
    assert all(later.key(student) == room.folder.key(student) for student in reversed(ODD_IDS))


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.sets(st.text("aAßẞsSıIİié\u0301e. /~", max_size=3) | st.text(), min_size=1, max_size=12))
def test_no_two_ids_share_a_path(tmp_path_factory, students):
    folder = Folder(tmp_path_factory.mktemp("ids"))
    students |= {folder.key(student) for student in students}  # even one that mimics a key
    assert_apart_on_any_disk(folder, students)


def test_the_first_of_two_lookalikes_keeps_its_id_after_a_torn_write(room):
    assert room.folder.key("Ada") == "Ada"
    with (room.folder.internal / "students.jsonl").open("a") as file:
        file.write('\n{"format":1,"stud')
    later = Folder(room.folder.root)
    assert later.key("ada").startswith("ada~")
    assert (later.key("Ada"), later.key("bo")) == ("Ada", "bo")


@posix
def test_the_lock_keeps_a_second_command_out_of_a_private_folder(room):
    with room.folder.lock(), room.folder.lock():
        assert room.folder.root.stat().st_mode & 0o777 == 0o700
        with pytest.raises(UserError, match="is running"), Folder(room.folder.root).lock():
            pass
    with Folder(room.folder.root).lock():
        pass


HOLDER = """
import os, sys
from pathlib import Path
from bughunt.records.folder import Folder
with Folder(Path(sys.argv[1])).lock():
    if os.fork() == 0:
        print(os.getpid(), flush=True)
    sys.stdin.read()
    os._exit(0)
"""


@posix
def test_a_kill_frees_the_lock_though_a_forked_worker_lives_on(room):
    command = [sys.executable, "-c", HOLDER, room.folder.root]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        worker = int(holder.stdout.readline())
        with pytest.raises(UserError, match="is running"), room.folder.lock():
            pass
        holder.send_signal(signal.SIGKILL)
        holder.wait()
        with room.folder.lock():
            os.kill(worker, 0)  # raises if the worker is gone


def test_a_file_is_no_output_folder(room):
    room.folder.root.write_text("mine")
    with pytest.raises(UserError, match="is a file"), room.folder.lock():
        pass
