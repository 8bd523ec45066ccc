import pytest

from deskhand.desktop.actions.export.tabular import as_csv


@pytest.mark.parametrize("text", ["-5", "-1,234.50", "-0,5 €", "-$3", "+2.5%", "-1e-3", "-", "a=b"])
def test_numbers_and_plain_texts_stay_as_they_are(text):
    assert as_csv([[text]], ",") == f'"{text}"\r\n'


@pytest.mark.parametrize(
    "text", ["=A1", " =A1", "\t1", "@SUM(1)", "-1+2", "+cmd|x!A0", "-A1", "+4930123456", "\uff1dA1"]
)
def test_what_a_spreadsheet_would_compute_is_marked_as_text(text):
    assert as_csv([[text]], ",") == f'"\'{text}"\r\n'


@pytest.fixture
def export(desktop, desktop_state):
    desktop_state.workspace.mkdir()
    desktop.open("editor")
    desktop.do("fill", target="Text", text="sum;note\n-4;=B1")
    return {"action": "export", "target": "Text"}


def test_a_text_is_written_as_it_is_unless_a_spreadsheet_will_open_it(desktop, export):
    plain, table = (desktop.send("perform", {**export, "text": e}) for e in ("a.txt", "b/a.csv"))
    with open(plain.files[0], newline="") as one, open(table.files[0], newline="") as other:  # noqa: PTH123
        assert one.read() == "sum;note\n-4;=B1"
        assert other.read() == '"sum","note"\r\n"-4","\'=B1"\r\n'


def test_no_file_is_replaced_or_written_elsewhere(desktop, desktop_state, export, tmp_path):
    workspace = desktop_state.workspace
    (workspace / "kept.txt").write_text("mine")
    (workspace / "link.txt").symlink_to(tmp_path / "new.txt")
    (workspace / "out").symlink_to(tmp_path)
    for name in ("kept.txt", "link.txt"):
        assert "replaces no file" in desktop.fails(
            "INVALID_ARGUMENT", "perform", **export, text=name
        )
    for name in ("out/new.txt", "../new.txt", str(tmp_path / "new.txt")):
        desktop.fails("DENIED", "perform", **export, text=name)
    assert "no .xlsx" in desktop.fails("INVALID_ARGUMENT", "perform", **export, text="a.xlsx")
    assert (workspace / "kept.txt").read_text() == "mine"
    assert not list(tmp_path.iterdir())
