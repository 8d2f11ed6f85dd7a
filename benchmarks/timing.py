"""Times a process and watches its memory. As a script it is that process: timing.py MODULE FUNCTION ARGUMENTS."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple


class Timing(NamedTuple):
    whole: float  # seconds of the process
    work: float  # of those, after its imports and set-up
    megabytes: float  # the peak of it and its workers together


def timed(command: list[Any], cache: Path | None = None, **environment: str) -> Timing:
    """With an empty result cache, unless one is given."""
    import psutil
    from huggingface_hub.constants import HF_HOME  # it follows XDG_CACHE_HOME, and the models should stay

    peak, ended = 0, threading.Event()

    def watch(process: psutil.Process) -> None:
        nonlocal peak
        family = [process]
        for turn in count():
            if ended.wait(0.1):
                return
            try:
                if turn % 10 == 0:  # looking for children takes long enough to disturb the timing
                    family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family if each.is_running()))
            except psutil.Error:
                continue

    with tempfile.TemporaryDirectory() as scratch:
        own = {"HF_HOME": HF_HOME, "XDG_CACHE_HOME": str(cache or scratch), "HF_UPDATE_DOWNLOAD_COUNTS": "0"}
        start = time.perf_counter()
        child = subprocess.Popen(
            [sys.executable, *map(str, command)],
            cwd=scratch,
            env=os.environ | own | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        threading.Thread(target=watch, args=(psutil.Process(child.pid),)).start()
        try:
            output, messages = child.communicate()
        finally:
            ended.set()
        whole = time.perf_counter() - start
    if child.returncode:
        sys.exit(f"{command} failed:\n{messages[-2000:]}")
    return Timing(whole, float(output.split()[-1]) if command[0] == __file__ else whole, peak / 2**20)


def job(module: str, function: str, *arguments: Any) -> list[str]:
    """The command for a function that sets up, and returns the work to time."""
    return [__file__, module, function, json.dumps(arguments, default=str)]


def call(name: str, arguments: list[Any], options: dict[str, Any]) -> Any:
    import tabletruth

    function = getattr(tabletruth, name)
    return lambda: function(*arguments, **options)


if __name__ == "__main__":
    work = getattr(import_module(sys.argv[1]), sys.argv[2])(*json.loads(sys.argv[3]))
    began = time.perf_counter()
    work()
    print("\n", time.perf_counter() - began)
