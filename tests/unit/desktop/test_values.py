from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskhand.desktop.values import means_the_same, with_all_decimals, with_decimal_comma

few = settings(max_examples=30, deadline=None)
amounts = st.integers(-(10**11), 10**11).filter(bool).map(lambda cents: Decimal(cents) / 100)

REFORMATTED = [
    ("25", "25.00"),
    ("25", "$25.00"),
    ("25", "25 %"),
    ("1234.5", "1.234,50 €"),
    ("1234567", "12,34,567"),
    ("1,234.50", "1234.5"),
    ("5", "05"),
    ("05", "5"),
    ("2 cm", "0.79″"),
    ("2 cm", "0.78″"),
    ("5551234567", "(555) 123-4567"),
    ("5551234567", "+1 555 123 4567"),
    ("555.123.4567", "555-123-4567"),
    ("0791234567", "079 123 45 67"),
    ("0301234567", "030 123 456 7"),
    ("0612345678", "0612 345 678"),
    ("4111111111111111", "4111 1111 1111 1111"),
    ("12345678909", "123.456.789-09"),
    ("de89370400440532013000", "DE89 3704 0044 0532 0130 00"),
    ("1226", "12/26"),
    ("14:30", "2:30 PM"),
    ("00:30", "午前12:30"),
    ("14:30", "14:30:00"),
    ("2025-03-14", "14.03.2025"),
    ("2025-03-14", "Fri, March 14th, 2025"),
    ("2025-03-14", "14. März 2025"),
    ("2025-03-14T14:30", "3/14/25, 2:30 PM"),
    ("2027-06-04", "4 juin 2027"),
    ("25", "25 kg"),
    ("new york ", "New York"),
    ("a\n\tb", "a\n\n    b\n"),
]
CHANGED = [
    ("25", "0.25"),
    ("2500", "25.00"),
    ("1.234", "1234"),
    ("1,5", "15"),
    ("-5", "5"),
    ("5", "-5"),
    ("25", "25k"),
    ("2.345", "2.35"),
    ("2 cm", "2 in"),
    ("2 cm", "0.77″"),
    ("2 cm", "0 in"),
    ("$25", "€25"),
    ("01234", "1234"),
    ("12", "12 Main Street"),
    ("1-2", "12"),
    ("New York", "New York Mills"),
    ("NEW222", "NEW222OLD111"),
    ("O'Brien", "OBrien"),
    ("a.b1@example.org", "ab1@example.org"),
    ("10.11.1.100", "101.1.1.100"),
    ("5551234567", "(555) 123-456"),
    ("14:30", "2:30 AM"),
    ("14:30", "2:30"),
    ("2025-03-14", "20/25/0314"),
    ("2025-03-14", "April 14, 2025"),
    ("2025-03-14T14:30", "2025-03-14"),
    ("if a:\n  b\nc", "if a:\n  b\n  c"),
    ("a\nb", "a b"),
    ("a", ""),
    ("1 1/2", "112"),
    ("10-20", "1020"),
    ("500", "(500)"),
    ("1/12/27", "11/2/27"),
    ("1/12/2027", "11/2/2027"),
    ("2027-03-04", "4 juin 2027"),
    ("25", "25 Oak"),
    ("", "0"),
]


def test_a_new_format_is_no_change():
    assert [pair for pair in REFORMATTED if not means_the_same(*pair)] == []


def test_a_new_meaning_is_a_change():
    assert [pair for pair in CHANGED if means_the_same(*pair)] == []


@few
@given(
    amounts, st.sampled_from([",.", ".,", " ,", "'."]), st.sampled_from(["{}", "{} €", "CHF {}"])
)
def test_an_amount_is_the_same_in_any_locale_and_no_other_is(amount, marks, form):
    def shown(number):
        return form.format(f"{number:,.2f}".translate(str.maketrans(",.", marks)))

    assert means_the_same(f"{amount:f}", shown(amount))
    for other in (-amount, amount * 100, amount + 1):
        assert not means_the_same(f"{amount:f}", shown(other))


@few
@given(st.text("abcXYZ0123456789", min_size=2).map("N{}".format), st.data())
def test_a_text_that_was_cut_or_added_to_has_changed(text, data):
    shorter = text[: data.draw(st.integers(0, len(text) - 1))]
    assert not means_the_same(text, shorter)
    assert not means_the_same(shorter, text)


@few
@given(st.text("0123456789.,:-+' $€apmT\n\t٣²"), st.text("0123456789.,:-+' $€apm\n٣²"))
def test_any_two_texts_can_be_compared_and_each_means_itself(one, other):
    assert means_the_same(one, other) in (True, False)
    assert means_the_same(one, one)


@pytest.mark.parametrize(
    ("entered", "shown", "expected"),
    [("25", "0.25", "25.00"), ("2.5", "0,25 €", "2,50"), ("25", "8.00", None), ("a", "0.1", None)],
)
def test_digits_that_come_in_from_the_right_get_their_decimals(entered, shown, expected):
    assert with_all_decimals(entered, shown) == expected


@pytest.mark.parametrize(
    ("entered", "typed"),
    [
        ("12.50", "12,50"),
        ("-.5", "-,5"),
        ("1,234.5 cm", "1234,5 cm"),
        ("12,50", "12,50"),
        ("1.234,5", "1.234,5"),
        ("1.2.3", "1.2.3"),
        ("7", "7"),
    ],
)
def test_a_number_as_a_field_with_a_decimal_comma_takes_it(entered, typed):
    assert with_decimal_comma(entered) == typed
