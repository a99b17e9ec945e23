import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from evifuse.compendium import STUDIES
from evifuse.compendium.credal_2017.tables import CleanGrid, accuracies
from evifuse.compendium.dispersed_2021.network import NetworkGrid, network_errors
from evifuse.compendium.dispersed_2021.rules import RuleGrid, rule_errors
from evifuse.errors import InputError
from evifuse.evaluation import benchmark
from evifuse.running.reproduce import reproduce
from evifuse.tasks.runner import Runner
from evifuse.workspace import write_atomically

RUN = [
    "-m",
    "evifuse",
    "reproduce",
    "credal/table_2",
    "-p",
    "datasets",
    "cmc",
    "-p",
    "repeats",
    "16",
]
GRID = CleanGrid(datasets="cmc", repeats=16)


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def entries(folder):
    return list(folder.glob(".cache/evifuse/tasks/[!.]*"))


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EVIFUSE_CACHE", str(tmp_path_factory.mktemp("cache")))
        return accuracies(GRID, Runner(1))


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_leaves_no_process_and_resumes(workspace, undisturbed, blow):
    run = subprocess.Popen([sys.executable, *RUN, "--jobs", "2"], stderr=subprocess.PIPE, text=True)
    until(lambda: entries(workspace))
    descendants = psutil.Process(run.pid).children(recursive=True)
    run.send_signal(blow)
    assert "Traceback" not in run.communicate(timeout=30)[1]
    assert run.returncode != 0
    assert len(descendants) >= 3
    until(lambda: not any(map(alive, descendants)), 15)
    kept = {path: path.stat().st_mtime_ns for path in entries(workspace)}
    assert accuracies(GRID, Runner(1)).equals(undisturbed)
    assert kept == {path: path.stat().st_mtime_ns for path in kept}


@pytest.mark.parametrize("awaited", ["ipykernel_launcher", "LokyProcess"])
def test_ctrl_c_in_a_terminal_prints_one_line_while_processes_start(awaited):
    run = subprocess.Popen(
        [sys.executable, *RUN, "--jobs", "2"], stderr=subprocess.PIPE, text=True, process_group=0
    )

    def has_started():
        with suppress(psutil.Error):
            return any(awaited in " ".join(p.cmdline()) for p in psutil.Process(run.pid).children())

    until(has_started)
    for _ in range(2):
        time.sleep(0.05)
        os.killpg(run.pid, signal.SIGINT)
    assert (
        run.communicate(timeout=30)[1].strip()
        == "interrupted; finished tasks are kept for the next run"
    )
    assert run.returncode == 130


def test_a_cache_that_cannot_be_written_fails_before_any_task(workspace, monkeypatch):
    (workspace / ".cache").write_text("mine")
    monkeypatch.setattr("evifuse.running.reproduce.execute", pytest.fail)
    monkeypatch.setattr("evifuse.tasks.runner._run", pytest.fail)
    for run in (
        lambda: reproduce(STUDIES, ["credal/table_1"]),
        lambda: accuracies(GRID, Runner(1)),
    ):
        with pytest.raises(InputError, match=r"cannot write to .*\.cache.*: Not a directory"):
            run()


def test_two_runs_share_the_cache(workspace, undisturbed):
    runs = [subprocess.Popen([sys.executable, *RUN, "--jobs", "1", "--out", out]) for out in "ab"]
    assert [run.wait() for run in runs] == [0, 0]
    first, second = ((workspace / out / "results/credal/table_2.csv").read_text() for out in "ab")
    assert first == second
    assert len(entries(workspace)) == 16
    assert accuracies(GRID, Runner(1)).equals(undisturbed)


def test_a_full_disk_names_the_file_and_keeps_the_old_one(workspace, monkeypatch):
    write_atomically(workspace / "out/table.csv", "old")
    with monkeypatch.context() as patch:
        patch.setattr(
            Path, "write_bytes", lambda path, _: os.write(os.open("/dev/full", os.O_WRONLY), b"x")
        )
        with pytest.raises(OSError, match=r"No space left.*table\.csv"):
            write_atomically(workspace / "out/table.csv", "new")
    assert [path.read_bytes() for path in (workspace / "out").iterdir()] == [b"old"]


def test_a_folder_that_cannot_be_written_fails_at_once(workspace):
    (workspace / "file").write_text("mine")
    (workspace / "locked").mkdir(mode=0o500)
    for out in ("file/out", "/sys" if os.geteuid() == 0 else "locked"):  # root ignores modes
        with pytest.raises(InputError, match=f"cannot write to .*{out}: "):
            reproduce(STUDIES, ["credal/table_1"], out=workspace / out)
    assert (workspace / "file").read_text() == "mine"


@pytest.fixture
def cluster(workspace):
    """A scheduler and two workers on loopback, each in an empty folder of its own."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address, local = f"tcp://127.0.0.1:{port}", ["--host", "127.0.0.1", "--no-dashboard"]
    worker = ["worker", address, "--nthreads", "1", "--no-nanny"]
    processes = []
    for number, command in enumerate([["scheduler", "--port", str(port)], worker, worker]):
        (folder := workspace / f"host_{number}").mkdir()
        line = [
            sys.executable,
            "-m",
            "dask",
            *command,
            *local,
            "--dashboard-address",
            "127.0.0.1:0",
        ]
        processes.append(
            subprocess.Popen(line, cwd=folder, env=os.environ | {"EVIFUSE_WORKSPACE": str(folder)})
        )
    yield address, processes[1:]
    for process in processes:
        process.kill()
        process.wait()


def test_a_cluster_gives_the_local_results_even_if_a_worker_dies(
    cluster, workspace, undisturbed, monkeypatch
):
    address, workers = cluster
    (workspace / "mine.py").write_text("def top(profiles):\n    return profiles.max(axis=1)")
    rules = RuleGrid(datasets="iris", n_tables=3, methods="mine.py:top")
    network = NetworkGrid(
        datasets="iris", n_tables=3, hidden_ratios="1,2", repeats=1, folds=2, updates=100
    )
    remote = [
        rule_errors(rules, Runner(scheduler=address), 4),
        network_errors(network, Runner(scheduler=address)),
    ]

    own = {"top": lambda profiles: profiles.max(axis=1), "sum": "sum"}
    remote.append(benchmark(["iris"], own, layouts="paper", scheduler=address).scores)
    done = len(entries(workspace))
    run = subprocess.Popen([sys.executable, *RUN, "--scheduler", address])
    until(lambda: len(entries(workspace)) > done + 2)
    workers[0].kill()
    assert len(entries(workspace)) < done + 16
    assert run.wait() == 0
    assert len(entries(workspace)) == done + 16
    assert accuracies(GRID, Runner(1)).equals(undisturbed)

    monkeypatch.setenv("EVIFUSE_CACHE", str(workspace / "local"))
    assert remote[0].equals(rule_errors(rules, Runner(1), 4))
    assert remote[1].equals(network_errors(network, Runner(1)))
    assert remote[2].equals(benchmark(["iris"], own, layouts="paper", jobs=1).scores)
    assert not list(workspace.glob("host_*/*"))
