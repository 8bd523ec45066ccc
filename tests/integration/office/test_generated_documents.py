"""Seeded documents and decks: what is read is in the file, and what is filled is saved."""

from itertools import zip_longest

import docx
import pytest
from support import calc
from support.generated import documents
from support.generated.seeds import check_seeds
from support.prose import (
    everything,
    first_read,
    open_document,
    select_text,
)
from support.waiting import eventually


@pytest.mark.slow
def test_the_persons_documents_are_worked_in_the_background(log_in, connect):
    person, host = log_in(), connect("host")
    calc.set_up_profile(host, person.home)
    documents.write_document(letter := person.home / "letter.docx", 2, blocks=60)
    documents.write_deck(deck := person.home / "deck.pptx", 3, slides=6)
    # Both now: a window of an app that the agent has just worked would stay behind theirs.
    for path in (letter, deck):
        person.open("soffice", "--nologo", path.name)
        first_read(host, path.name)
        person.come_back()
    for path, roles in ((letter, ("paragraph", "heading")), (deck, ("title", "paragraph"))):
        first_read(host, path.name)
        before = person.surroundings()
        found = parts(host, roles)
        expected = fill_a_text_and_a_cell(host, documents.Words(0), found)
        last = max(index for index, text in enumerate(expected) if isinstance(text, str))
        host.do("type", found[last][0], text=" z9")
        select_text(host, "z9")
        host.do("type", text="y8")
        expected[last] += " y8"
        check_same([text for _, text in parts(host, roles)], expected)
        assert person.surroundings() == before


def parts(office, roles):
    """The document's texts and rows: an address or an ID for each text, and what it says."""
    found, table = [], None
    for each, cells in everything(office):
        table = each.id if each.role == "table" else table
        if cells:
            found.append(({c: f"{table}.{c}{each.name}" for c in cells}, cells))
        elif each.role in roles:
            found.append((each.id, each.name))
    return found


def fill_a_text_and_a_cell(office, words, found):
    """Gives what the file should then hold."""
    content = [text for _, text in found]
    for kind in (str, dict):
        indexes = [index for index, text in enumerate(content) if isinstance(text, kind)]
        for index in words.random.sample(indexes, min(len(indexes), 1)):
            place, text = found[index][0], words.text()
            if kind is dict:
                column = words.random.choice(list(place))
                place, content[index] = place[column], content[index] | {column: text}
            else:
                content[index] = text
            office.do("fill", place, text=text)
    return content


def check_same(found, expected):
    for one, other in zip_longest(found, expected):
        assert one == other, f"{one!r} instead of {other!r}"


def close(office, name):
    office.do("shortcut", shortcut="ctrl+w")
    eventually(lambda: name not in office.call("list_windows"))


def test_generated_documents(office):
    def check(seed):
        documents.write_document(path := office.home / f"seed-{seed}.docx", seed)
        section, before = docx.Document(path).sections[0], documents.document_content(path)
        open_document(office, path.name)
        header, *found, footer = parts(office, ("header", "paragraph", "heading", "footer"))
        margins = [each.paragraphs[0].text for each in (section.header, section.footer)]
        check_same([header[1], footer[1]], margins)
        check_same([text for _, text in found], [text for _, text in before])
        expected = fill_a_text_and_a_cell(office, documents.Words(-seed), found)
        calc.save(office, path)
        styles = [style for style, _ in before]
        check_same(documents.document_content(path), zip(styles, expected, strict=True))
        close(office, path.name)

    check_seeds(check, "1 1")


def test_generated_decks(office):
    def check(seed):
        documents.write_deck(path := office.home / f"seed-{seed}.pptx", seed)

        def content():
            return [text for slide in documents.deck_content(path) for text in slide]

        open_document(office, path.name)
        found = [e for e in parts(office, ("title", "paragraph", "notes")) if e[1]]
        check_same([text for _, text in found], content())
        expected = fill_a_text_and_a_cell(office, documents.Words(-seed), found)
        calc.save(office, path)
        check_same(content(), expected)
        close(office, path.name)

    check_seeds(check, "1 1")
