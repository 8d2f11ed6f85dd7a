"""A build that is killed, stopped or out of room leaves the earlier one whole, and the next run finishes."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from random import Random

import psutil
import pytest
from helpers import numbered, write, write_lines

import tabletruth

OPTIONS = {"variants": "original,clean", "method": "rules"}
COMMAND = [sys.executable, "-m", "tabletruth", "build", "in.jsonl", "-o", "out", "--variants", "original,clean"]
DRAFT = Path(".out.tabletruth-new")


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    write_lines(folder / "in.jsonl", numbered(2500, summary="July had 5 mm of rain. It snowed on Mars."))
    tabletruth.build(numbered(20), folder / "out", **OPTIONS)
    tabletruth.build(folder / "in.jsonl", folder / "undisturbed", workers=1, **OPTIONS)
    return folder


@pytest.fixture
def earlier(made):
    shutil.copytree(made, ".", dirs_exist_ok=True)
    return files("out")


def started(*options, before=lambda: None):
    def prepare():
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        before()

    command = [*COMMAND, "--method", "rules", *options]
    return subprocess.Popen(
        command,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=prepare,
        start_new_session=True,
    )


def wait_for(condition):
    for _ in range(30_000):
        if condition():
            return
        time.sleep(0.002)
    raise AssertionError("it never happened")


def assert_the_next_run_finishes():
    tabletruth.build("in.jsonl", "out", workers=1, **OPTIONS)
    assert files("out") == files("undisturbed") and not DRAFT.exists()


def test_kills_at_any_moment(earlier):
    random = Random(0)
    for sign in ("rejected", "original", "clean", "README.md"):
        child = started("--workers", "1")
        wait_for(lambda: (DRAFT / sign).exists() or child.poll() is not None)  # noqa: B023
        time.sleep(random.uniform(0, 0.03))
        child.kill()
        child.communicate()
        assert files("out") in (earlier, files("undisturbed"))
    assert_the_next_run_finishes()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_build_takes_its_workers_along(earlier, stop):
    child = started("--workers", "2")
    process = psutil.Process(child.pid)
    wait_for(lambda: sum("popen_loky" in " ".join(each.cmdline()) for each in process.children()) == 2)
    children = process.children()
    (os.killpg if stop == signal.SIGINT else os.kill)(child.pid, stop)  # a terminal sends Ctrl-C to them all
    message = child.communicate(timeout=60)[1]
    _, alive = psutil.wait_procs(children, timeout=1)
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in alive) and files("out") == earlier
    if stop == signal.SIGINT:
        assert child.returncode == 130 and "same command resumes" in message and "Traceback" not in message
        assert not DRAFT.exists()


def test_no_room_on_the_disk(earlier):
    child = started(before=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)))
    message = child.communicate()[1]
    assert child.returncode == 1 and message.startswith("error: out: ") and message.count("\n") == 1
    assert files("out") == earlier and not DRAFT.exists()
    assert_the_next_run_finishes()


@pytest.mark.parametrize("name", ["out.jsonl", "out.parquet"])
def test_no_room_for_the_output_of_a_stage(name):
    write(name, "earlier")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(tabletruth.TabletruthError, match=f"^{name}: File too large; free some space"):
            tabletruth.convert(numbered(20), name)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert files(".") == {Path(name): b"earlier"}


def test_a_stage_clears_away_the_draft_of_a_killed_one():
    with subprocess.Popen(["true"]) as ended:
        pass
    write(f".out.jsonl.{ended.pid}-1.part", "half")
    running = write(f".out.jsonl.{os.getppid()}-1.part", "half")
    tabletruth.convert(numbered(2), "out.jsonl")
    assert files(".").keys() == {Path("out.jsonl"), running}
