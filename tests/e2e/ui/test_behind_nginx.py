"""deploy/nginx.conf, with only its names, ports and certificate changed."""

import os
import shutil
import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from e2e.ui import showing
from playwright.sync_api import expect
from support.chat_model import Turn
from support.waiting import eventually

CONFIGURATION = Path(__file__).parents[3] / "deploy" / "nginx.conf"


@pytest.fixture
def ports():
    """Bound and not listening, which keeps them from others and lets a server have them."""
    with ExitStack() as stack:
        held = [stack.enter_context(socket.socket()) for _ in range(3)]
        for each in held:
            each.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            each.bind(("127.0.0.1", 0))
        yield [each.getsockname()[1] for each in held]


@pytest.fixture
def nginx(ports, tmp_path):
    def is_listening():
        assert process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", ports[0])) == 0

    certify = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    files = "-keyout privkey.pem -out fullchain.pem"
    subprocess.run(f"{certify} {files}".split(), cwd=tmp_path, check=True)
    site = CONFIGURATION.read_text()
    for old, new in {
        ":7878;": f":{ports[1]};",
        ":7879;": f":{ports[2]};",
        "listen 443": f"listen 127.0.0.1:{ports[0]}",
        "example.org": "localhost",  # Chromium takes all of its subdomains for loopback.
        "/etc/ssl/deskhand": str(tmp_path),
    }.items():
        assert old in site
        site = site.replace(old, new)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (tmp_path / "nginx.conf").write_text(
        "daemon off; master_process off; pid pid; error_log stderr; events {}\n"
        f"http {{ access_log off; {scratch}\n{site}}}"
    )
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    with subprocess.Popen([program, "-e", "stderr", "-p", tmp_path, "-c", "nginx.conf"]) as process:
        try:
            eventually(is_listening)
            yield
        finally:
            process.kill()


@pytest.mark.slow
def test_chat_desktop_portals_and_files(nginx, ports, serve, model, open_tab, desktop, tmp_path):
    origin = f"https://deskhand.localhost:{ports[0]}"
    gateway = serve(
        *(*model.flags, *showing.SHARE_VITE, "--public-url", origin),
        *("--portal-port", str(ports[2]), "--portal-url", f"https://*.apps.localhost:{ports[0]}"),
        port=ports[1],
    )
    tab = open_tab(gateway, None)
    live = showing.hear_vite(tab)
    tab.page.goto(gateway.link)
    tab.send("Show me both apps")
    turn = Turn(model)
    showing.start_vite(turn, "First")
    turn.use("screen", action="desktop_show")
    showing.paint(desktop.call, "blue")
    showing.expect_colour(tab, "blue")

    portal_id = showing.open_portal(turn, "Shop")
    turn.use("screen", action="portal_show", portalId=portal_id)
    expect(showing.portal_heading(tab)).to_have_text("First")
    tab.until(lambda: live)
    showing.write_heading(turn, "Second")
    expect(showing.portal_heading(tab)).to_have_text("Second")
    address = f"https://{portal_id}.apps.localhost:{ports[0]}/"
    assert [frame.url for frame in tab.page.main_frame.child_frames] == [address]
    with tab.page.context.expect_page() as opened:
        tab.page.get_by_role("link", name="Open in a new tab").click()
    expect(opened.value.get_by_role("heading")).to_have_text("Second")
    opened.value.close()
    assert open_tab(gateway, "stranger", origin=origin).page.goto(address).status == 401

    turn.request.stream("Both are")
    expect(tab.messages).to_contain_text("Both are")
    turn.request.say(" there.")
    (tmp_path / "large.bin").write_bytes(content := os.urandom(5_000_000))
    tab.press("Files")
    tab.upload(tmp_path / "large.bin")
    assert tab.download("large.bin").path().read_bytes() == content
    tab.upload(tmp_path / "large.bin")
    expect(tab.pane("files")).to_contain_text("is already there")
