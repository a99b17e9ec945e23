"""Tell the columns that say who an object is from those that say what it is like."""

import re

import numpy as np

from evifuse.reading._cells import Cells
from evifuse.reading._description import Column

_PEOPLE = "patient|subject|participant|person|respondent|customer|user"
_SOMEONE = re.compile(
    rf"(?i)id|identifier|uuid|guid|mrn|({_PEOPLE}|pat|subj|record|sample|case)"
    r"[\W_]*(code[\W_]*)?(id|no\.?|nr\.?|num|number)"
)
_SOMETHING = re.compile(
    rf"(?i:.*[\W_](id|identifier|uuid|guid|mrn)|id[\W_].*|({_PEOPLE})([\W_]*(code|key|name))?"
    r"|(usubj|pt|p|e|study)id|seqn|(nhs|chart|study)[\W_]*(no\.?|number))|.*[a-z](ID|Id)"
)
_A_ROW = re.compile(r"(?i)row(name|id)s?|unnamed: 0|(row|serial)[\W_]*(no\.?|nr\.?|num|number)")
_PERHAPS_A_ROW = re.compile(r"(?i)index|rows?|n[or]\.?|#")  # NO is also nitric oxide
_MOST_CODES = 10  # a `ward_id` with no more values than this is a category
_FEWEST_TEXTS, _FEWEST_COUNTED, _FEWEST_SHUFFLED = 20, 10, 30  # rows; fewer could be chance
_NEARLY_ALL = 0.9
_WIDEST_STEP = 2  # on average, between the numbers of the rows that a filter has left


def identifies(cells: Cells, column: Column) -> str | None:
    """Why a column is an identifier, or None. Being nearly unique is not enough for a number."""
    numbers = cells.plain_numbers if column.type == "numeric" else None
    if (
        column.type != "date"
        and _has_such_a_name(cells)
        and (numbers is None or not np.nansum(numbers % 1))
    ):
        return "it labels the rows" if cells.labels_rows else "its name"
    if column.type == "nominal":
        codes, distinct = cells.coded
        n_rows = np.count_nonzero(codes >= 0)
        if n_rows >= _FEWEST_TEXTS and len(distinct) > _NEARLY_ALL * n_rows:
            return "nearly every row has its own text"
    if numbers is not None and counts_rows(numbers):
        return "it counts the rows"
    return None


def counts_rows(numbers: np.ndarray) -> bool:
    """In order from any start, or shuffled from 0 or 1."""
    if len(numbers) < _FEWEST_COUNTED or numbers[0] % 1 or np.ptp(numbers) != len(numbers) - 1:
        return False
    shuffled = len(numbers) >= _FEWEST_SHUFFLED and numbers.min() in (0, 1)
    return bool((np.diff(np.sort(numbers) if shuffled else numbers) == 1).all())


def _has_such_a_name(cells: Cells) -> bool:
    if _SOMEONE.fullmatch(cells.name):  # however often it repeats, as for a patient's visits
        return True
    if _SOMETHING.fullmatch(cells.name) or cells.labels_rows:
        return len(cells.coded[1]) > min(len(cells) / 2, _MOST_CODES)
    if _PERHAPS_A_ROW.fullmatch(cells.name) and len(cells.coded[1]) == len(cells):
        numbers = cells.plain_numbers
        if numbers is None or cells.name == "index":  # pandas' name for labels in any order
            return True
        is_no_chance = len(cells) >= _FEWEST_SHUFFLED or (np.diff(numbers) > 0).all()
        return bool(is_no_chance and np.ptp(numbers) < _WIDEST_STEP * len(cells))
    return bool(_A_ROW.fullmatch(cells.name)) and len(cells.coded[1]) > len(cells) / 2
