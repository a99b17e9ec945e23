"""Time a command, and watch the memory of all its processes."""

import os
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from tempfile import TemporaryFile

import psutil


def watched(command: Sequence[object], **environment: str) -> tuple[float, float, str]:
    """Seconds, peak resident megabytes, and standard output."""
    with TemporaryFile("w+") as output:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(list(map(str, command)), stdout=output, env=os.environ | environment)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.02 if time.perf_counter() - started < 20 else 0.25)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, str(command))
        output.seek(0)
        return time.perf_counter() - started, peak / 1e6, output.read()
