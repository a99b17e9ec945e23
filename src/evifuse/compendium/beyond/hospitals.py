"""Four hospitals' own tables, compared as a user's would be."""

import pandas as pd

from evifuse.compendium.own_data.sources import ResplitGrid, Sources
from evifuse.running.parameters import Several, SeveralRepeats


class HospitalGrid(ResplitGrid):
    files: Several[str] = ("heart",)
    repeats: SeveralRepeats = 10


def table_profiles(sources: Sources) -> pd.DataFrame:
    """Each table's size, gaps and class shares."""
    return pd.DataFrame(
        {"table": name, "rows": len(table)}
        | {"share missing": table[sources.data.X.columns].isna().mean(axis=None)}
        | table[sources.data.y.name].value_counts(normalize=True).sort_index().to_dict()
        for name, table in sources.data.local_tables().items()
    )
