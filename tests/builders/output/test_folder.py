import os
from pathlib import Path

import pytest
from helpers import numbered, write

from tabletruth import TabletruthError, build
from tabletruth.builders.output.folder import BuildFolder, file_hashes, read_manifest


def built(count, folder="out"):
    return build(numbered(count), folder, variants="original")


def size():
    return read_manifest(Path("out"))["steps"][0]["in"]


@pytest.mark.parametrize("name", ["out/notes.txt", "out/manifest.json", "out"])
def test_what_is_not_a_build_is_never_replaced(name):
    write(name, "{}")
    with pytest.raises(TabletruthError, match="out"):
        built(5)
    assert Path(name).read_text() == "{}"


@pytest.mark.parametrize("name", ["out/notes.txt", "out/original/train/mine.py", "out/README.md"])
def test_a_users_file_in_a_build_is_not_deleted(name):
    built(20)
    write(name, "mine")
    with pytest.raises(TabletruthError, match="move it out"):
        built(30)
    assert (Path(name).read_text(), size()) == ("mine", 20)


def test_an_empty_folder_a_link_and_a_librarys_litter_are_fine():
    Path("real").mkdir()
    Path("out").symlink_to("real")
    built(20)
    write("out/original/train/cache-1a2b.arrow", "")
    built(30)
    assert Path("out").is_symlink()
    assert size() == 30


def test_a_build_cannot_replace_its_input_or_the_current_folder():
    built(20)
    for source, output in (("out/original", "out"), (numbered(5), ".")):
        with pytest.raises(TabletruthError, match="-o"):
            build(source, output, variants="original")


def test_a_build_cannot_lie_inside_another():
    built(5, "out")
    with pytest.raises(TabletruthError, match="is inside the build"):
        built(5, "out/more/inner")
    assert not Path("out/more").exists()


def test_a_failed_build_leaves_the_old_one_and_nothing_else():
    built(20)
    before = file_hashes(Path("out"))
    with pytest.raises(TabletruthError, match="no_text"):
        build(numbered(5, summary=""), "out", variants="original")
    assert file_hashes(Path("out")) == before
    assert [name for name in os.listdir() if not name.endswith("lock")] == ["out"]


def test_a_second_build_is_refused_while_the_first_runs():
    with BuildFolder(Path("out")).replaced() as draft:
        write(draft / "first", "")
        with pytest.raises(TabletruthError, match="another build"):
            built(5)
    assert os.listdir("out") == ["first"]


@pytest.mark.parametrize(("renames_done", "expected"), [(0, 20), (1, 30), (2, 30)])
def test_a_half_done_swap_is_recovered_at_the_next_start(monkeypatch, renames_done, expected):
    built(20)
    rename, done = Path.rename, []

    def dying_rename(source, target):
        if len(done) < renames_done:
            done.append(rename(source, target))
        if len(done) == renames_done and (renames_done != 1 or source.name == "out"):
            raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Path, "rename", dying_rename)
        built(30)
    with pytest.raises(TabletruthError, match="no such file"):
        build("missing.jsonl", "out", variants="original")
    assert size() == expected
    assert [name for name in os.listdir() if not name.endswith("lock")] == ["out"]
