"""Long texts beside a bare paste, and reads of big pages beside small ones."""

import itertools
import subprocess
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks import workloads
from benchmarks.contenders import Act
from benchmarks.stage import Stage, until
from benchmarks.timing import OURS, Row, Samples, interleave, require
from evals.web.apps import Component

_MOST_RUNS = 5
_READS_A_VISIT = 3
_NUMBERS = itertools.count(1000)


def _characters(number: int) -> str:
    return (f"{number} " + "The quick brown fox, and the lazy dog! " * 2600)[:99_999] + "."


def _lines(number: int) -> str:
    return "\n".join(f"{'    ' * (n % 3)}total_{n} = add([{number}, {n}])" for n in range(2000))


def pasting(stage: Stage, runs: int) -> Iterator[Row]:
    runs = min(runs, _MOST_RUNS)
    stage.page = (workloads.APPS / "textarea.html").read_text()
    area = _Editor(stage, stage.url, "Draft", lambda: stage.state.get("text"))
    yield area.compare("Fill 100,000 characters", "A text area", _characters, runs)
    yield area.compare("Fill 2,000 lines", "A text area", _lines, runs)
    with Component("monaco") as app:
        app.start_with(live=True)
        monaco = _Editor(stage, app.address, "Editor content", lambda: app.state.get("text"))
        yield monaco.compare("Fill 2,000 lines", "Monaco", _lines, runs)


class _Editor:
    def __init__(self, stage: Stage, address: str, name: str, held: Callable[[], object]) -> None:
        self._stage, self._name, self._held = stage, name, held
        stage.ours.call("open_urls", urls=[address])
        stage.ours.call("wait", until=name)
        self._read = stage.ours.call("read_screen_ax").text

    def compare(self, measure: str, on: str, make: Callable[[int], str], runs: int) -> Row:
        ways = {OURS: self._fill, "paste": self._paste}

        def trial(way: str, samples: Samples) -> None:
            self._fill("Short", Samples())  # Both replace the same text, with the focus there.
            ways[way](make(next(_NUMBERS)), samples)

        results = interleave({way: partial(trial, way) for way in ways}, runs)
        require("paste" in results, f"A bare paste did not work in {on}.")
        remark = "A bare paste"
        return Row(measure, on, results[OURS], results["paste"], remark=remark, is_baseline=True)

    def _fill(self, text: str, samples: Samples) -> None:
        with samples.timing():
            self._stage.ours.act(self._read, [Act("fill", self._name, text)])
            until(lambda: self._held() == text, 20)

    def _paste(self, text: str, samples: Samples) -> None:
        """From the keys until the page has drawn the text."""
        environment, quiet = self._stage.environment, subprocess.DEVNULL
        xclip = ["xclip", "-selection", "clipboard"]
        with subprocess.Popen(
            [*xclip, "-quiet"], env=environment, stdin=subprocess.PIPE, stderr=quiet
        ) as owner:
            assert owner.stdin
            owner.stdin.write(text.encode())
            owner.stdin.close()
            offered = partial(subprocess.run, [*xclip, "-o"], env=environment, capture_output=True)
            try:
                until(lambda: offered(text=True).stdout == text)
                with samples.timing():
                    self._stage.xdotool("key", "--delay", "0", "ctrl+a", "ctrl+v")
                    until(lambda: self._held() == text, 20)
            finally:
                owner.terminate()


def growth(stage: Stage, runs: int) -> Iterator[Row]:
    def compare(on: str, big: str, small: str, remark: str, content: str) -> Row:
        def visit(page: str, samples: Samples) -> None:
            stage.page = page
            stage.ours.call("open_urls", urls=[stage.url])
            for _ in range(_READS_A_VISIT):
                with samples.timing():
                    read = stage.ours.call("read_screen_ax").text
                require(content in read, f"The read lacks {content!r}:\n{read}")
            stage.ours.call("perform", shortcut="ctrl+w")
            stage.page = ""

        trials = {OURS: partial(visit, big), "small": partial(visit, small)}
        results = interleave(trials, min(runs, 3))
        require("small" in results, f"The small page beside {on} could not be read.")
        measure = "Default read, big and small"
        return Row(measure, on, results[OURS], results["small"], remark=remark, is_baseline=True)

    stage.page = "<title>Blank</title>"
    stage.ours.call("open_urls", urls=[stage.url])  # This tab keeps the browser open.
    big, small = (workloads.catalogue(nodes) for nodes in (50_000, 5_000))
    yield compare("A page of 50,000 nodes", big, small, "5,000 nodes", "Buy 3")
    log = "".join(f"{n:07} The night train left, and all was well.\n" for n in range(105_000))
    # The small one fills the view too.
    yield compare("A 5 MB text file", log[:5_000_000], log[:10_000], "10 KB", "0000003 The night")
