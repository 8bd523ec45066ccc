"""The files and folders that a goal names, as the person's shell would find them."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

_MOST_WORDS = 12
_LONGEST_PATH = 1024
_QUOTES = dict(zip("\"'`“‘„«「", "\"'`”’“»」", strict=True))
# Chinese and Japanese put no space around a name.
_UNSPACED = "\u3000-\u9fff\uff00-\uffef"
_START = re.compile(
    rf"(?:^|(?<=[\s(\[<=,;*{''.join(_QUOTES)}])|(?<=:)(?!//)|(?<=[{_UNSPACED}])(?![{_UNSPACED}/]))\S"
)
_END = re.compile(
    rf"(?=[.:!?]*(?:$|[\s)\]>,;*…—{''.join(_QUOTES.values())}]))|(?<![{_UNSPACED}/])(?=[{_UNSPACED}])"
)
_SPELLED_OUT = re.compile(r"(\.\.?|~|\$HOME|file://)?/")
_SUFFIX = re.compile(r"[^/\s.]\.[A-Za-z0-9]{1,8}$")
_DOCUMENT = re.compile(
    r"\w[^/@=]*\.(txt|md|rtf|pdf|epub|[ct]sv|json|xml|ya?ml|html?|docx?|xlsx?|pptx?|f?od[tspg]|png"
    r"|jpe?g|gif|webp|bmp|tiff?|svg|xcf|mp[34]|wav|ogg|zip|ics|eml)",
    re.IGNORECASE,
)
_SAVING = re.compile(r"\b(sav(e|ing)|export|write|store|put|create|download)", re.IGNORECASE)


class GoalFile(NamedTuple):
    words: str
    """As the goal has it."""

    path: Path
    """Absolute. Once it is found, it has no link in it."""

    @property
    def exists(self) -> bool:
        return _exists(self.path)

    @property
    def is_spelled_out(self) -> bool:
        """Unlike a bare name, which may as well be an attachment's or one on a site."""
        return bool(_SPELLED_OUT.match(self.words))

    @property
    def folder(self) -> Path:
        """The nearest one that exists."""
        return next(filter(os.path.isdir, (self.path, *self.path.parents)))


def files_named_in(goal: str, here: Path) -> list[GoalFile]:
    found = list(dict.fromkeys(_scan(goal, here)))
    # Beside another place, a new file's bare name does not tell which of the two is meant.
    names_a_place = "workspace" in goal.casefold() or any(each.folder != here for each in found)
    return [e for e in found if e.exists or "/" in e.words or not names_a_place]


def _scan(goal: str, here: Path) -> Iterator[GoalFile]:
    saving, taken = _SAVING.search(goal), 0
    for start in (match.start() for match in _START.finditer(goal)):
        if start < taken or goal[start] in _QUOTES:
            continue
        line = goal[start : start + _LONGEST_PATH].partition("\n")[0]
        may_be_new = bool(saving and saving.start() < start)
        quoted, is_closed, _ = line.partition(_QUOTES.get(goal[start - 1 : start], "\n"))
        found = _whole(quoted, here, may_be_new) if is_closed else None
        if found := found or _leading(line, here, may_be_new):
            taken = start + len(found.words)
            if (real := Path(os.path.realpath(found.path))) != Path("/"):
                yield found._replace(path=real)


def _whole(words: str, here: Path, may_be_new: bool) -> GoalFile | None:
    """Quotes tell where a name ends, unless they hold a sentence."""
    if "/" not in words and not _SUFFIX.search(words):
        return None
    file = _located(words, here)
    return file if file.exists or (_SUFFIX.search(words) and _is_new(file, may_be_new)) else None


def _leading(line: str, here: Path, may_be_new: bool) -> GoalFile | None:
    """The longest that exists, or a new one in it. Only the disk tells if a space is part of it."""
    text = " ".join(line.split(" ")[:_MOST_WORDS])
    texts = (text[: end.start()] for end in _END.finditer(text, 1))
    files = [_located(each, here) for each in texts if "/" in each or _SUFFIX.search(each)]
    best = None
    for file in files:
        folder, _, name = file.words.rpartition("/")
        is_one_name = not re.search(r"(?<!\\)\s", name)
        is_deeper = not best or len(folder) >= len(best.words)
        has_folder = not re.search(r"\s", folder) or _exists(file.path.parent)
        is_new = is_one_name and is_deeper and has_folder and _is_new(file, may_be_new)
        if is_new or (file.exists and not file.words.endswith("/.")):
            best = file
    if best and not (best.exists or _SUFFIX.search(best.words)):
        # The name may go on after a space, so only its folder is sure.
        return _located(f"{best.words.rpartition('/')[0]}/", here)
    return best


def _is_new(file: GoalFile, may_be_new: bool) -> bool:
    """Whether it is a file to be made, and not a site's route or a slash between words."""
    if file.words.startswith("/"):
        is_in_home = Path.home() in file.path.parents[:-1]  # Which the container may not have.
        return is_in_home or file.folder == file.path.parent or len(file.folder.parts) > 2
    if file.is_spelled_out:
        return True
    has_folder = _exists(file.path.parent)
    return may_be_new and has_folder and bool(_DOCUMENT.fullmatch(file.path.name))


def _located(words: str, here: Path) -> GoalFile:
    text = unquote(words.removeprefix("file://")) if words.startswith("file:///") else words
    text = re.sub(r"\\([ ()'&])", r"\1", text).replace("\0", "")  # As a terminal pastes a path.
    text = re.sub(r"^(~|\$HOME)(?=/)", lambda _: str(Path.home()), text)
    return GoalFile(words, here / text)


def _exists(path: Path) -> bool:
    return os.path.exists(path)  # noqa: PTH110 (Path's raises where access is denied)
