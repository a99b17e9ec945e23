import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest

from evifuse.compendium import STUDIES
from evifuse.datasets import load_dataset
from evifuse.errors import DataUnavailableError
from evifuse.running.reproduce import reproduce

CONTENT = b"a,y\n1,p\n2,q\n"


@pytest.fixture
def served(workspace):
    """A folder served on loopback, and a data set `remote` that lives there."""
    folder = workspace / "served"
    folder.mkdir()

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            if (folder / "busy").exists():
                (folder / "busy").unlink()
                return self.send_error(503)
            return super().do_GET()

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url, checksum = (
        f"http://127.0.0.1:{server.server_port}/t.csv",
        hashlib.sha256(CONTENT).hexdigest(),
    )
    (workspace / "my_data").mkdir()
    (workspace / "my_data/remote.yaml").write_text(
        f"files: [{{path: t.csv, url: '{url}', sha256: {checksum}}}]\n"
        "columns: [{name: a}, {name: y, type: nominal, role: target}]"
    )
    yield folder / "t.csv"
    server.shutdown()
    server.server_close()


def test_a_download_is_checked_and_kept(served, workspace):
    with pytest.raises(DataUnavailableError, match=r"404.*EVIFUSE_DATA"):
        load_dataset("remote")
    served.write_bytes(CONTENT[:-2])
    with pytest.raises(DataUnavailableError, match="checksum is wrong"):
        load_dataset("remote")
    assert not [path for path in (workspace / ".cache").rglob("*") if path.is_file()]
    served.write_bytes(CONTENT)
    served.with_name("busy").touch()
    load_dataset("remote")
    served.unlink()
    assert load_dataset("remote").y.tolist() == ["p", "q"]


def test_the_named_folder_comes_before_a_download(served, workspace, monkeypatch):
    (workspace / "t.csv").write_bytes(CONTENT)
    monkeypatch.setenv("EVIFUSE_DATA", str(workspace))
    assert len(load_dataset("remote").y) == 2


def test_a_run_goes_on_without_what_it_cannot_get(served, workspace):
    partly = reproduce(
        STUDIES, ["credal/table_1"], {"datasets": "iris,remote"}, out=workspace / "partly"
    )
    assert pd.read_csv(partly.folder / "results/credal/table_1.csv")["dataset"].tolist() == ["iris"]
    assert "left out remote: could not download" in partly.notes[0]
    nothing = reproduce(
        STUDIES, ["credal/table_1"], {"datasets": "remote"}, out=workspace / "nothing"
    )
    assert any("the notebook credal/table_1" in note for note in nothing.notes)
