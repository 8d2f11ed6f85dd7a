"""Records on the disk, in other processes or on other machines give the same build."""

import gc
import json
import os
import resource
import signal
import socket
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import numbered, read_lines, record, run, write, write_lines
from hypothesis import given
from hypothesis import strategies as st

import tabletruth
from tabletruth import TabletruthError
from tabletruth.builders.output import variants
from tabletruth.builders.synthetic import synthetic_charts
from tabletruth.core import pool, spool, workers
from tabletruth.core.memory import rare_collections
from tabletruth.core.spool import Spool
from tabletruth.core.windows import windows

SETTINGS = {
    "describe.writer": "template",
    "clean.repair": True,
    "clean.overrides": "mine.overrides.jsonl",
    "noise.kind": "number,trend",
    "noise.share": 0.5,
    "sample.size": 150,
}


@pytest.fixture
def source():
    """Tables with and without text, with a false sentence, a duplicate and a repeated id among them."""
    false = numbered(60, summary="July had 5 mm of rain. June had 9,999 mm of rain, according to the mayor.")
    write_lines("mine.overrides.jsonl", [{"id": "r3", "sentence": "July had 5 mm of rain.", "keep": False}])
    return write_lines("in.jsonl", [*synthetic_charts(110, 0), *false, false[0], replace(false[1], summary="Other.")])


def built(source, folder, **options):
    tabletruth.build(source, folder, method="rules", settings=SETTINGS, **options)
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(workers, "CHUNK", 5)
    monkeypatch.setattr(workers, "SECONDS_ALONE", 0)
    monkeypatch.setattr(workers, "_has_started", lambda first_task: True)


def test_a_build_is_the_same_from_the_disk_and_from_workers(source, small_chunks, monkeypatch, caplog):
    plain = built(source, "plain", workers=1)
    monkeypatch.setattr(spool, "BYTES_IN_MEMORY", 20_000)
    sent = []
    in_processes = workers._in_processes
    monkeypatch.setattr(workers, "_in_processes", lambda *given: sent.append(given[2]) or in_processes(*given))
    assert built(source, "spread", workers=2) == plain
    assert len(sent) >= 5 and set(sent) == {2}
    steps = {step["step"]: step for step in json.loads(plain[Path("manifest.json")])["steps"]}
    assert steps["clean"]["sentences_overridden"] == 1 and steps["filter"]["reasons"] == {"duplicate": 1}
    assert "no record has the id" not in caplog.text


def test_a_dead_worker_is_one_line_and_the_next_call_works(small_chunks):
    with workers.spread_over(2):
        with pytest.raises(TabletruthError, match="worker process died"):
            list(workers.mapped(lambda records: records and os.kill(os.getpid(), signal.SIGKILL), numbered(20)))
        results = list(workers.mapped(lambda records: [(os.getpid(), each.id) for each in records], numbered(40)))
    assert [key for _, (_, key) in results] == [record.id for record, _ in results] == [f"r{n}" for n in range(40)]
    assert os.getpid() not in {process for _, (process, _) in results}


def test_a_build_runs_alone_where_workers_cannot_start(source, small_chunks, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(pool, "_POOLS", {})
    (tmp_path / "gone").mkdir()
    os.chdir("gone")
    (tmp_path / "gone").rmdir()
    manifest = tabletruth.build(tmp_path / source, tmp_path / "out", variants="original", workers=2)
    assert manifest["steps"][-1]["out"] == 61 and "workers did not start" in caplog.text


def test_workers_in_a_child_process_ignore_its_folder_and_end_with_it():
    script = """
import multiprocessing, os
from tabletruth import Record
from tabletruth.core import pool, workers
workers.SECONDS_ALONE, workers._has_started = 0, lambda first_task: True
def child():
    with workers.spread_over(2):
        ((_, process),) = workers.mapped(lambda records: [os.getpid()] * len(records), [Record()])
    print(process != os.getpid(), pool.worker_count(None))
multiprocessing.get_context("fork").Process(target=child).start()
"""
    write("queue.py", "raise SystemExit('not the queue of Python')")
    command = [sys.executable, write("scripts/mine.py", script)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (result.stdout, result.stderr) == ("True 1\n", "")


def test_calls_that_overlap_leave_the_collector_as_it_was():
    before, first, second = gc.get_threshold(), rare_collections(), rare_collections()
    first.__enter__(), second.__enter__()
    first.__exit__(None, None, None), second.__exit__(None, None, None)
    assert gc.get_threshold() == before


def test_a_wrong_number_of_workers_shows_before_the_input_is_read():
    with pytest.raises(TabletruthError, match="workers: should be greater"):
        tabletruth.clean("absent.jsonl", method="rules", workers=0)


@pytest.mark.parametrize("extension", ["jsonl", "json", "parquet", "arrow", "csv"])
def test_a_stage_streams_from_the_disk_to_its_file(source, monkeypatch, extension):
    expected = tabletruth.filter(source)
    monkeypatch.setattr(spool, "BYTES_IN_MEMORY", 5000)
    assert tabletruth.filter(source, f"out.{extension}", collect=False) is None
    assert tabletruth.filter(f"out.{extension}") == expected and expected[-1].id == "r1#2"
    assert [each["id"] for each in read_lines("out.rejected.jsonl")] == ["r0#2"]


@given(st.lists(st.tuples(st.sampled_from(["append", "set", "get"]), st.integers(0, 99)), max_size=30))
def test_a_spool_behaves_as_a_list(moves):
    records = numbered(100)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(spool, "BYTES_IN_MEMORY", 3000)
        spooled, listed = Spool(records[:1]), records[:1]
    for move, number in moves:
        at = number % len(listed)
        if move == "append":
            spooled.append(records[number])
            listed.append(records[number])
        elif move == "set":
            spooled[at] = listed[at] = records[number]
        assert spooled[at] == listed[at]
    assert list(spooled) == listed and spooled[1:3] == listed[1:3]


def test_large_tables_make_small_windows():
    large = numbered(10, summary="x" * 100_000)
    assert list(map(len, windows(numbered(25), 10))) == [10, 10, 5]
    assert list(map(len, windows(large, 30))) == [3, 3, 3, 1]


@pytest.mark.parametrize("large", [{"extra": {"page": "x" * 200_000}}, {"rows": [["June", "x" * 100_000]] * 2}])
def test_long_cells_and_other_columns_count_as_large(large):
    assert list(map(len, windows([record(**large)] * 4, 30))) == [3, 1]


def test_the_content_hash_depends_on_the_rows_alone(monkeypatch):
    monkeypatch.setattr(variants, "BATCH", 7)
    first = tabletruth.build(numbered(60), "out", variants="original")
    assert tabletruth.build(numbered(5), extend="out")["variants"] == first["variants"]


def test_a_build_holds_neither_a_generator_nor_all_its_files(monkeypatch):
    read, asked = [], []
    monkeypatch.setattr(workers, "CHUNK", 2)
    monkeypatch.setattr(Spool, "append", lambda *given, append=Spool.append: read.append(1) or append(*given))
    tabletruth.build((asked.append(len(read)) or each for each in numbered(9)), "out", variants="original")
    assert asked[-1] == 8

    files = [write_lines(f"in/{number}.jsonl", numbered(2, 2 * number)) for number in range(60)]
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (len(os.listdir("/dev/fd")) + 30, limits[1]))
    try:
        manifest = tabletruth.build(files, "out", variants="original", workers=1)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert manifest["steps"][-1]["out"] == 120
    with pytest.raises(TabletruthError, match=r"absent\.jsonl: no such file"):
        tabletruth.build([write("broken.jsonl", "{"), "absent.jsonl"], "out", variants="original")


def test_a_cluster_that_is_not_there_is_refused_at_once(source):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        result = run("build", source, "-o", "out", "--method", "rules", "--ray", f"127.0.0.1:{unused.getsockname()[1]}")
    assert result.returncode == 1 and "nothing answers there" in result.stderr and not Path("out").exists()


@pytest.fixture
def two_nodes(monkeypatch):
    """On the loopback address alone, and without the dashboard, which calls clouds' metadata servers."""
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    from ray._private.node import Node
    from ray.cluster_utils import Cluster

    monkeypatch.setattr(Node, "start_api_server", lambda *_, **__: None)
    options = {"num_cpus": 1, "object_store_memory": 100_000_000, "node_ip_address": "127.0.0.1"}
    cluster = Cluster(initialize_head=True, head_node_args=options | {"include_dashboard": False})
    cluster.add_node(**options)
    yield cluster
    cluster.shutdown()


def test_ray_gives_the_same_build_though_a_node_is_killed(source, two_nodes, monkeypatch):
    from tabletruth.core import cluster

    monkeypatch.setitem(SETTINGS, "noise.share", 1)  # one round of noise, since each starts its actors anew
    local = built(source, "local")
    monkeypatch.setattr(cluster, "MODEL_WINDOW", 5)
    results, steps = cluster.Cluster.results, []

    def killing(self, step, records, advance):
        steps.append(name := type(step).__name__)
        for result in results(self, step, records, advance):
            if name == "Clean" and two_nodes.worker_nodes:
                two_nodes.remove_node(*two_nodes.worker_nodes, allow_graceful=False)
            yield result

    monkeypatch.setattr(cluster.Cluster, "results", killing)
    assert built(source, "on_ray", ray=two_nodes.address) == local
    assert set(steps) == {"Describe", "Clean", "AddNoise"} and not two_nodes.worker_nodes
