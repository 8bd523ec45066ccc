import pytest
from support.driver import element
from support.fake.toolkit import button

from deskhand.routines.format.dump import write
from deskhand.routines.format.parse import parse
from deskhand.routines.messages import BeginRecording, EndRecording


@pytest.fixture
def files(form, desktop_state):
    """The folder that holds the workspace, a share, and a file that is in neither."""
    form.add(button("Attach", None, "takes files"))
    root = desktop_state.workspace.parent
    desktop_state.shares.append(root / "shared")
    for name in ("workspace/a.txt", "workspace/b.txt", "shared/c.txt", "private.txt"):
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).touch()
    (root / "workspace/link.txt").symlink_to(root / "private.txt")
    return root.resolve()


def refusal(desktop, code, element_id, text):
    return desktop.fails(code, "perform", action="upload", elementID=element_id, text=text)


def test_a_share_counts_only_where_the_desktop_is_confined(
    files, form, desktop_state, desktop, ids
):
    paths = f"a.txt\n\n{files}/shared/c.txt\n"
    refusal(desktop, "DENIED", ids("Attach"), paths)
    desktop_state.is_confined = True
    assert desktop.do("upload", ids("Attach"), text=paths).startswith("Gave 2 files to button")
    assert form.had("uploaded") == [[files / "workspace/a.txt", files / "shared/c.txt"]]


def test_one_bad_path_uploads_nothing(files, form, desktop, ids):
    for outside in ("../private.txt", "link.txt", str(files / "private.txt"), "../missing.txt"):
        assert "is outside" in refusal(desktop, "DENIED", ids("Attach"), f"a.txt\n{outside}")
    for name, why in (("x.txt", "does not exist"), (".", "is no file"), (" ", "needs text")):
        assert why in refusal(desktop, "INVALID_ARGUMENT", ids("Attach"), name)
    assert form.events == []


def test_an_upload_is_recorded_with_its_path_as_a_parameter(files, form, desktop):
    desktop.request(BeginRecording())
    desktop.do("upload", element(desktop.read(), "Attach"), text="a.txt")
    text = write(desktop.request(EndRecording("", {"file": "a.txt"}, ())).routine)
    assert '- upload: ${file}\n    into: button "Attach"' in text
    assert parse(text, "test").steps[-1].verb == "upload"
