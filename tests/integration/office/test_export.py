"""`export` from native tables and from documents, and how a spreadsheet takes the file."""

import csv

import pytest
from support.driver import element

pytestmark = pytest.mark.usefixtures("english")


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_a_range_is_exported_and_opens_with_its_texts_as_texts(desktop, tmp_path):
    def cell(text):
        kind = f'"float" o:value="{text}"' if isinstance(text, int) else '"string"'
        return f"<t:table-cell o:value-type={kind}><x:p>{text}</x:p></t:table-cell>"

    data = [["=1+1", -5], ["a;=2+2", 7], [], *([f"Row {n}", n] for n in range(4, 301))]
    rows = "".join(f"<t:table-row>{''.join(map(cell, row))}</t:table-row>" for row in data)
    names = {"o": "office", "t": "table", "x": "text"}.items()
    spaces = " ".join(
        f'xmlns:{a}="urn:oasis:names:tc:opendocument:xmlns:{b}:1.0"' for a, b in names
    )
    (tmp_path / "data.fods").write_text(
        f'<?xml version="1.0"?><o:document {spaces} office:mimetype="application/vnd.oasis.'
        'opendocument.spreadsheet" xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0">'
        f'<o:body><o:spreadsheet><t:table t:name="Data">{rows}</t:table></o:spreadsheet></o:body>'
        "</o:document>"
    )
    read = desktop.call("open_app", path="data.fods")

    desktop.do("export", element(read, "Data", "sheet"), text="all.csv")
    desktop.do("export", "B2:D5", text="part.csv")

    assert rows_of(desktop.workspace / "part.csv") == [["7"], [""], ["4"], ["5"]]
    assert rows_of(desktop.workspace / "all.csv")[2:] == [
        ["", ""],
        *([f"Row {n}", str(n)] for n in range(4, 301)),
    ]
    desktop.call("open_app", path="all.csv")
    desktop.call("perform", target='button "OK"', expect='new window "all.csv*"')
    desktop.do("fill", "D1", text="=SUM(B1:B2)&ISTEXT(A1)*1&A2")
    assert 'cell D1 = "21a;=2+2"' in desktop.read(elementID="D1")


@pytest.mark.slow
def test_a_documents_table_and_its_text(desktop, tmp_path):
    (tmp_path / "letter.html").write_text(
        "<h1>Offer</h1><table><tr><td>Item<td>Cost<tr><td><td>-3</table><ol><li>First</ol>"
        + "".join(f"<p>Clause {number}" for number in range(200))
        + f"<p>{'long ' * 999}end"
    )
    read = desktop.call("open_app", path="letter.html", bundleId="libreoffice-writer")

    desktop.do("export", target="Cost", text="table.csv")
    desktop.do("export", element(read, "letter - LibreOffice Document"), text="letter.txt")

    assert rows_of(desktop.workspace / "table.csv") == [["Item", "Cost"], ["", "-3"]]
    assert (desktop.workspace / "letter.txt").read_text().splitlines() == [
        *("Offer", "Item\tCost", "\t-3", "1. First"),
        *(f"Clause {number}" for number in range(200)),
        f"{'long ' * 999}end",
    ]


@pytest.mark.slow
def test_all_ten_thousand_rows_of_a_native_table(desktop):
    desktop.do("export", element(desktop.open("gtk3-lists"), "Amount"), text="invoices.csv")

    assert rows_of(desktop.workspace / "invoices.csv") == [
        ["Paid", "Invoice", "Amount"],
        *(["FALSE", f"Invoice {number}", f"{number * 3} EUR"] for number in range(1, 10_001)),
    ]
