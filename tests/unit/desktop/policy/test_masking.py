import html
import json
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskhand.desktop.policy.masking import MASK, Password, mask_said, mask_written
from deskhand.desktop.policy.passwords import Passwords
from deskhand.desktop.sharing.occupant import Occupant

seeded = settings(derandomize=True, max_examples=60, deadline=None)
distinctive = st.text("aZ09äß€😀*!~&%+\"'\\/<> -", max_size=8).map(lambda middle: f"Zq{middle}7#x")
ordinary = st.sampled_from(["2024", "admin", "password", "Sommer", "word", "12.50"])
SPELLINGS = [
    str,
    str.upper,
    quote,
    quote_plus,
    html.escape,
    json.dumps,
    lambda text: quote(text.upper(), safe=""),
    lambda text: quote_plus(text, safe="*").replace("~", "%7e"),
    lambda text: quote(quote_plus(text)),
    lambda text: quote(json.dumps(text)[1:-1]),
    lambda text: quote_plus(text, encoding="cp1252", errors="xmlcharrefreplace"),
    lambda text: "".join(f"%{byte:02x}" for byte in text.encode()),
    lambda text: json.dumps(text, ensure_ascii=False).replace("/", "\\/"),
    lambda text: text.encode("ascii", "xmlcharrefreplace").decode(),
]


@seeded
@given(distinctive, st.text("bc =", max_size=5))
def test_a_distinctive_password_is_masked_in_every_spelling(text, around):
    password = Password(text)
    for spell in SPELLINGS:
        shown = mask_written(around + spell(text) + around, [password])
        assert shown.replace('"', "") == around + MASK + around


@pytest.mark.parametrize("text", ["İstanbul#1", 'Mä"d/e\\😀9', "xkqzvbnmaoeuwrtp"])
def test_so_are_odd_letters_and_a_generated_row_of_letters(text):
    for spell in SPELLINGS:
        assert mask_written(spell(text), [Password(text)]).strip('"') == MASK


@seeded
@given(st.lists(distinctive | ordinary, min_size=1, max_size=3), st.booleans(), st.data())
def test_masking_twice_changes_nothing(texts, gave_them, data):
    words = st.sampled_from([*texts, MASK, " ", "PIN: ", "with ", "?p=", "[", "]", "1"])
    passwords = [Password(each) for each in texts]
    once = mask_said("".join(data.draw(st.lists(words, max_size=8))), passwords, gave_them)
    assert mask_said(once, passwords, gave_them) == once


@seeded
@given(ordinary, st.sampled_from(["1{}", "{}9", "x{}", "{}s", "a_{}"]))
def test_an_ordinary_one_is_never_masked_within_a_word_or_number(word, form):
    text = f"PIN: {form.format(word)}"
    assert mask_said(text, [Password(word)], gave_them=True) == text


@pytest.mark.parametrize(
    ("word", "text", "shown"),
    [
        (
            "2024",
            "Sign in with 2024 and get the 2024 report",
            "Sign in with * and get the 2024 report",
        ),
        ("2024", "2024", "*"),
        ("2024", "2024 is my PIN", "* is my PIN"),
        ("2024", "Use 2024-01-05 or 2024.50", "Use 2024-01-05 or 2024.50"),
        ("2024", "How was 2024?", "How was 2024?"),
        ("admin", "Log in as admin, password admin", "Log in as admin, password *"),
        ("password", "The password is password", "The password is *"),
    ],
)
def test_in_a_chat_an_ordinary_one_is_masked_where_it_is_spoken_of(word, text, shown):
    assert mask_said(text, [Password(word)]) == shown.replace("*", MASK)


def test_one_that_an_error_cuts_short_is_masked():
    passwords = Passwords()
    passwords.remember(Occupant(), "mirthful-quince-71")
    assert passwords.scrub('It reads "Key mirthful-qu…".') == f'It reads "Key {MASK}…".'
