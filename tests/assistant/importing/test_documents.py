"""Word, EPUB, web pages and tables."""

import pytest

from assistant import Filter, InputError
from assistant.importing.formats.receipts import with_its_total
from tests.assistant.importing.samples import write, zipped
from tests.support import imported

PAGE = """<html><head><meta charset="{}"><style>p {{}}</style></head><body><nav>Home</nav><script>x()</script>
<h1>Café</h1><h2>Prices</h2><img src="http://127.0.0.1:9/a.png"><table><tr><th>Day<th>Dish</th><th>Price</th></tr>
<tr><td rowspan="2">Mon</td><td>Soup</td><td>4</td></tr><tr><td>Pie</td><td>6</td></tr></table></body></html>"""
PRICES = [("Café › Prices", "Day: Mon | Dish: Soup | Price: 4\n\nDay: Mon | Dish: Pie | Price: 6")]
CONTAINER = '<container xmlns="urn:c"><rootfile full-path="book/a.opf"/></container>'
SPINE = """<package><item id="1" href="one.xhtml"/><item id="2" href="t%20wo.xhtml"/>
<itemref idref="2"/><itemref idref="1"/></package>"""
BOOK = {
    "META-INF/container.xml": CONTAINER,
    "book/a.opf": SPINE,
    "book/one.xhtml": "<h1>End</h1><p>She left.</p>",
    "book/t wo.xhtml": '<?xml version="1.0"?><html><head><title/></head><body><h1>Start</h1>She came.</body></html>',
}


def sections(assistant):
    return [(note.place.heading, note.text) for note in assistant.memory.browse(Filter(kind="note"))]


@pytest.mark.parametrize("encoding", ["utf-8", "windows-1252"])
def test_a_page_keeps_its_headings_and_tables(assistant, tmp_path, encoding):
    imported(assistant, write(tmp_path / "a.html", PAGE.format(encoding).encode(encoding)))
    assert sections(assistant) == PRICES


def test_word(assistant, tmp_path):
    def paragraph(text, style=""):
        return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>'

    table = f"<w:tbl><w:tr><w:tc>{paragraph('Rent')}</w:tc><w:tc>{paragraph('900')}</w:tc></w:tr></w:tbl>"
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    body = f'<w:document xmlns:w="{space}"><w:body>{paragraph("Terms", "Heading1")}{table}</w:body></w:document>'
    imported(assistant, zipped(tmp_path / "lease.docx", {"word/document.xml": body}))
    assert sections(assistant) == [("Terms", "Rent | 900")]


def test_a_book_is_read_in_the_order_of_its_spine(assistant, tmp_path):
    imported(assistant, zipped(tmp_path / "a.epub", BOOK))
    assert sections(assistant) == [("Start", "She came."), ("End", "She left.")]


@pytest.mark.parametrize(
    "table",
    [
        'Shop,Paid\nMill,"1,50"\nQuay,"2,00"\n',
        "\ufeffShop;Paid\r\nMill;1,50\r\n\r\nQuay;2,00",
        "sep=;\nShop;Paid\nMill;1,50\nQuay;2,00\n",
        "Shop\tPaid\nMill\t1,50\nQuay\t2,00\n".encode("utf-16"),
    ],
)
def test_a_table_as_each_program_saves_it(assistant, tmp_path, table):
    imported(assistant, write(tmp_path / "a.csv", table))
    assert sections(assistant) == [(None, "Shop: Mill | Paid: 1,50\n\nShop: Quay | Paid: 2,00")]


def test_a_title_is_no_header_and_an_empty_cell_keeps_its_place(assistant, tmp_path):
    imported(assistant, write(tmp_path / "a.csv", "Budget,,\nItem,Jan,Feb\nRent,,900\n"))
    imported(assistant, write(tmp_path / "a.html", "<table><tr><td>Ann<td><td>10<sup>3</sup></table>"))
    assert [text for _, text in sections(assistant)] == ["Budget\n\nItem: Rent | Feb: 900", "Ann | | 10^3"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", b"\xd0\xcf\x11\xe0", "password"),
        ("a.docx", b"PK", "not a readable Word file"),
        ("a.docx", {"word/document.xml": " " * 50_000_001}, "limit"),
        ("a.epub", BOOK | {"META-INF/encryption.xml": '<e><CipherReference URI="book/one.xhtml"/></e>'}, "DRM"),
        ("a.csv", 'a,b\n"open,2\n3,4\n', "quotation mark"),
        ("a.mhtml", "Dear all", "not a readable web page"),
        ("a.eml", "Dear all", "no sender"),
        ("a.vcf", "Dear all", "no contact"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_file_is_refused_with_its_cause(assistant, tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        imported(assistant, (zipped if isinstance(content, dict) else write)(tmp_path / name, content))


@pytest.mark.parametrize(
    ("lines", "opening"),
    [
        (
            "Mill Cafe|Soup 4.50|Tea 2.00|Sub total 6.50|Total tax 1.30|TOTAL £7.80|Cash 10.00",
            "for Soup and more, came to £7.80.",
        ),
        ("Mill Cafe|Brot 1.204,50 A|Summe 1.204,50 €", "for Brot, came to 1.204,50 €."),
    ],
)
def test_a_receipt_gets_a_sentence_with_its_total(lines, opening):
    assert with_its_total(lines.replace("|", "\n")).splitlines()[0] == f"The receipt from Mill Cafe, {opening}"
    assert with_its_total("A total eclipse at 10.30") == "A total eclipse at 10.30"
