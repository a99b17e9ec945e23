"""What a file holds, in words for the person who decides whether it may leave a site."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from textwrap import fill

from evifuse.dispersed.score_file import Scores
from evifuse.errors import InputError, listing
from evifuse.federated._encoding import Encoding
from evifuse.federated._features import Features
from evifuse.federated._masks import public_key
from evifuse.federated.files import (
    Agreement,
    Description,
    File,
    Key,
    MaskedSums,
    Model,
    Plan,
)
from evifuse.sites import FEWEST_PEOPLE, TableSummary

_WIDTH = 88
_FINGERPRINT = 32  # hexadecimal digits: too many to forge, and few enough to read out
_FEWEST = "The fewest people behind a number in it:"
_NOT_ANONYMOUS = "This is not differential privacy, and not anonymisation."
_TRUST = (
    "The coordinator must be trusted. The totals over all the sites are many more numbers than "
    "the rows have, and can in principle determine them. A coordinator who swaps keys, crafts a "
    "plan, or compares two exchanges with and without a site defeats the masks. With two sites, "
    "each can work out the other's sums, and a column that one site alone holds gains nothing "
    f"from masks. {_NOT_ANONYMOUS}"
)


def contents(path: Path) -> list[str]:
    """Paragraphs. The last gives the fewest people behind a number."""
    return [
        "\n".join(fill(line, _WIDTH, break_on_hyphens=False) for line in paragraph.splitlines())
        for paragraph in _paragraphs(path)
    ]


def _paragraphs(path: Path) -> Iterator[str]:
    with suppress(InputError):
        return _of_scores(Scores.read(path))
    match file := File.read(path):
        case Description():
            return _of_description(file)
        case Key():
            return _of_key(file)
        case Plan():
            return _of_plan(file)
        case MaskedSums():
            return _of_sums(file)
    assert isinstance(file, Model)
    return _of_model(file)


def _of_description(file: Description) -> Iterator[str]:
    yield (
        f"This is the description of the site {file.table.name!r}, for round 1. It goes to the "
        "coordinator, and is not masked. It holds no row, and no minimum, maximum or percentile. "
        f"The fingerprint of the site's key is {_fingerprint(file.public_key)}."
    )
    yield (
        "It names every column of the file, says how numbers, dates and missing values are "
        "written there, and names every class, however rare. Its counts of people are rounded to "
        "fives, and its means and standard deviations to about a tenth of a standard deviation."
    )
    yield f"The file's columns are {_all(column.name for column in file.conventions.columns)}."
    yield _statistics(file.table)
    yield f"{_FEWEST} at least {FEWEST_PEOPLE}. {_NOT_ANONYMOUS}"


def _of_key(file: Key) -> Iterator[str]:
    yield (
        f"This is the key file of the site {file.name!r}. It is secret, and must stay at the site: "
        "whoever has it can remove the masks from the site's sums."
    )
    yield (
        "It holds the private key, how the table was read, a hash of the table, the other sites' "
        f"public keys, and a hash of each answer that the site has given ({len(file.answers)} so "
        f"far). The key's fingerprint is {_fingerprint(public_key(file.private_key))}."
    )
    yield f"{_FEWEST} none, since it holds no row and no statistic."


def _of_plan(file: Plan) -> Iterator[str]:
    yield f"This is the plan for round {file.round}. It goes to every site, and holds no row."
    yield _sites(file.agreement)
    yield _columns(file.encoding, file.features)
    yield f"It asks each site for {_ASKED[file.round]}"
    yield _TRUST
    yield _fewest(file.encoding, file.features)


_ASKED = {
    2: "the number of people in each class; each column's count and sum in each class; and the "
    "sums of the products of each two columns. Apart from the number in each class, a site leaves "
    f"out whatever rests on under {FEWEST_PEOPLE} of its people.",
    3: "sums of products of features, which are computed from each row, and each feature's sum in "
    "each class. They take every row, except those of a class with under "
    f"{FEWEST_PEOPLE} people at all the sites together.",
}


def _of_sums(file: MaskedSums) -> Iterator[str]:
    n_numbers = sum(array.size for array in file.arrays.values())
    yield (
        f"These are the masked sums of the site {file.name!r}, for round {file.round}. They go to "
        f"the coordinator. On their own, the {n_numbers:,} numbers look like random noise. Added "
        "to those of all the other sites, the masks cancel and leave the totals. The fingerprint "
        f"of the site's key is {_fingerprint(file.public_key)}."
    )
    yield f"Under the masks are {_ASKED[file.round]}"
    yield _TRUST
    own = "the number in a class" if file.round == 2 else "the site's part of a sum over one class"
    yield f"{_FEWEST} at least {FEWEST_PEOPLE}, except that {own} may rest on 1."


def _of_model(file: Model) -> Iterator[str]:
    if (own := file.own) is not None:
        yield (
            f"This is a model that is adapted to the site {own.name!r}. It holds all "
            f"{len(own.classes):,} rows of that site's table, with their classes, and must stay "
            "there. It also holds the joint model, which is described next."
        )
    n_weights = sum(ridge.weights.size for ridge in file.joint.ridges)
    yield (
        f"The joint model holds no row. It has {n_weights:,} weights, which were fitted to the "
        "totals over all the sites, and tell far less than those do. Like any fitted model, it "
        f"still tells something about the people behind it. {_NOT_ANONYMOUS}"
    )
    yield _sites(file.agreement)
    yield _columns(file.joint.encoding, file.joint.features)
    yield f"{_FEWEST} 1." if own else _fewest(file.joint.encoding, file.joint.features)


def _of_scores(file: Scores) -> Iterator[str]:
    header, table = file.header, file.header.table
    yield (
        f"This is a score file of the table {table.name!r}, in version {header.version}. It holds "
        f"the table's scores for {len(file.evidence.scores):,} queries, hashes of those queries, "
        "and the exact number of rows in each class. It is not masked, and holds no whole row. "
        f"Well-chosen queries can reveal a great deal about a table. {_NOT_ANONYMOUS}"
    )
    if header.version < 3:
        yield "This version holds every category, and two percentiles of each number."
    if table.held_out:
        yield f"It holds the class and the scores of {len(table.held_out.labels):,} single rows."
    yield _statistics(table)
    are_floored = header.version >= 3 and not table.held_out
    yield (
        f"{_FEWEST} 1, since a score can rest on a single row. "
        + f"The columns' means and categories rest on at least {FEWEST_PEOPLE}." * are_floored
    )


def _statistics(table: TableSummary) -> str:
    counts = zip(table.classes, table.class_counts, strict=True)
    lines = ["The classes: " + ", ".join(f"{k!r} ({n or 'count withheld'})" for k, n in counts)]
    for column in table.columns:
        facts = [f"{column.n_present} with a value" if column.n_present else "only its name"]
        if column.moments:
            facts.append("mean {:.6g}, standard deviation {:.6g}".format(*column.moments))
        if column.levels:
            facts.append(f"the counts of {_all(column.levels)}")
        means = (column.class_means, *column.level_shares.values())
        if any(mean is not None for own in means for mean in own):
            facts.append("a mean or shares in each large class")
        lines.append(f"- {column.name!r}: {'; '.join(facts)}")
    return "\n".join(lines)


def _sites(agreement: Agreement) -> str:
    lines = [f"- {site.name!r}: {_fingerprint(site.public_key)}" for site in agreement.sites]
    first = "The sites, and their keys' fingerprints. Confirm these with each site directly:"
    return "\n".join([first, *lines])


def _columns(encoding: Encoding, features: Features | None) -> str:
    lines = [f"It names the classes {_all(encoding.classes)}, and each site's columns."]
    if encoding.numbers:
        names = _all(column.name for column in encoding.numbers)
        lines.append(f"It has a count, a mean and a standard deviation for {names}.")
    lines += [f"It counts {_all(one.levels)} in {one.name!r}." for one in encoding.categories]
    if features is not None:
        lines.append(
            "From the totals of round 2, it has the number of people in each class, the columns' "
            f"means and covariances, and {len(features.landmarks)} random points that are drawn "
            "around the classes' means, and are nobody's rows."
        )
    return "\n".join(lines)


def _fewest(encoding: Encoding, features: Features | None) -> str:
    people = [] if features is None else zip(features.people, encoding.classes, strict=True)
    if rare := sorted((n, label) for n, label in people if 0 < n < FEWEST_PEOPLE):
        return (
            f"{_FEWEST} {rare[0][0]:.3g}, which is the size of the class {rare[0][1]!r}. Apart "
            f"from the sizes of classes, at least {FEWEST_PEOPLE}."
        )
    return f"{_FEWEST} at least {FEWEST_PEOPLE}."


def _fingerprint(key: str) -> str:
    return "-".join(key[i : i + 4] for i in range(0, _FINGERPRINT, 4))


def _all(names: Iterable[object]) -> str:
    return listing(names := list(names), len(names))
