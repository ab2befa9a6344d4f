"""The values of the real numpy, pandas, matplotlib and Pillow, as results and as displays."""

import base64
import io
import json
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
import sqlalchemy
from matplotlib.figure import Figure
from PIL import Image

from pagehand._contract.displays import Chart, Table, encode
from pagehand._contract.json_data import dumps, plain

SALES = pd.DataFrame({"tea": ["green", "black", "green"], "cups": [1, 2, 3]})
YEARS = [{"index": 2025, "n": 1}, {"index": 2026, "n": 1}]
DAYS = pd.to_datetime(["2026-01-31", None])


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ([np.int64(2**60), np.float32(0.5), np.bool_(True)], [2**60, 0.5, True]),
        (np.array([[1.5, np.nan]]), [[1.5, None]]),
        (DAYS.to_numpy("datetime64[ns]"), ["2026-01-31T00:00:00", None]),
        (SALES[SALES.cups == 2], [{"tea": "black", "cups": 2}]),
        (SALES.cups, [1, 2, 3]),
        (SALES[["cups"]].iloc[[2, 0, 1]], [{"cups": 3}, {"cups": 1}, {"cups": 2}]),
        (pd.DataFrame({"n": 1}, index=[2025, 2026]), YEARS),
        (pd.DataFrame({"n": 1}, index=range(2025, 2027)), YEARS),
        (pd.DataFrame({"n": 1}, index=[7]), [{"index": 7, "n": 1}]),
        (pd.Series(1, index=range(2025, 2027)), {"2025": 1, "2026": 1}),
        ([np.float32(0.007), np.float16(0.1), np.float32(1 / 3)], [0.007, 0.1, 0.33333334]),
        (np.array([[0.007, np.inf]], "f4"), [[0.007, None]]),
        (pd.Series([0.007, None], dtype="Float32"), [0.007, None]),
        (pd.DataFrame({"n": np.array([0.007], "f4")}), [{"n": 0.007}]),
        (SALES.groupby("tea").cups.sum(), {"black": 2, "green": 4}),
        (SALES.groupby("tea").agg(["max"]).head(1), [{"tea": "black", "cups max": 2}]),
        (SALES.set_index("tea").cups, SALES.to_dict("records")),
        (SALES[["cups", "cups"]].head(1), [{"cups": 1, "cups (2)": 1}]),
        (
            pd.DataFrame({"day": DAYS, "n": pd.array([1, None], "Int64")}),
            [{"day": "2026-01-31T00:00:00", "n": 1}, {"day": None, "n": None}],
        ),
    ],
)
def test_a_value_becomes_its_json(value, expected):
    assert dumps(plain(value)) == dumps(expected)


def test_a_frame_is_a_table_and_its_index_a_column():
    totals = SALES.groupby("tea").sum()
    for display in (totals, totals.cups, Chart(totals, x="tea", y="cups")):
        shown = json.loads(encode(display))
        assert (shown["columns"], shown["rows"]) == (["tea", "cups"], [["black", 2], ["green", 4]])
    assert json.loads(encode(SALES.head(0)))["columns"] == ["tea", "cups"]


def test_a_structured_array_and_a_query_are_rows():
    with closing(sqlite3.connect(":memory:")) as database:
        database.row_factory = sqlite3.Row
        query = database.execute("select 'green' as tea, 2 as cups")
        for rows in (np.array([("green", 2)], dtype=[("tea", "U5"), ("cups", "i4")]), query):
            shown = json.loads(encode(Table(rows)))
            assert (shown["columns"], shown["rows"]) == (["tea", "cups"], [["green", 2]])


def test_columns_of_one_name_are_read_by_position():
    query = "select 'Ann' as name, 'Tea' as name, 'Pot' as NAME"
    expected = {"name": "Ann", "name (2)": "Tea", "NAME": "Pot"}
    with closing(sqlite3.connect(":memory:")) as database:
        database.row_factory = sqlite3.Row
        engine = sqlalchemy.create_engine("sqlite://", creator=lambda: sqlite3.connect(":memory:"))
        with engine.connect() as connection:
            found = [database.execute(query).fetchall(), connection.exec_driver_sql(query).all()]
        engine.dispose()
    for rows in found:
        shown = json.loads(encode(Table(rows)))
        assert dict(zip(shown["columns"], *shown["rows"], strict=True)) == expected
        assert plain(rows) == [expected]


def test_a_figure_or_an_image_is_a_png():
    figure = Figure(figsize=(2, 1), dpi=50)
    axes = figure.add_subplot(title="Cups")
    for display, title in [(figure, "Cups"), (axes, "Cups"), (Image.new("CMYK", (100, 50)), None)]:
        shown = json.loads(encode(display))
        image = Image.open(io.BytesIO(base64.b64decode(shown["data"])))
        assert (shown["title"], image.format, image.size) == (title, "PNG", (100, 50))
