"""What is wrong with a value, in plain sentences in place of pydantic's own."""

import re

from pydantic_core import ErrorDetails

_PROBLEMS = {
    "missing": "It is missing.",
    "extra_forbidden": "There is no such field.",
    "too_short": "There are too few: the least is {min_length:,}.",
    "int_parsing": "It must be a whole number.",
    "int_from_float": "It must be a whole number.",
    "float_parsing": "It must be a number.",
    "bool_parsing": "It must be true or false.",
    "model_type": "It must be an object with named fields.",
    "string_too_short": "It is empty.",
    "string_too_long": "It is too long: the most is {max_length:,} characters.",
    "too_long": "There are too many: the most is {max_length:,}.",
    "greater_than_equal": "It must be {ge:,} or more.",
    "less_than_equal": "It must be {le:,} or less.",
    "string_unicode": "It holds a broken character.",
    "string_pattern_mismatch": "It is not written in the way that this field takes.",
}


def plainly(problem: ErrorDetails) -> str:
    if words := _PROBLEMS.get(problem["type"]):
        return words.format_map(problem.get("ctx", {}))
    said = problem["msg"].removeprefix("Value error, ").removesuffix(".")
    return f"{re.sub(r'^(Input|String|List) should', 'It must', said)}."
