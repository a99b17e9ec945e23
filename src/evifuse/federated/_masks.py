"""Masks that hide one site's sums, and cancel in the total.

They are the pairwise masks of Bonawitz and others (2017), without their recovery from dropouts.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers import Cipher
from cryptography.hazmat.primitives.ciphers.algorithms import ChaCha20
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from numpy.typing import NDArray

from evifuse.errors import InputError
from evifuse.federated._records import Sums

type Masked = dict[str, NDArray[np.uint64]]

_UNIT = 2.0**30  # of the fixed point, which leaves ±8e9 for a total
_LARGEST_TOTAL = 2.0**63 / _UNIT
_ZEROS = "zeros"  # an array whose total shows whether the masks have cancelled
_KEY_BYTES = 32
_NONCE = bytes(16)  # each derived key gives one stream only


def new_private_key() -> str:
    return X25519PrivateKey.generate().private_bytes_raw().hex()


def public_key(private_key: str) -> str:
    key = X25519PrivateKey.from_private_bytes(bytes.fromhex(private_key))
    return key.public_key().public_bytes_raw().hex()


def masked(sums: Sums, private_key: str, public_keys: Sequence[str], plan: str) -> Masked:
    """Each pair of sites derives the same stream; one adds it, and the other subtracts it."""
    if not all((np.abs(own) < _LARGEST_TOTAL / len(public_keys)).all() for own in sums.values()):
        raise InputError("the sums that this plan asks for are too large to be masked")
    arrays = {
        name: np.rint(own * _UNIT).astype(np.int64).view(np.uint64)
        for name, own in (sums | {_ZEROS: np.zeros(1)}).items()
    }
    ours, own_key = public_key(private_key), bytes.fromhex(private_key)
    for theirs in set(public_keys) - {ours}:
        try:
            secret = X25519PrivateKey.from_private_bytes(own_key).exchange(
                X25519PublicKey.from_public_bytes(bytes.fromhex(theirs))
            )
        except ValueError:
            raise InputError("the plan holds a key that would mask nothing") from None
        for name, array in arrays.items():
            key = HKDF(SHA256(), _KEY_BYTES, plan.encode(), name.encode()).derive(secret)
            stream = Cipher(ChaCha20(key, _NONCE), None).encryptor().update(bytes(array.nbytes))
            mask = np.frombuffer(stream, "<u8").reshape(array.shape)
            array += mask if ours < theirs else -mask
    return arrays


def masked_shapes(shapes: dict[str, tuple[int, ...]]) -> dict[str, tuple[int, ...]]:
    return shapes | {_ZEROS: (1,)}


def unmasked(answers: Iterable[Masked]) -> Sums:
    """The totals of all the sites' answers."""
    totals: Masked = {}
    for answer in answers:
        totals = {name: totals.get(name, 0) + array for name, array in answer.items()}
    if totals.pop(_ZEROS).any():
        raise InputError("the masks do not cancel, so one of the files has been changed")
    return {name: total.view(np.int64) / _UNIT for name, total in totals.items()}
