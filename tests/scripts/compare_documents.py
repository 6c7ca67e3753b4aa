"""Has several programs write documents, and compares tuplekit's reading with an independent one.

It prints each file's agreement, and fails if any is below 99%.
"""

import csv
import datetime
import io
import json
import random
import subprocess
import sys
from collections import Counter

import docx
import openpyxl
import pptx
import xlsxwriter

RANDOM = random.Random(1)
SYLLABLES = ["ka", "lo", "mé", "nu", "ßi", "ор", "ta", "r&", "x<"]
INLINE = {"Str", "Emph", "Strong", "Span", "Link"}


def words(count):
    return " ".join("".join(RANDOM.choices(SYLLABLES, k=3)) for _ in range(count))


def output(*command, text=None):
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, check=True).stdout.decode()


def write_with_pandoc():
    def prose(count):
        return words(count).replace("<", "\\<")

    def section(number, changes):
        return (
            f"# {prose(3)}\n\n{prose(20)} in**side**word[^{number}] {changes} {prose(9)}\n\n"
            f"- {prose(4)}\n- [{prose(2)}](https://example.org/)\n\n"
            # With no header row, which pandoc's own reader of odt would leave out.
            f"| | |\n|---|---|\n| {prose(3)} | {prose(1)} |\n\n"
            f"[^{number}]: {prose(8)}\n\n"
        )

    tracked = "[added]{.insertion} [removed]{.deletion}"
    for name, changes in [("pandoc.docx", tracked), ("pandoc.odt", ""), ("pandoc.epub", "")]:
        source = "".join(section(number, changes) for number in range(8))
        if name.endswith("epub"):
            # There, a note's number is ordinary text.
            source = "".join(f"# {prose(3)}\n\n{prose(60)}\n\n> {prose(9)}\n\n" for _ in range(8))
        output("pandoc", "--quiet", "-o", name, text=source.encode())
        yield name


def write_with_python_docx():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = words(30)
    for _ in range(8):
        paragraph = document.add_paragraph(words(20))
        paragraph.add_run(words(3)).bold = True
        paragraph.add_run(f"\t{words(2)}\n{words(2)}")
        table = document.add_table(2, 3)
        table.cell(0, 0).merge(table.cell(1, 1)).text = words(4)
        table.cell(0, 2).text = words(2)
    document.save("python.docx")
    return "python.docx"


def read_with_pandoc(name):
    def text(node):
        if isinstance(node, list):
            return "".join(map(text, node))
        if not isinstance(node, dict):
            return ""
        if node["t"] == "Str":
            return node["c"]
        inside = text(node.get("c"))
        return inside if node["t"] in INLINE else f" {inside} "

    return text(json.loads(output("pandoc", "-t", "json", name))["blocks"]).split()


def presentations():
    presentation = pptx.Presentation()
    for _ in range(12):
        slide = presentation.slides.add_slide(presentation.slide_layouts[1])
        slide.shapes.title.text = words(3)
        slide.placeholders[1].text = f"{words(9)}\n{words(4)}\v{words(2)}"
        slide.shapes.add_textbox(0, 0, 9, 9).text = words(5)
        slide.shapes.add_table(2, 2, 0, 0, 9, 9).table.cell(1, 1).text = words(2)
        slide.notes_slide.notes_text_frame.text = words(20)
    presentation.save("python.pptx")
    source = "".join(f"# slide{number}\n\n- a *b*c\n- d\n\n" for number in range(12))
    output("pandoc", "-o", "pandoc.pptx", text=source.encode())
    return ["python.pptx", "pandoc.pptx"]


def read_with_python_pptx(name):
    texts = []
    for slide in pptx.Presentation(name).slides:
        for shape in slide.shapes:
            if shape.has_text_frame:
                texts.append(shape.text)
            elif shape.has_table:
                texts.extend(cell.text for cell in shape.table.iter_cells())
    return " ".join(texts).split()


def random_row():
    day = datetime.date(1905, 1, 1) + datetime.timedelta(RANDOM.randrange(50_000))
    time = datetime.time(RANDOM.randrange(1, 24), RANDOM.randrange(60), RANDOM.randrange(60))
    text = RANDOM.choice(["007", 'a "b"\nc\td', words(2), None])
    amount = RANDOM.randrange(-(10**8), 10**8) / 100
    return [words(1), text, amount, day, datetime.datetime.combine(day, time), time, amount > 0]


def workbooks():
    book = openpyxl.Workbook()
    for _ in range(200):
        book.active.append(random_row())
    book.active.merge_cells("A3:C4")
    book.save("openpyxl.xlsx")
    options = {"date_1904": True, "default_date_format": "d mmm yyyy hh:mm"}
    with xlsxwriter.Workbook("xlsxwriter.xlsx", options) as book:
        sheet = book.add_worksheet()
        for row in range(200):
            sheet.write_row(row, 0, random_row())
            sheet.write_formula(row, 7, "=1+1", value=2)
            sheet.write_rich_string(row, 8, "ri", book.add_format({"bold": True}), "ch")
    return ["openpyxl.xlsx", "xlsxwriter.xlsx"]


def shown(value):
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat().removesuffix("T00:00:00")
    return str(value)


def cells(rows):
    places = ((y, x, value) for y, row in enumerate(rows) for x, value in enumerate(row))
    return [(y, x, shown(value)) for y, x, value in places if value not in (None, "")]


def our_text(name):
    options = ["--once", "--keep", "--settle", "0s", "--to", "lines"]
    return output("tuplekit", "watch", ".", "--include", name, *options)


def comparisons():
    for name in [*write_with_pandoc(), write_with_python_docx()]:
        yield name, our_text(name).split(), read_with_pandoc(name)
    for name in presentations():
        yield name, our_text(name).split(), read_with_python_pptx(name)
    for name in workbooks():
        ours = csv.reader(io.StringIO(our_text(name)), delimiter="\t")
        yield name, cells(ours), cells(openpyxl.load_workbook(name, data_only=True).active.values)


def main():
    all_agree = True
    for name, *readings in comparisons():
        ours, theirs = map(Counter, readings)
        agreement = (ours & theirs).total() / (ours | theirs).total()
        print(f"{name}: {agreement:.4f} of {theirs.total()}")
        if agreement < 0.99:
            all_agree = False
            differences = (ours - theirs).most_common(5), (theirs - ours).most_common(5)
            print(name, *differences, file=sys.stderr)
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main())
