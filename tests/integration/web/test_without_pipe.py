"""A Chromium that will not speak on the pipe, as under a policy that forbids it."""

import shutil

import pytest
from support.driver import element
from support.waiting import eventually


@pytest.mark.slow
def test_it_is_started_anew_and_read_through_at_spi(deskhand_home, connect, site):
    folder = deskhand_home / "data" / "applications"
    folder.mkdir(parents=True, exist_ok=True)
    program = folder / "chromium"
    program.write_text(f"""#!/bin/bash
exec {shutil.which("chromium")} "${{@/--remote-debugging-pipe/--no-pings}}" 3>&- 4>&-
""")
    program.chmod(0o755)
    entry = f"[Desktop Entry]\nType=Application\nName=Chromium\nExec={program}\n"
    (folder / "chromium.desktop").write_text(entry)

    desktop = connect()
    page = desktop.call("open_urls", urls=[site.url("form.html")])
    desktop.do("click", element(page, "Plain div", "clickable"))
    eventually(lambda: site.state == {"clicked": "plain div"})
    assert "(1 total)" in desktop.call("list_windows")
