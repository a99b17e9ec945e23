"""Read a NumPy archive that came from someone else."""

import io
import zipfile
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from evifuse.limits import check_limit


def read_arrays(stream: IO[bytes]) -> dict[str, NDArray[Any]]:
    """``np.load`` would allocate what a header asks for, and skip the checksum of a long member."""
    with zipfile.ZipFile(stream) as archive:
        members = archive.infolist()
        check_limit("bytes in this file, unpacked", sum(one.file_size for one in members))
        arrays = {}
        for member in members:
            with archive.open(member) as packed:
                arrays[member.filename.removesuffix(".npy")] = _array(
                    packed.read(member.file_size + 1)
                )
        return arrays


def _array(content: bytes) -> NDArray[Any]:
    stream = io.BytesIO(content)
    npy.read_magic(stream)
    shape, by_column, kind = npy.read_array_header_1_0(stream)
    return np.frombuffer(content, kind, offset=stream.tell()).reshape(
        shape, order="F" if by_column else "C"
    )
