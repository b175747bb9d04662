import datetime

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from embeddings.errors import InputError
from embeddings.files import parse_dates, parse_numbers

quick = settings(derandomize=True, deadline=None, max_examples=25, database=None)
NUMBERS = {
    "S/ 1,250.50": 1250.5,
    "S/. 12": 12,
    "1.250,50 €": 1250.5,
    "-$3.5": -3.5,
    "US$ -3": -3,
    "(1,200.00)": -1200,
    "1\u00a0250,5": 1250.5,
    "1'250.5": 1250.5,
    "1.234.567": 1234567,
    "\u22125": -5,
    "+5": 5,
    "12 %": 0.12,
    "1,5E-3": 0.0015,
    ".5": 0.5,
    "1.000E+03": 1000,
    " 007 ": 7,
}
DATES = {
    "2024-03-05": "2024-03-05",
    "2024/3/5 07:22:00": "2024-03-05 07:22",
    "2024-03-05T07:22:01.5-05:00": "2024-03-05 07:22:01.5",
    "05.03.2024": "2024-03-05",
    "5/3/24 12:30 a. m.": "2024-03-05 00:30",
    "5/3/99 2:30 PM": "1999-03-05 14:30",
    "martes, 5 de marzo del 2024": "2024-03-05",
    "5-SET-2024": "2024-09-05",
    "5 dic. 2024": "2024-12-05",
    "Mar 5, 2024": "2024-03-05",
    "March 5th, 2024": "2024-03-05",
}


def test_numbers():
    assert parse_numbers(pd.Series(list(NUMBERS))).tolist() == list(NUMBERS.values())
    assert parse_numbers(pd.Series(["", None, "1,2,3", "12 años", "1e999", "5-7", "$", "٣"])).isna().all()


def test_dates():
    dates = parse_dates(pd.Series(list(DATES)), date_order="dmy")
    assert dates.tolist() == [pd.Timestamp(date) for date in DATES.values()]
    assert parse_dates(pd.Series(["", None, "30/02/2024", "12", "1 cosa 2024", "2024-13-01"])).isna().all()


def test_what_reads_two_ways():
    assert parse_numbers(pd.Series(["1.234"]))[0] == 1.234
    assert parse_numbers(pd.Series(["1.234", "2.5"]), decimal=",").tolist() == [1234, 2.5]
    with pytest.raises(InputError, match="1,234"):
        parse_numbers(pd.Series(["1,234"]))
    with pytest.raises(InputError, match="01/02/2024"):
        parse_dates(pd.Series(["01/02/2024"]))


def test_values_that_already_have_a_type_and_an_index():
    mixed = pd.Series([1.234, "1.234", 5, None], index=[7, 7, 2, 1], name="x")
    pd.testing.assert_series_equal(
        parse_numbers(mixed, decimal=","), pd.Series([1.234, 1234, 5, None], index=mixed.index, name="x")
    )
    assert parse_dates(pd.Series([datetime.date(2024, 1, 2), None]))[0] == pd.Timestamp("2024-01-02")
    assert parse_numbers(pd.Series([], dtype=object)).empty and parse_dates(pd.Series([], dtype=object)).empty


@quick
@given(st.lists(st.integers(-(10**12), 10**12), min_size=1), st.sampled_from([",.", ".,", " ,"]))
def test_any_amount_comes_back(cents, marks):
    texts = [f"S/ {amount / 100:,.2f}".translate(str.maketrans(",.", marks)) for amount in cents]
    assert parse_numbers(pd.Series(texts)).tolist() == [amount / 100 for amount in cents]


@quick
@given(
    st.lists(st.dates(datetime.date(1600, 1, 1)), min_size=1),
    st.sampled_from([("%d/%m/%Y", "dmy"), ("%m-%d-%Y", "mdy"), ("%Y-%m-%d", None)]),
)
def test_any_date_comes_back(dates, form):
    texts = pd.Series([date.strftime(form[0]) for date in dates])
    assert parse_dates(texts, date_order=form[1]).dt.date.tolist() == dates
