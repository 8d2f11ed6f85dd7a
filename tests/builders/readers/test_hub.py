"""The real Hub clients against a stand-in Hub on loopback."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest
from helpers import read_lines, run

NAME, COMMIT = "lab/charts", "c0ffee" * 6 + "0000"
FILES = {
    "README.md": b"---\nlicense: mit\n---\n",
    "train_charts.csv": b"Data\tSummaries\nA  bar_chart Year-Trips x-y values 2020 007 , 2021 8\tUp, a little.\n",
    "val_charts.csv": b"Data\tSummaries\nB  bar_chart Year-Trips x-y values 2020 5 , 2021 4\tDown.\n",
}


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        path = unquote(urlsplit(self.path).path).rstrip("/")
        name = path.rpartition("/")[2]
        entries = [{"type": "file", "path": file, "size": len(data), "oid": "0" * 40} for file, data in FILES.items()]
        if NAME not in path:
            self.answer(404, b"{}", "RepoNotFound")
        elif "/resolve/" in path:
            self.answer(200, FILES[name]) if name in FILES else self.answer(404, b"", "EntryNotFound")
        elif "/paths-info/" in path:
            asked = unquote(self.rfile.read(int(self.headers["Content-Length"])).decode())
            self.answer(200, json.dumps([entry for entry in entries if entry["path"] in asked]).encode())
        elif "/tree/" in path:
            at_root = name in {COMMIT, "main"}
            self.answer(200, json.dumps(entries).encode()) if at_root else self.answer(404, b"", "EntryNotFound")
        else:
            siblings = [{"rfilename": file} for file in FILES]
            info = {"id": NAME, "sha": COMMIT, "cardData": {"license": "mit"}, "siblings": siblings}
            self.answer(200, json.dumps(info).encode())

    do_HEAD = do_POST = do_GET

    def answer(self, status, body, error=None):
        self.send_response(status)
        headers = {"Content-Length": len(body), "ETag": f'"{hashlib.sha1(body).hexdigest()}"', "X-Repo-Commit": COMMIT}
        for key, value in (headers | ({"X-Error-Code": error} if error else {})).items():
            self.send_header(key, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HOME": str(tmp_path / "hf")}
        server.shutdown()


def test_a_hub_data_set_by_name(hub):
    result = run("convert", NAME, "-o", "out.jsonl", **hub)
    assert result.returncode == 0, result.stderr
    train, validation = read_lines("out.jsonl")
    assert (train["split"], train["rows"][0], train["summary"]) == ("train", ["2020", "007"], "Up, a little.")
    assert (validation["split"], validation["source"]["licence"]) == ("validation", "mit")


def test_a_wrong_data_set_name_gives_one_line(hub):
    result = run("convert", "lab/nothing", "-o", "out.jsonl", **hub)
    assert result.returncode == 1
    assert result.stderr.startswith("error: lab/nothing: no such file")
    assert result.stderr.count("\n") == 1


def test_a_wrong_model_name_stops_a_build_before_its_input_is_read(hub):
    result = run("build", "demo", "--input", "missing.jsonl", "-o", "out", "--set", "clean.model=lab/nothing", **hub)
    assert result.returncode == 1
    assert result.stderr.startswith("error: model 'lab/nothing'")
    assert result.stderr.count("\n") == 1
