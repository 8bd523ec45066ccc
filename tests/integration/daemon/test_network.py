"""What a confined desktop reaches, among servers of the test's own."""

import base64
import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from support.commands import deskhand, path_with
from support.model_server import ModelServer, call, finish
from support.tasks import attended, command
from support.waiting import eventually

from deskhand.agent.approvals import ApprovalPolicy, Decision
from deskhand.config.addresses import Address
from deskhand.config.paths import DesktopPaths
from deskhand.config.settings import load_settings
from deskhand.errors import ToolError
from deskhand.gateway.listener import listen
from deskhand.ipc.messages import RunCommand
from deskhand.ipc.protocol import Call


class Server(ThreadingHTTPServer):
    """Notes each request. It serves as a proxy too."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.seen, self.credentials = [], set()
        self.port = self.server_port
        self.address = f"127.0.0.1:{self.port}"
        self.url = f"http://{self.address}/"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append(self.path)
        self.server.credentials.add(self.headers["Proxy-Authorization"])
        target = self.path.partition("?to=")[2]
        self.send_response(302 if target else 200)
        self.send_header("Location", target)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"<title>Reached</title><h1>Reached</h1>")

    def do_POST(self):
        self.server.seen.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.do_GET()

    def do_CONNECT(self):
        self.server.seen.append(self.path)
        self.send_response(200)
        self.end_headers()
        self.close_connection = False

    def log_message(self, *_):
        pass


@pytest.fixture
def servers():
    made = [Server(), Server()]
    yield made
    for server in made:
        server.shutdown()
        server.server_close()


@pytest.fixture
def run(portal, desktop):
    return lambda command: portal.call(desktop.client.request, RunCommand(command, 30, False, True))


def test_the_machines_ports_are_closed_until_opened_and_its_own_for_good(servers, serve, run):
    first, second = servers
    gateway = serve()
    said = run(f"curl -s {first.url} localhost:{first.port}")
    assert f"{first.address} is closed" in said
    assert f"--reach {first.address}" in said
    assert not first.seen
    assert "closed" not in run("curl -s localhost:8123")

    deskhand("call", "list_windows", "--reach", f"localhost:{first.port}")
    assert "Reached" in run(f"curl -s {first.url}")
    assert "Reached" not in run(f"curl -s {second.url}")

    deskhand("call", "list_windows", "--reach", "localhost")
    assert "Reached" in run(f"curl -s {second.url}")
    said = run(f"curl -s localhost:{gateway.port}/healthz; echo status $?")
    assert "status 7" in said
    assert "cannot be opened" in said


def test_a_given_page_opens_and_its_redirect_does_not(servers):
    first, second = servers
    said = deskhand("call", "open_urls", json.dumps({"urls": [f"{first.url}?to={second.url}"]}))
    assert first.seen
    assert not second.seen
    assert f"{second.address} is closed" in said


def test_an_agent_needs_an_approval(servers, portal, desktop, run):
    first, second = servers
    asked, answers = [], [None, Decision.DENY, Decision.ONCE, Decision.ALWAYS]

    async def approve(request):
        asked.append((request.kind, request.subject))
        return answers.pop(0)

    def wants(port):
        address = Address("localhost", port)
        portal.call(ApprovalPolicy(approve=approve).for_addresses, desktop.client, [address])

    opening = Call("open_urls", {"urls": [first.url]})
    with pytest.raises(ToolError, match=f"nobody answered.*--reach {first.address}"):
        portal.call(ApprovalPolicy(approve=approve).request, desktop.client, opening)
    with pytest.raises(ToolError, match="did not allow"):
        wants(first.port)
    run(f"curl -s {first.url}")
    assert not first.seen

    wants(first.port)
    wants(first.port)
    assert "Reached" in run(f"curl -s {first.url}")
    assert load_settings().reach == ()
    # The desktop's own server needs no approval, though the machine has one on that port.
    run(f"{sys.executable} -m http.server {second.port} &>/dev/null & echo $! >pid")
    run(f"until curl -s {second.url}; do sleep 0.02; done")
    wants(second.port)
    assert len(asked) == 3
    run(f"kill $(cat pid); while curl -s {second.url}; do sleep 0.02; done")
    wants(second.port)
    assert asked[-1] == ("address", f"localhost:{second.port}")
    assert load_settings().reach == (second.address,)


def test_a_routine_from_the_command_line_gives_its_addresses(servers, deskhand_home):
    first, _ = servers
    (deskhand_home / "routines").mkdir()
    (deskhand_home / "routines/look.yaml").write_text(
        "version: 1\nparameters:\n  page:\nsteps:\n  - visit: ${page}\n  - wait-for: Reached\n"
    )
    assert "Achieved" in deskhand("routine", "run", "look", "--set", f"page={first.url}")


def test_a_goal_opens_its_own_address_and_no_other(servers):
    first, second = servers

    def model():
        assert "Reached" in (yield call("open_urls", urls=[first.url]))
        yield call("open_urls", urls=[second.url])
        yield finish("Saw both.")

    with ModelServer(model()) as server:
        result = command("run", f"Look at localhost:{first.port}.", *server.flags)

    assert first.seen
    assert not second.seen
    assert f"--reach {second.address}" in result.stdout


def test_the_terminal_says_where_a_name_leads(servers):
    first, second = servers

    def model():
        assert "Reached" in (yield call("open_urls", urls=[first.url]))
        yield call("open_urls", urls=[f"http://shop.localhost:{second.port}/"])

    with ModelServer(model()) as server, attended("run", "Look", *server.flags) as (run, terminal):
        terminal.answer("[y]es, until it stops; [a]lways; [n]o: ", "y")
        terminal.answer("[n]o: ", "n")
        assert "did not allow" in run.communicate(timeout=60)[0]
    assert f"shop.localhost:{second.port}? That is {second.address}," in terminal.shown.decode()
    assert first.seen
    assert not second.seen


def test_a_no_holds_for_every_name_of_the_address(servers, portal, desktop):
    asked = []

    async def approve(request):
        asked.append(request.subject)
        return Decision.DENY

    policy = ApprovalPolicy(approve=approve)
    for name in ("shop.localhost", "other.localhost", "127.0.0.1"):
        with pytest.raises(ToolError, match="did not allow"):
            portal.call(policy.for_addresses, desktop.client, [Address(name, servers[0].port)])
    assert len(asked) == 1


def test_rules_that_cannot_be_kept_current_leave_no_way_out(monkeypatch, tmp_path, run):
    broken, nft = tmp_path / "broken", shutil.which("nft", path=f"{os.defpath}:/usr/sbin")
    monkeypatch.setenv("PATH", path_with(tmp_path, nft=f'[ ! -e {broken} ] && exec {nft} "$@"'))
    assert "tap0" in run("cat /proc/net/route")
    broken.touch()
    with listen("127.0.0.1", 0, ""):  # As a Gateway does, whose port the rules must close.
        eventually(lambda: "tap0" not in run("cat /proc/net/route"))
        broken.unlink()
        eventually(lambda: "tap0" in run("cat /proc/net/route"))


def test_the_chat_agent_asks_by_a_card(servers, gateway, model):
    first, _ = servers
    owner, fetch = gateway.connect(), f"curl -s {first.url}"
    owner.send("Fetch it")
    turn = model.reply_to(model.next(), "workspace_bash", command=fetch)
    assert f"{first.address} is closed" in turn.latest

    turn.call("workspace_bash", command=fetch, reach=[first.address])
    approval = owner.event("approval.requested")["approval"]
    assert first.address in approval["presentation"]["title"]
    assert not first.seen
    owner.call("approval.resolve", id=approval["id"], kind="plugin", decision="allow-once")
    assert "Reached" in model.next().latest


@pytest.mark.parametrize("browser", ["chromium", pytest.param("firefox", marks=pytest.mark.slow)])
def test_a_proxy_carries_what_is_public_and_keeps_its_credential(
    browser, servers, monkeypatch, run, desktop
):
    proxy, closed = servers
    monkeypatch.setenv("DESKHAND_BROWSER", browser)
    monkeypatch.setenv("DESKHAND_PROXY", f"http://ada:made%40up@{proxy.address}")
    assert "Reached" in run("curl -s -d sent http://shop.example/cart")
    assert "Reached" in run("curl -sp http://shop.example:8443/inner")
    assert proxy.seen == ["sent", "http://shop.example/cart", "shop.example:8443", "/inner"]
    assert f"Basic {base64.b64encode(b'ada:made@up').decode()}" in proxy.credentials

    proxy.seen.clear()
    for host in (
        closed.address,
        f"localhost:{closed.port}",
        f"[::ffff:7f00:1]:{closed.port}",
        "db",
    ):
        for tunnel in ("", "-p"):
            assert "is closed" in run(f"curl -s {tunnel} --noproxy '' http://{host}/")
    assert not proxy.seen + closed.seen

    desktop.call("open_urls", urls=["http://shop.example/page"])
    assert "http://shop.example/page" in proxy.seen
    assert "made" not in run("env; cat /proc/[0-9]*/cmdline")
    assert "made" not in DesktopPaths("main").log.read_text()
    monkeypatch.setenv("DESKHAND_PROXY", f"http://{closed.address}")
    assert "not started with the proxy" in deskhand("call", "list_windows", status=1)


def test_other_hosts_in_a_network_of_the_tests_own():
    apart = ["unshare", "--net", "--mount", "--map-root-user"]
    if subprocess.run([*apart, "true"], check=False).returncode:
        pytest.skip("No network namespace can be had here.")
    script = Path(__file__).parents[2] / "support/little_internet.py"
    environment = os.environ | {"PATH": f"{os.environ['PATH']}:/usr/sbin"}
    told = subprocess.check_output([*apart, sys.executable, script], env=environment, timeout=100)
    at_first, said, opened = json.loads(told)

    public = ["tcp public.example 80", "udp public.example 80", "tcp public.example 81"]
    assert at_first == public
    assert "--reach 192.168.7.2:80" in said
    assert opened == [
        *public,
        *("tcp 192.168.7.2 80", "udp 192.168.7.2 80"),
        *("tcp ::ffff:192.168.7.2 80", "udp ::ffff:192.168.7.2 80"),
        *("tcp wiki.example 80", "udp wiki.example 80"),
        *("tcp 100.64.7.2 80", "udp 100.64.7.2 80", "tcp 100.64.7.2 81"),
        *("tcp 11.0.0.1 80", "udp 11.0.0.1 80", "tcp 11.0.0.1 81"),
    ]
