import io
import json
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

from evifuse.dispersed.score_file import VERSION, Scores, fuse_scores
from evifuse.errors import InputError

RELEASED = Path(__file__).parents[1] / "version_1" / "north.scores"


def read(content):
    Path("t.scores").write_bytes(content)
    return Scores.read(Path("t.scores"))


def with_members(**changes):
    with np.load(io.BytesIO(Scores.read(RELEASED).to_bytes())) as archive:
        members = dict(archive)
    header = json.loads(members["header"].tobytes())
    header["version"] = changes.pop("version", VERSION)
    header["table"] |= changes.pop("table", {})
    members["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
    np.savez(content := io.BytesIO(), **members | changes)
    return content.getvalue()


def test_a_flipped_bit_is_damage_or_changes_nothing():
    content, rng, n_read = Scores.read(RELEASED).to_bytes(), np.random.default_rng(0), 0
    expected = fuse_scores([read(content)])[1].to_frame()
    for _ in range(300):
        flipped = bytearray(content)
        flipped[rng.integers(len(content))] ^= 1 << rng.integers(8)
        with suppress(InputError):
            assert_frame_equal(fuse_scores([read(flipped)])[1].to_frame(), expected)
            n_read += 1
    assert n_read < 150


@pytest.mark.parametrize(
    "changes",
    [
        {"scores": np.full((4, 2), "a")},
        {"scores": np.full((4, 2), -1.0)},
        {"scores": np.full((3, 2), 0.5)},
        {"present": np.ones((4, 2))},
        {"strangeness": np.zeros(4)},
        {"places": np.zeros((4, 2))},
        {"places": np.zeros((4, 3), np.int8)},
        {"places": np.full((4, 2), -128, np.int8)},
        {"table": {"class_counts": [-2, 9]}},
        {"table": {"classes": ["ill", "ill"]}},
        {"table": {"classes": [["ill"], None]}},
    ],
)
def test_values_that_no_table_gives_are_damage(changes):
    assert len(read(with_members(places=np.ones((4, 2), np.int8))).evidence.scores) == 4
    with pytest.raises(InputError, match="damaged"):
        read(with_members(**changes))


def test_a_later_version_is_named():
    with pytest.raises(InputError, match="version 4; this evifuse reads up to 3"):
        read(with_members(version=4))


def test_a_declared_shape_is_not_allocated():
    with (
        zipfile.ZipFile(content := io.BytesIO(), "w") as archive,
        archive.open("header.npy", "w") as member,
    ):
        header = {"descr": "<f8", "fortran_order": False, "shape": (10**12,)}
        np.lib.format.write_array_header_1_0(member, header)
    with pytest.raises(InputError, match="damaged"):
        read(content.getvalue())


def test_files_with_other_numbers_of_rows():
    whole = Scores.read(RELEASED)
    shorter = replace(whole.evidence, scores=whole.evidence.scores[:3])
    other = replace(Scores.read(RELEASED), evidence=shorter)
    other.header.table.name = "b"
    with pytest.raises(InputError, match="damaged"):
        fuse_scores([whole, other])
