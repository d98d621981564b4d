"""Draws the rows of a table as a wide-column store keeps them: a key, then its sorted columns."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Self

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from pyspark.sql import DataFrame

KEY, SUPER_COLUMN, COLUMN = "#0072b2", "#fbe3b8", "#e3f0f8"
GAP = 0.08
SLOTS = 5.4


@dataclass(frozen=True, order=True)
class Column:
    """One cell, with the place that it has in its table."""

    key: str
    super_name: str
    name: str
    value: str
    note: str = ""

    @classmethod
    def of_family(cls, family: DataFrame) -> list[Self]:
        """The columns of a standard or a super family, each with its timestamp."""
        rows = (row.asDict() for row in family.collect())
        return [
            cls(
                row["key"],
                row.get("super_name", ""),
                row["name"],
                row["value"],
                f"timestamp {row['timestamp']}",
            )
            for row in rows
        ]


def draw(axes: Axes, title: str, columns: Iterable[Column]) -> None:
    """One line for each key. A super column is a frame around its columns."""
    top = 0.0
    for key, row in groupby(sorted(columns), lambda column: column.key):
        groups = [(name, list(group)) for name, group in groupby(row, lambda c: c.super_name)]
        margin, heading = (GAP, 0.35) if groups[0][0] else (0, 0)
        height = heading + 1 + margin
        _box(axes, 0, top, 0.7, height, KEY)
        _text(axes, 0.35, top + height / 2, key, color="white", weight="bold")
        left = 0.7 + GAP
        for super_name, group in groups:
            if super_name:
                width = len(group) * (1 + GAP) + GAP
                _box(axes, left, top, width, height, SUPER_COLUMN)
                _text(axes, left + width / 2, top + heading / 2, super_name, weight="bold")
            left += margin
            for column in group:
                _column(axes, left, top + heading, column)
                left += 1 + GAP
            left += margin
        top += height + 2 * GAP
    axes.set(title=title, xlim=(0, SLOTS), ylim=(top, 0))
    axes.set_axis_off()


def _column(axes: Axes, left: float, top: float, column: Column) -> None:
    _box(axes, left, top, 1, 1, COLUMN)
    middle = left + 0.5
    _text(axes, middle, top + (0.22 if column.note else 0.3), column.name, weight="bold")
    _text(axes, middle, top + (0.52 if column.note else 0.7), column.value)
    _text(axes, middle, top + 0.81, column.note, color="#595959", size="small")


def _box(axes: Axes, left: float, top: float, width: float, height: float, colour: str) -> None:
    axes.add_patch(Rectangle((left, top), width, height, facecolor=colour))


def _text(
    axes: Axes,
    x: float,
    y: float,
    text: str,
    color: str = "black",
    weight: str = "normal",
    size: str = "medium",
) -> None:
    axes.text(x, y, text, ha="center", va="center", color=color, weight=weight, size=size)
