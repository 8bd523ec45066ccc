"""Inputs for parsers, made by Hypothesis."""

import json

from hypothesis import strategies as st

TEXT = st.text(st.characters() | st.sampled_from('\ud800\0\n"/'), max_size=8)
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | TEXT
VALUES = SCALARS | st.lists(SCALARS, max_size=2) | st.dictionaries(TEXT, SCALARS, max_size=2)
TOO_DEEP, TOO_LONG = b"[" * 100_000, b"9" * 5000


def pieces(*words):
    """Noise alone would seldom get past a parser's first check."""
    return st.lists(st.sampled_from(words) | TEXT, max_size=8).map("".join)


@st.composite
def damaged(draw, *samples):
    """One of these frames as bytes: whole, with other values or fewer, or with bytes replaced."""
    frame = dict(draw(st.sampled_from(samples)))
    frame |= draw(st.dictionaries(st.sampled_from(list(frame)), VALUES, max_size=2))
    frame.pop(draw(st.sampled_from([None, None, None, *frame])), None)
    line = json.dumps(frame).encode()
    if draw(st.integers(0, 3)) == 3:
        cut = draw(st.integers(0, len(line)))
        return line[:cut] + draw(st.binary(max_size=3)) + line[cut + 1 :]
    return line
