import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

from evifuse.cli._console import emit
from evifuse.errors import InputError
from evifuse.running.staging import staged


def test_no_output_replaces_an_input(cli, wine):
    Path("own/results").mkdir(parents=True)
    Path("own/results/tests.csv").write_bytes(content := Path("a.csv").read_bytes())
    cli("data add a.csv --target kind")
    (stored,) = Path("my_data/files").iterdir()
    for line in (
        "compare own/results/tests.csv --target kind --out own",
        f"score query.csv --table a --out {stored}",
        "score query.csv --table a --out my_data/a.yaml",
        "score query.csv --table a --out own/../query.csv",
    ):
        with pytest.raises(SystemExit, match="could overwrite the input"):
            cli(line)
    assert Path("own/results/tests.csv").read_bytes() == stored.read_bytes() == content
    with pytest.raises(SystemExit, match=r"^error: \.: Is a directory$"):
        cli("score query.csv --table a --out .")


def test_a_stream_that_takes_a_little_at_a_time_gets_it_all(monkeypatch):
    class Slow(io.BytesIO):
        def write(self, content):
            return super().write(content[:3])

    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(Slow()))
    emit("a whole line")
    assert sys.stdout.buffer.getvalue() == b"a whole line"


def test_a_closed_pipe_is_one_line():
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "evifuse", "data", "list"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, "error: output: Broken pipe\n")


def test_running_out_of_memory_is_one_line(cli, monkeypatch):
    monkeypatch.setattr("evifuse.datasets.catalogue", lambda: bytearray(2**62))
    with pytest.raises(SystemExit, match="out of memory"):
        cli("data list")


def test_a_traceback_outlives_its_run_and_a_killed_runs_folder_does_not():
    Path("out/.partial-999999999-x").mkdir(parents=True)
    with (
        pytest.raises(InputError, match=r"see out.a\.failed\.ipynb$"),
        staged(Path("out")) as folder,
    ):
        (folder / "a.failed.ipynb").touch()
        raise InputError(f"see {folder / 'a.failed.ipynb'}")
    assert [path.name for path in Path("out").iterdir()] == ["a.failed.ipynb"]
