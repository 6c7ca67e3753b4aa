"""Folders of documents and compressed files, each holding a stretch of the bible."""

import gzip
from collections.abc import Iterator
from pathlib import Path

import docx
from reportlab.pdfgen.canvas import Canvas

from harness.inputs import text
from harness.inputs.cached import cached

DOCUMENTS = 300
GZIP_FILES = 200
_LINES_ON_A_PAGE = 50


def _stretches(count: int, size: int) -> Iterator[tuple[str, str]]:
    """Names, each with whole lines of about `size` bytes."""
    with text.bible().open() as bible:
        for number in range(count):
            yield f"{number:03}", "".join(bible.readlines(size))


@cached("docx-files")
def docx_files(folder: Path) -> None:
    folder.mkdir()
    for name, stretch in _stretches(DOCUMENTS, 30_000):
        document = docx.Document()
        for verse in stretch.replace("\n ", "\0").split("\0"):
            paragraph = document.add_paragraph()
            # Word cuts a paragraph into runs wherever it was edited.
            for number, line in enumerate(verse.split("\n")):
                paragraph.add_run(f"{line} ").italic = number % 2 == 1
        document.save(str(folder / f"{name}.docx"))


@cached("pdf-files")
def pdf_files(folder: Path) -> None:
    folder.mkdir()
    for name, stretch in _stretches(DOCUMENTS, 30_000):
        canvas = Canvas(str(folder / f"{name}.pdf"))
        for number, line in enumerate(stretch.splitlines(), 1):
            canvas.drawString(40, 800 - 15 * ((number - 1) % _LINES_ON_A_PAGE), line)
            if number % _LINES_ON_A_PAGE == 0:
                canvas.showPage()
        canvas.save()


@cached("gzip-files")
def gzip_files(folder: Path) -> None:
    folder.mkdir()
    for name, stretch in _stretches(GZIP_FILES, 1_000_000):
        (folder / f"{name}.gz").write_bytes(gzip.compress(stretch.encode(), compresslevel=6))
