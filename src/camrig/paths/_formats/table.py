"""Rows of numbers, as programs, spreadsheets and people write them."""

import collections
import csv
import dataclasses
import io
import itertools
import math
import re
import warnings
from collections.abc import Iterator

import numpy as np

from ..._core.checks import Floats
from ..._core.errors import InputError
from ..._core.ups import UPS
from .._clock import DEFAULT_FPS
from . import headings
from .common import Source, remarked_up

_COMMENTS = ("#", "%", "//", '"#')
_NUMBER = re.compile(r"[-+]?((\d[\d.,' ]*|[.,]\d+)([ed][-+]?\d+)?|nan|inf|infinity)", re.IGNORECASE)
_NOTHING = ("", "-", "na", "n/a", "#n/a", "none", "null")
_ODD_LETTERS = str.maketrans({"\u2212": "-", "\u2013": "-", "\xa0": " ", "\u202f": " ", "\u2019": "'", "\ufeff": ""})
_MOST_TITLES, _SAMPLE = 2000, 200


@dataclasses.dataclass
class Table:
    """An empty cell is NaN. `words` has the columns that are not numbers, by their place."""

    headings: list[str]
    numbers: Floats
    words: dict[int, list[str]]

    @property
    def width(self) -> int:
        return int(self.numbers.shape[1])

    @property
    def meanings(self) -> list[str | None]:
        return [headings.meaning(heading) for heading in self.headings]

    def named(self, *names: str) -> Floats | None:
        """Those columns in seconds and degrees, if it has them all."""
        meanings = self.meanings
        if not set(names) <= set(meanings):
            return None
        places = [meanings.index(name) for name in names]
        columns: Floats = self.numbers[:, places] * [headings.scale(self.headings[place]) for place in places]
        return columns

    def plain(self, widths: tuple[int, ...], layout: str) -> Floats:
        """For a format whose columns are known by their places."""
        if self.width not in widths or self.words:
            found = "words among its columns" if self.words else f"{self.width} columns"
            raise InputError(f"it has {found}, but this format has {layout}; name its format with --from")
        return self.numbers


def table_of(source: Source) -> Table:
    if source.table is None:
        source.table = read_table(source.text, source.notes, source.columns, source.decimal)
    table: Table = source.table
    return table


def read_table(text: str, notes: list[str], columns: str | None = None, decimal: str | None = None) -> Table:
    lines = list(itertools.islice(_lines(text), _MOST_TITLES + _SAMPLE))
    separators = {index: found for index, line in enumerate(lines) if (found := _separator_of(line))}
    if not separators:
        raise InputError("there are no rows of numbers in it, so it is not a camera path")
    separator = collections.Counter(separators.values()).most_common(1)[0][0]
    rows = {index: _cells(lines[index], separator) for index, own in separators.items() if own == separator}
    first = next(iter(rows))
    # A title may have a date or a count in it.
    for index, following in itertools.pairwise(rows):
        if len(rows[index]) == len(rows[following]) or all(_is_number(cell) for cell in rows[index] if cell):
            break
        first = following
    titles, named = _headings(lines[:first], separator, len(rows[first]))
    if not named and first and separator != " " and _is_row_of_words(lines[first - 1], separator, len(rows[first])):
        titles = _cells(lines[first - 1], separator)
    if columns is not None:
        titles = re.split(r"[,;\s]+", columns.strip())
        if wrong := [title for title in titles if title != "-" and headings.meaning(title) is None]:
            raise InputError(
                f"--columns has {wrong[0]!r}; use names like time, x, aim_x, qw, yaw or fov, and - to skip"
            )
        if len(titles) != len(rows[first]):
            raise InputError(f"--columns has {len(titles)} names, but line {first + 1} has {len(rows[first])} values")
    if skipped := [index for index in range(first) if not named and re.match(r"\s*-?\d\S*\s+-?\d", lines[index])]:
        notes.append(f"line {skipped[0] + 1} is not like the others, and is left out")
    body = text[sum(len(line) + 1 for line in lines[:first]) :]
    quick = None if decimal == "," or "name" in map(headings.meaning, titles) else _quickly(body, separator)
    if quick is not None and len(titles) in (0, quick.shape[1]):
        return Table(titles, quick, {})
    return _carefully(body, first + 1, separator, titles, decimal, notes)


def _lines(text: str) -> Iterator[str]:
    return (match[0].rstrip("\n") for match in re.finditer(r".*\n|.+", text))


def _is_number(cell: str) -> bool:
    return len(cell) < 400 and bool(_NUMBER.fullmatch(cell.lstrip("'")))


def _is_row_of_words(line: str, separator: str, width: int) -> bool:
    return not line.lstrip().startswith(_COMMENTS) and sum(map(bool, _cells(line, separator))) >= width


def _cells(line: str, separator: str) -> list[str]:
    line = line if line.isascii() else line.translate(_ODD_LETTERS)
    if '"' in line:
        try:
            cells = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True), [])
        except csv.Error:
            cells = [line]
    else:
        line = re.sub(r"\s#(\s.*)?$", "", line) if "#" in line else line
        cells = line.split() if separator == " " else line.split(separator)
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _separator_of(line: str) -> str | None:
    """If this is a row of numbers."""
    if line.lstrip().startswith(_COMMENTS) or len(line) > 100_000:
        return None
    for separator in ";|\t ,":
        cells = [cell for cell in _cells(line, separator) if cell]
        # In "1, 2, 3" the comma separates, and in "1,5 2,5 3,5" the space does.
        numbers = [cell for cell in cells if _is_number(cell) and not cell.endswith(",") and cell.count(",") < 6]
        spaced = separator == "\t" and any(re.search(r"[.,]\d*\s|\s(?!\d{3}\b)", cell) for cell in numbers)
        if len(numbers) >= 3 and 2 * len(numbers) > len(cells) and not spaced:
            return separator
    return None


def _headings(lines: list[str], separator: str, width: int) -> tuple[list[str], bool]:
    """The last line above the numbers that names their columns, though it be a comment."""
    for line in reversed(lines[-50:]):
        bare = re.sub(r"^\s*(#+|%+|//)\s*(\w+:\s)?", "", line)
        for own in dict.fromkeys([separator, ",", " "]):
            cells = _cells(re.sub(r"\s+(?=[\[(])", "", bare), own)
            if {"x", "y", "z"} <= set(map(headings.meaning, cells)) and (bare == line or len(cells) == width):
                return cells, True
    return [], False


def _quickly(body: str, separator: str) -> Floats | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            stream = io.BytesIO(body.encode("ascii"))
            return np.loadtxt(stream, delimiter=None if separator == " " else separator, ndmin=2)
    except ValueError:
        return None


def _carefully(
    body: str, start: int, separator: str, titles: list[str], decimal: str | None, notes: list[str]
) -> Table:
    rows: dict[int, list[str]] = {}
    for number, line in enumerate(_lines(body), start):
        if not line.lstrip().startswith(_COMMENTS) and (cells := _cells(line, separator)) and cells != titles:
            rows[number] = _cells(line, " ") if separator == "\t" and len(cells) < 3 else cells
    while not any(map(_is_number, rows[last := next(reversed(rows))][:2])) and sum(map(bool, rows[last])) < 3:
        notes.append(f"line {last} is no pose, and is left out")
        del rows[last]
    widths = collections.Counter(map(len, rows.values()))
    width = len(titles) or widths.most_common(1)[0][0]
    if len(rows) > 2 and widths[width] == len(rows) - 1 and len(rows[last]) < width and not body.endswith("\n"):
        notes.append(f"line {last} is cut short, and is left out")
        del rows[last]
    for number, cells in rows.items():
        if len(cells) > width or (len(cells) < width and not (titles and separator != " ")):
            hint = "; if commas are both separators and decimal marks, save it with semicolons" * (separator == ",")
            raise InputError(f"line {number} has {len(cells)} values, where the others have {width}{hint}")
        cells += [""] * (width - len(cells))

    columns = list(zip(*rows.values(), strict=True))
    words = {}
    for place, column in enumerate(columns):
        meant = headings.meaning(titles[place]) if titles else None
        if meant in ("name", "world_up") or (meant is None and not any(map(_is_number, column)) and any(column)):
            words[place] = list(column)
    mark = decimal or _decimal_mark(
        [c for place, column in enumerate(columns) if place not in words for c in column], notes
    )
    numbers = np.full((len(rows), width), math.nan)
    for place, column in enumerate(columns):
        wanted = not titles or headings.meaning(titles[place]) is not None or titles[place] not in ("", "-")
        for row, (number, cell) in enumerate(zip(rows, () if place in words else column, strict=False)):
            value = _value(cell, mark)
            if value is None and wanted:
                raise InputError(f"line {number} has {cell[:40]!r} where a number should be")
            numbers[row, place] = math.nan if value is None else value
    # A spreadsheet's table need not start in its first column.
    blank = next((place for place, column in enumerate(columns) if any(column)), 0)
    return Table(titles[blank:], numbers[:, blank:], {place - blank: column for place, column in words.items()})


def _decimal_mark(cells: list[str], notes: list[str]) -> str:
    marked = [cell for cell in cells if "," in cell]
    if not marked:
        return "."
    marked += [cell for cell in cells if "." in cell and "," not in cell]
    # "1,234" could be either. "1,5", "0,250" and "1.234,5" could not.
    unsure = re.compile(r"[-+]?[1-9]\d{0,2}([.,]\d{3})+")
    sure = {max(".,", key=cell.rfind): cell for cell in reversed(marked) if not unsure.fullmatch(cell)}
    if len(sure) == 1:
        return next(iter(sure))
    if sure or any("." in cell for cell in marked):
        first, second = sure.values() if sure else (marked[0], marked[-1])
        raise InputError(f"it has both {first!r} and {second!r}; say which is the decimal mark, with --decimal")
    notes.append(f"the comma in {marked[0]!r} is taken as a decimal mark; if it groups thousands, give --decimal .")
    return ","


def _value(cell: str, mark: str) -> float | None:
    if cell.lower() in _NOTHING:
        return math.nan
    whole, _, fraction = cell.lstrip("'").partition(mark)
    if not whole.lstrip("+-").isdigit() and re.fullmatch(r"[-+]?\d{1,3}([.,' ]\d{3})+", whole):
        whole = re.sub(r"[.,' ]", "", whole)
    elif mark == "," and "." in whole:
        return None
    try:
        return float(f"{whole}.{fraction}".replace("D", "e") if fraction else whole)
    except ValueError:
        return None


def times_of(table: Table, source: Source) -> Floats | None:
    """From a column of times, or else of frames."""
    times, frames = table.named("time"), table.named("frame")
    if times is None and frames is not None and source.fps is None:
        source.notes.append(f"its frames are taken at {DEFAULT_FPS:g} fps; for another rate, give --fps")
    times = frames / (source.fps or DEFAULT_FPS) if times is None and frames is not None else times
    return None if times is None else as_seconds(times[:, 0], source.notes)


def up_of(table: Table, source: Source) -> str | None:
    cells = table.words[table.meanings.index("world_up")] if "world_up" in table.meanings else [""]
    up = cells[0].lower().replace("minus ", "-")
    if up and up not in UPS:
        raise InputError(f"world_up must be x, y, z, -x, -y or -z, not {up[:40]!r}")
    return up or remarked_up(source.text)


def as_seconds(times: Floats, notes: list[str]) -> Floats:
    """A Unix time is near 10⁹ seconds, so its size tells its unit."""
    known = np.abs(times[np.isfinite(times)])
    for least, scale, unit in ((1e17, 1e9, "nano"), (1e14, 1e6, "micro"), (1e11, 1e3, "milli")):
        if len(known) and known.min() > least:
            notes.append(f"its times are taken as {unit}seconds")
            return times / scale
    return times
