"""`grade --cluster`, against a real Dask scheduler and two workers on loopback."""

import socket
import threading
import time

import psutil
import pytest
from distributed import LocalCluster
from notebooks import LECTURE, code_cell, save, write_class

from bughunt.authoring.synthetic import solved

SIZE = 120


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 60}
    with LocalCluster(n_workers=2, threads_per_worker=2, **options) as running:
        yield running


def results(out):
    return {path.name: path.read_bytes() for path in out.glob("results/*/*.json")}


def test_results_equal_the_local_ones_though_a_worker_is_killed(cluster, tmp_path, bughunt):
    source, local, remote = write_class(tmp_path / "class", SIZE), tmp_path / "a", tmp_path / "b"
    assert bughunt("grade", "01-lecture", source, "--out", local)[0] == 0
    done_at_kill = []

    def kill_a_worker():
        deadline = time.monotonic() + 120
        while len(results(remote)) < 15 and time.monotonic() < deadline:
            time.sleep(0.01)
        psutil.Process(cluster.workers[0].pid).kill()
        done_at_kill.append(len(results(remote)))

    killer = threading.Thread(target=kill_a_worker)
    killer.start()
    address = cluster.scheduler_address
    assert bughunt("grade", "01-lecture", source, "--out", remote, "--cluster", address)[0] == 0
    killer.join()
    assert 15 <= done_at_kill[0] < SIZE
    assert results(remote) == results(local)
    assert len(results(local)) == SIZE


def test_student_code_cannot_reach_the_scheduler(cluster, tmp_path, bughunt):
    port = cluster.scheduler_address.rpartition(":")[2]
    notebook = solved(LECTURE)
    notebook["cells"].append(
        code_cell(f"import socket\nsocket.socket().connect(('127.0.0.1', {port}))")
    )
    command = ("grade", "01-lecture", save(notebook, tmp_path / "s.ipynb"), "--json", "--cluster")
    confined = bughunt(*command, cluster.scheduler_address, "--out", tmp_path / "a")
    control = bughunt(*command, cluster.scheduler_address, "--out", tmp_path / "b", "--trusted")
    assert confined[0] == control[0] == 0
    assert "PermissionError" in confined[1]
    assert "Set aside" not in control[1]


def test_a_silent_scheduler_is_named(tmp_path, bughunt, monkeypatch):
    monkeypatch.setattr("bughunt.grading.cluster.CONNECT_SECONDS", 0.5)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        source = save(solved(LECTURE), tmp_path / "s.ipynb")
        done = bughunt(
            "grade", "01-lecture", source, "--out", tmp_path / "out", "--cluster", address
        )
    assert (done[0], done[2]) == (2, f"bughunt: no Dask scheduler answers at {address}\n")
    assert not (tmp_path / "out").exists()
