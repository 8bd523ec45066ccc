"""Which rows have run: a file of JSON lines that only grows, so that a kill loses none."""

import hashlib
import json
import os
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path

from deskhand.errors import Code, ToolError
from deskhand.locks import exclusive

FORMAT_VERSION = 1


class RowState(StrEnum):
    NOT_RUN = "not run"
    UNSURE = "unsure"
    """It began, and nobody saw it end."""

    FAILED = "failed"
    ACHIEVED = "achieved"


@dataclass(frozen=True)
class RowResult:
    state: RowState = RowState.NOT_RUN
    summary: str = ""
    values: Mapping[str, str] = field(default_factory=dict)
    """What the routine read."""


def keys_of(rows: Iterable[Mapping[str, str]]) -> list[str]:
    """A row is known by its values, wherever it moves. Equal rows are counted."""
    seen, keys = Counter[str](), []
    for values in rows:
        text = unicodedata.normalize("NFC", json.dumps(values, sort_keys=True, ensure_ascii=False))
        digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]
        seen[digest] += 1
        keys.append(f"{digest}-{seen[digest]}")
    return keys


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._results: dict[str, RowResult] = {}
        self._listed: set[str] = set()
        """The rows that the file held when it was last run."""

        data = path.read_bytes()
        whole, end, torn = data.rpartition(b"\n")
        self._read(whole.split(b"\n") if data else [])
        if torn:  # By a power cut. What it would have begun has not run.
            os.truncate(path, len(whole + end))

    def result(self, key: str) -> RowResult:
        return self._results.get(key, RowResult())

    def may_be_changed(self, keys: list[str]) -> list[str]:
        """Those that are new, if a row that has run is missing: they may be that row, edited."""
        missing = (self.result(key).state for key in self._listed.difference(keys))
        if not any(state in (RowState.ACHIEVED, RowState.UNSURE) for state in missing):
            return []
        return [key for key in keys if key not in self._listed and key not in self._results]

    def begin(self, keys: list[str]) -> None:
        if not self._path.stat().st_size:
            self._append({"version": FORMAT_VERSION})
        # A row that has run stays listed until new rows were accepted in its absence.
        if not self._listed.issuperset(keys):
            self._append({"rows": keys})

    def note(self, key: str, result: RowResult) -> None:
        self._append({"row": key, **asdict(result)})
        self._results[key] = result

    def _append(self, entry: Mapping[str, object]) -> None:
        with self._path.open("a", encoding="ascii") as file:
            file.write(json.dumps(entry) + "\n")
            file.flush()
            os.fsync(file.fileno())

    def _read(self, lines: list[bytes]) -> None:
        for number, line in enumerate(lines, 1):
            try:
                entry = json.loads(line)
                if number == 1:
                    if entry["version"] != FORMAT_VERSION:
                        raise self._unusable(f"is not of version {FORMAT_VERSION}")
                elif "rows" in entry:
                    self._listed = set(entry["rows"])
                else:
                    self._results[entry["row"]] = RowResult(
                        RowState(entry["state"]), entry["summary"], dict(entry["values"])
                    )
            except (ValueError, KeyError, TypeError):
                raise self._unusable(f"is damaged on line {number}") from None

    def _unusable(self, problem: str) -> ToolError:
        return ToolError(
            Code.INVALID_ARGUMENT,
            f"{self._path} {problem}, so it is not known which rows have run.",
            "No row ran, and the file is left as it is.",
        )


@contextmanager
def open_journal(path: Path) -> Iterator[Journal]:
    """For this process alone. Raises ToolError, or OSError."""
    path.touch(0o600)
    with exclusive(path, 1):
        yield Journal(path)
