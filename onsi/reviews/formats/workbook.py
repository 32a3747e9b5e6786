"""Excel and OpenDocument workbooks."""

import re
import zipfile
from collections.abc import Iterator
from typing import IO

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from onsi.core import limits
from onsi.core.errors import OnsiError
from onsi.core.wording import listed, quoted
from onsi.reviews.detection.profile import Profile
from onsi.reviews.detection.values import folded
from onsi.reviews.formats.frames import cell_text
from onsi.reviews.formats.grid import grid_table
from onsi.reviews.formats.headers import TOP_ROWS
from onsi.reviews.formats.streams import File
from onsi.reviews.raw import RawTable
from onsi.text.english.column_names import names_text

_LAST_CELL = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
# How much prose a sheet needs to rival one with a column named like reviews, or else the sheet with the most.
_LEAD_OVER_NAMED, _SHARE_OF_MOST = 2, 0.1


def read_workbook(file: File, sheet: str | None) -> RawTable:
    with file.binary() as stream:
        try:
            _check_size(file.name, stream)
            stream.seek(0)
            book = CalamineWorkbook.from_filelike(stream)
            tables = {name: _sheet(file.name, book, name) for name in _sheet_names(file.name, book, sheet)}
        except (CalamineError, zipfile.BadZipFile) as error:
            raise OnsiError(
                f"{file.name} is not a workbook that can be opened (damaged, locked or a zip archive); "
                "unpack it, or save it again with no password."
            ) from error
    name = _sheet_with_reviews(file.name, tables)
    if len(book.sheet_names) > 1:
        tables[name].notes.insert(0, f"sheet {quoted(name)}")
    return tables[name]


def _check_size(name: str, stream: IO[bytes]) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell far away can cost as much as a huge file."""
    if not zipfile.is_zipfile(stream):
        return
    with zipfile.ZipFile(stream) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_BYTES:
            raise OnsiError(f"{name} unpacks to more than {limits.WORKBOOK_BYTES // 10**6:,} MB; save it as CSV.")
        for member in archive.namelist():
            if member.startswith("xl/worksheets/"):
                with archive.open(member) as part:
                    last = _LAST_CELL.search(part.read(4096))
                width = sum((letter - 64) * 26**at for at, letter in enumerate(last[1][::-1])) if last else 0
                if last and width * int(last[2]) > limits.WORKBOOK_CELLS:
                    raise OnsiError(
                        f"A sheet of {name} spans more than {limits.WORKBOOK_CELLS:,} cells; save it as CSV."
                    )


def _sheet_names(name: str, book: CalamineWorkbook, wanted: str | None) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if wanted is None:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    known = {str(number): sheet for number, sheet in enumerate(names, 1)} | {folded(sheet): sheet for sheet in names}
    if folded(str(wanted)) not in known:
        choices = listed([quoted(sheet) for sheet in names], 20)
        raise OnsiError(f"{name} has no sheet {quoted(str(wanted))}; give --sheet one of {choices}.")
    return [known[folded(str(wanted))]]


def _sheet(name: str, book: CalamineWorkbook, sheet_name: str) -> RawTable:
    sheet = book.get_sheet_by_name(sheet_name, load_merged_cells=True)
    merged: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        if sheet.start and left >= sheet.start[1]:
            merged.setdefault(top, []).append((left - sheet.start[1], bottom))

    def rows() -> Iterator[list[str]]:
        """A cell that is merged down counts in each of its rows, unless it is a review or the header of reviews."""
        spanning: list[tuple[int, int, str]] = []
        reviews: set[int] = set()
        # The iterator starts at the first row of the sheet and the first column in use. An empty sheet has none.
        for number, row in enumerate(sheet.iter_rows() if sheet.start else ()):
            cells = list(map(cell_text, row))
            if number < TOP_ROWS and not reviews and sum(map(bool, cells)) > 1:
                reviews = {at for at, cell in enumerate(cells) if names_text(cell)}
            for at, _, value in spanning:
                cells[at] = value
            starting = [(at, last, cells[at]) for at, last in merged.get(number, ()) if at < len(cells)]
            spanning = [span for span in spanning + starting if span[1] > number and span[0] not in reviews]
            yield cells

    return grid_table(name, rows)


def _sheet_with_reviews(name: str, tables: dict[str, RawTable]) -> str:
    """Notes and summaries are passed over. Several sheets of reviews are for the user to choose among."""
    if not tables:
        raise OnsiError(f"{name} has no visible sheet; name one with --sheet.")
    filled = {sheet: table for sheet, table in tables.items() if table.has_rows} or dict([next(iter(tables.items()))])
    named = [sheet for sheet, table in filled.items() if any(map(names_text, table.sample))]
    prose = {sheet: _prose(table) for sheet, table in filled.items()}
    most = max(prose[sheet] for sheet in named or filled)
    found = [
        sheet
        for sheet in filled
        if sheet in named or prose[sheet] >= (_LEAD_OVER_NAMED * most + 1 if named else _SHARE_OF_MOST * most)
    ]
    if len(found) > 1:
        choices = listed([quoted(sheet) for sheet in found], 20)
        raise OnsiError(f"Several sheets of {name} could be meant; choose one of {choices} with --sheet.")
    return found[0]


def _prose(table: RawTable) -> float:
    return sum(Profile(name, cells).prose * len(cells) for name, cells in table.sample.items())
