"""The coordinator's look at the sites' descriptions."""

from collections.abc import Collection, Hashable, Sequence

from evifuse.errors import listing
from evifuse.federated._encoding import Encoding
from evifuse.limits import LIMITS
from evifuse.sites import FEWEST_PEOPLE, Federation, TableSummary, check_agreement


def audit(
    descriptions: Sequence[TableSummary], target: Hashable, accept: Collection[Hashable] | bool = ()
) -> tuple[Encoding, list[str]]:
    """The encoding that the sites will share, and which site has which columns and classes.

    Sites that seem to have other units, other codes or swapped labels are refused, unless
    ``accept`` names that column or is True. Unlike a vote, a sum cannot outvote such a site.
    """
    federation = Federation(descriptions)
    if accept is not True:
        check_agreement(federation, target, accept or ())
    encoding = Encoding.agreed(federation)
    lines = [_holdings(federation, site) for site in range(len(descriptions))]
    if encoding.unused:
        lines.append(f"These columns have too few values to be used: {_all(encoding.unused)}.")
    return encoding, lines


def _holdings(federation: Federation, site: int) -> str:
    name, held = federation.names[site], federation.holdings[site]
    if not held.any():
        return f"{name!r} adds no values, since no column has those of {FEWEST_PEOPLE} people."
    sentence = f"{name!r} has values for about {held.max():.0f} people."
    for what, names, has in (
        ("classes", federation.classes, federation.has_class[site]),
        ("columns", federation.columns, held > 0),
    ):
        own, others = ([n for n, h in zip(names, has, strict=True) if h == is_] for is_ in (1, 0))
        sentence += f" Its {what} are {_all(own)}" + (
            f"; it lacks {_all(others)}." if others else "."
        )
    return sentence


def _all(names: Sequence[object]) -> str:
    return listing(names, LIMITS["columns"])
