"""`routine run --each`, from the command line down to the replays, which are stood in for."""

import csv
import json
from dataclasses import dataclass, field

import pytest

from deskhand.agent.context import Watcher
from deskhand.agent.outcome import Outcome, Stop
from deskhand.cli import jobs
from deskhand.cli import routine as command
from deskhand.cli.main import build_parser
from deskhand.errors import ToolError
from deskhand.locks import exclusive
from deskhand.routines import store

PASSWORD = "mirthful-quince-71"
PAYING = """\
version: 2
parameters: {payee: Bob, net_amount: 1}
steps:
  - open: bank
  - type: ${payee} ${net_amount}
"""
ROWS = 'payee,net_amount\nZoë,007\n"Lee, ""Al""",1.50\n'
PAID = [("Zoë", "007"), ('Lee, "Al"', "1.50")]


@dataclass
class Bank:
    paid: list = field(default_factory=list)
    stops: dict = field(default_factory=dict)
    """By payee: how that run ends."""

    watcher: Watcher | None = None

    async def replay(self, routine, values, mend):
        values = routine.values(values)
        stop = self.stops.get(values["payee"], Stop.ACHIEVED)
        if stop is not Stop.NOT_READY:
            self.paid.append((values["payee"], values["net_amount"]))
        if stop == "killed":
            raise SystemExit
        figures = {"steps": 1, "seconds": 0, "input_tokens": 0, "output_tokens": 0}
        return Outcome("", summary=stop, stop=stop, values={"receipt": "=1+1"}, **figures)


@pytest.fixture
def bank(monkeypatch):
    bank = Bank()
    monkeypatch.setattr(jobs, "with_toolset", lambda settings, work: work(bank))
    store.save("pay", PAYING)
    return bank


@pytest.fixture
def each(tmp_path, bank):
    def each(data, *flags):
        (tmp_path / "due.csv").write_bytes(data.encode() if isinstance(data, str) else data)
        words = ["routine", "run", "pay", "--each", str(tmp_path / "due.csv"), *flags]
        return command.main(build_parser(words[:1]).parse_args(words))

    return each


@pytest.fixture
def results(tmp_path):
    def column(name):
        with (tmp_path / "due.pay.results.csv").open(encoding="utf-8-sig", newline="") as file:
            return [row[name] for row in csv.DictReader(file)]

    return column


def paying(*payees):
    return "payee,net_amount\n" + "".join(f"{each},1\n" for each in payees)


def payees(bank):
    return "".join(payee for payee, _ in bank.paid)


@pytest.mark.parametrize(
    ("data", "flags"),
    [
        (ROWS, ()),
        ("\ufeff" + ROWS.replace("\n", "\r\n"), ()),
        (ROWS.replace("\n", "\r").rstrip(), ()),
        ('payee;net_amount\nZoë;007\n;\n\n"Lee, ""Al""";1.50\n;\n', ()),
        ('Due in May\n\n Net Amount , Payee,Note,\n007 , Zoë,x,\n1.50, "Lee, ""Al""",,\n', ()),
        (
            'payee\tnet_amount\nZoë\t007\n"Lee, ""Al"""\t1.50'.encode("utf-16"),
            ("--encoding", "utf-16"),
        ),
        (ROWS.encode("cp1252"), ("--encoding", "cp1252")),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_runs(each, bank, data, flags):
    assert each(data, *flags) == 0
    assert bank.paid == PAID


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (ROWS.encode("cp1252"), "line 2: this is not utf-8"),
        ("Zoë,007\n", "a header must name"),
        ("payee,net_amuont\nZoë,007\n", "no column is called net_amount"),
        ("payee,Payee\na,b\n", "also given by another column"),
        (f"{ROWS}Lee, Al,2\n", "line 4: it has 3 of 2 cells"),
        (f"{ROWS}Total: 2\n", "line 4: it has 1 of 2 cells"),
        (f"{ROWS}Total,8.50\n", "line 4: this looks like a total"),
        ("payee,net_amount\n,$\nZoë,1\n", "line 2: payee is empty"),
        (f'{ROWS}"Lee,2\nAl,3\n', "line 4: this is not CSV"),
        (f"{ROWS}Be\x07ll,2\n", "line 4: The value of payee"),
        ("payee\n\n", "no row follows"),
    ],
)
def test_a_fault_anywhere_lets_no_row_run(each, bank, tmp_path, data, cause):
    with pytest.raises(ToolError, match=cause):
        each(data)
    assert (bank.paid, list(tmp_path.glob("due.pay*"))) == ([], [])


def test_an_empty_cell_is_an_empty_text_and_not_the_default(each, bank):
    assert each("payee,net_amount\n,1\nTotal,2\n", "--every-row") == 0
    assert bank.paid == [("", "1"), ("Total", "2")]


def test_rows_are_known_by_their_values_and_equal_ones_are_counted(each, bank, results):
    assert each(paying(*"aba")) == 0
    assert each(paying(*"cbaaa")) == 0
    assert each(paying(*"cbaaa")) == 0
    assert payees(bank) == "abaca"
    assert results("line") == list("23456")


@pytest.mark.parametrize("edit", [("a,007", "a,7"), ("payee,net_amount", "payee,")])
def test_a_finished_row_that_was_edited_runs_only_when_accepted(each, bank, edit):
    rows = "payee,net_amount\na,007\n"
    each(rows)
    with pytest.raises(ToolError, match="line 2: this row is new"):
        each(rows.replace(*edit))
    assert payees(bank) == "a"
    each(rows.replace(*edit), "--accept-changes")
    each(rows)
    assert payees(bank) == "aa"


def test_a_row_that_was_cut_off_or_failed_runs_again_only_when_asked(each, bank, results, tmp_path):
    bank.stops |= {"b": Stop.APP_CHANGED, "c": Stop.NOT_READY, "d": "killed"}
    rows = paying(*"abcde")
    with pytest.raises(SystemExit):
        each(rows)
    assert results("status") == ["achieved", "failed", "not run", "unsure", "not run"]
    with (tmp_path / "due.pay.progress").open("a") as progress:
        progress.write('{"row": "torn by a power c')
    bank.stops.clear()
    assert (each(rows), payees(bank)) == (1, "abdce")
    with pytest.raises(ToolError, match="line 2: no failed or unsure row"):
        each(rows, "--retry", "2")
    assert (each(rows, "--retry", "5"), payees(bank)) == (1, "abdced")
    assert (each(rows, "--retry"), payees(bank)) == (0, "abdcedb")


@pytest.mark.parametrize(("stop", "ran"), [(Stop.APP_CHANGED, "abc"), (Stop.TAKEN_OVER, "a")])
def test_it_gives_up_when_no_row_can_succeed(each, bank, stop, ran):
    bank.stops |= dict.fromkeys("abcde", stop)
    assert (each(paying(*"abcde")), payees(bank)) == (1, ran)


def test_no_row_runs_unless_it_is_known_which_have(each, bank, tmp_path):
    each(paying("a"))
    progress = tmp_path / "due.pay.progress"
    whole = progress.read_text()
    assert json.loads(whole.splitlines()[0]) == {"version": 1}
    for text, cause in ((whole.replace("1", "2", 1), "version 1"), (f"{whole}?\n", "damaged")):
        progress.write_text(text)
        with pytest.raises(ToolError, match=cause):
            each(paying(*"ab"))
        assert progress.read_text() == text
    with exclusive(progress, 0), pytest.raises(ToolError, match="Another command"):
        each(paying(*"ab"))
    progress.unlink()
    with pytest.raises(ToolError, match="may run twice"):
        each(paying(*"ab"))
    assert payees(bank) == "a"


def test_results_stay_text_and_hold_no_password(each, results, tmp_path, capsys):
    store.save("pay", PAYING.replace("steps:", "passwords: [pin]\nsteps:"), replace=True)
    rows = f"payee,net_amount,pin\n@SUM(A1),-5,{PASSWORD}\nme:{PASSWORD},-5+cmd,{PASSWORD}\n"
    assert each(rows, "--json") == 0
    assert results("payee")[0] == "'@SUM(A1)"
    assert (results("net_amount"), results("receipt")) == (["-5", "'-5+cmd"], ["'=1+1"] * 2)
    printed = capsys.readouterr()
    assert [json.loads(line)["line"] for line in printed.out.splitlines()] == [2, 3]
    written = [path.read_text() for path in tmp_path.glob("due.pay.*")]
    assert len(written) == 2
    assert PASSWORD not in "".join((*written, *printed))
