"""Match names and values across tables: exactly first, then by case or as numbers."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from decimal import Decimal
from functools import lru_cache

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.IGNORECASE)
_REMEMBERED = 2**16  # spellings; each name of a wide table is looked up a dozen times
_BOOLEANS = {"false": "0", "true": "1"}


def as_number(label: object) -> float | None:
    """The number that a label spells, if any."""
    text = str(label).strip()
    return float(text) if _NUMBER.fullmatch(text) else None


def fold(label: object) -> str:
    """A key that is equal for ``Yes`` and ``yes.``, and for ``1``, ``1.0`` and ``True``."""
    return _folded(str(label))


@lru_cache(maxsize=_REMEMBERED)
def _folded(text: str) -> str:
    key = normalised(text)
    if not key.isascii():  # accents in one or two characters, wide letters, and fixed blanks
        key = unicodedata.normalize("NFKC", key)
    key = key.removesuffix(".") if key[-2:-1].isalpha() else key
    return _BOOLEANS.get(key, key)


def normalised(label: object) -> str:
    """In lower case, and a number in one spelling. Score files store a hash of this."""
    text = str(label).strip().casefold()
    return str(Decimal(text).normalize() + 0) if _NUMBER.fullmatch(text) else text


def matcher(known: Sequence[Hashable]) -> Callable[[Hashable], int | None]:
    """Build a look-up of a label's position among the known ones.

    Folding is used only where it is one-to-one: ``AA``, ``Aa`` and ``aa`` stay apart.

    >>> find = matcher(["Yes", "AA", "Aa", 1])
    >>> find("yes"), find("Aa"), find("aa"), find("1.0")
    (0, 2, None, 3)
    """
    exact = {str(label): position for position, label in enumerate(known)}
    keys = [fold(label) for label in known]
    counts = Counter(keys)
    folded = {key: position for position, key in enumerate(keys) if counts[key] == 1}
    return lambda label: exact.get(str(label), folded.get(fold(label)))


def unify[Label: Hashable](vocabularies: Sequence[Sequence[Label]]) -> list[list[Label]]:
    """Respell each table's labels as the first table that has them spells them.

    >>> unify([["Yes", "No"], ["no", "maybe"]])
    [['Yes', 'No'], ['No', 'maybe']]
    """
    told_apart = {
        key
        for labels in vocabularies
        for key, count in Counter(map(fold, labels)).items()
        if count > 1
    }
    first: dict[tuple[str, str], Label] = {}

    def respell(label: Label) -> Label:
        key = fold(label)
        return first.setdefault((key, str(label) if key in told_apart else ""), label)

    return [[respell(label) for label in labels] for labels in vocabularies]
