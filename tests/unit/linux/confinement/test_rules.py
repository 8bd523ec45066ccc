"""The rule as a pure function. Nothing here sends a packet."""

from ipaddress import ip_network
from pathlib import Path

import pytest
import yaml

from deskhand.config.addresses import Address, parse_address
from deskhand.errors import ToolError
from deskhand.ipc import reach
from deskhand.ipc.reach import Reachability
from deskhand.linux.confinement.rules import NOT_PUBLIC, Reach


def rule(*opened, **more):
    machine = frozenset(map(ip_network, ("11.0.0.1", "192.168.1.5")))
    return Reach(frozenset(map(parse_address, opened)), machine, frozenset({7878}), **more)


@pytest.mark.parametrize(
    ("access", "hosts"),
    [
        (Reachability.OPEN, "11.0.0.2 172.32.0.1 100.128.0.1 2606:4700::1 ::ffff:11.0.0.2"),
        (Reachability.CLOSED, "127.0.0.1 127.9.9.9 0.0.0.0 ::1 :: ::ffff:127.0.0.1 11.0.0.1"),
        (Reachability.CLOSED, "10.0.0.1 172.31.0.1 192.168.0.1 100.64.0.1 198.18.0.1 224.0.0.251"),
        (
            Reachability.CLOSED,
            "240.0.0.1 fd00::1 ff02::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::",
        ),
        (Reachability.LINK_LOCAL, "169.254.169.254 ::ffff:169.254.169.254 fe80::1 168.63.129.16"),
        (Reachability.NEVER, "10.0.2.2 10.0.2.3 255.255.255.255 0.1.2.3"),
    ],
)
def test_by_default(access, hosts):
    assert {host: rule().judge(host, 80) for host in hosts.split()} == dict.fromkeys(
        hosts.split(), access
    )


def test_an_opening_is_no_wider_than_it_says():
    opened = rule("10.1.0.0/16", "192.168.1.9:80", "127.0.0.1:3000", "169.254.1.1")
    for address in (("10.1.2.3", 22), ("192.168.1.9", 80), ("::1", 3000), ("169.254.1.1", 80)):
        assert opened.judge(*address) is Reachability.OPEN
    for address in (("10.2.0.1", 22), ("192.168.1.9", 81), ("127.0.0.1", 3001), ("11.0.0.1", 3000)):
        assert opened.judge(*address) is Reachability.CLOSED


@pytest.mark.parametrize("everything", ["localhost", "0.0.0.0/0"])
def test_screens_and_deskhands_own_ports_never_open(everything):
    for host in ("127.0.0.1", "11.0.0.1", "192.168.1.5"):
        assert rule(everything).judge(host, 80) is Reachability.OPEN
        assert {rule(everything).judge(host, port) for port in (5900, 6000, 7878)} == {
            Reachability.NEVER
        }
    assert rule("localhost").judge("192.168.1.6", 80) is Reachability.CLOSED


def test_a_proxy_opens_nothing():
    assert rule(has_proxy=True).judge("11.0.0.2", 80) is Reachability.BY_PROXY
    assert rule(has_proxy=True).judge("10.0.0.1", 80) is Reachability.CLOSED


def test_a_link_local_address_that_the_person_gave_stays_closed():
    opened = []

    def keeper(request):
        if isinstance(request, reach.OpenAddresses):
            return opened.extend(request.ranges)
        return [rule().judge(host, request.port) for host in request.hosts]

    given = [Address("169.254.169.254", 80), Address("10.0.0.1", 81), Address("11.0.0.2", 80)]
    with pytest.raises(ToolError, match=r"link-local.*--reach 169\.254\.169\.254:80"):
        reach.open_given(keeper, given)
    assert opened == [("10.0.0.1", 81)]


@pytest.mark.parametrize("has_proxy", [True, False])
def test_a_name_with_no_address_opens_only_by_way_of_a_proxy(has_proxy, monkeypatch):
    monkeypatch.setattr(reach, "ip_addresses", lambda _: [])
    opened = []

    def keeper(request):
        if isinstance(request, reach.OpenAddresses):
            return opened.extend(request.ranges)
        return [rule(has_proxy=has_proxy).judge(host, request.port) for host in request.hosts]

    reach.open_given(keeper, [Address("wiki.corp", 80), Address("shop.example", 80)])
    assert opened == ([("wiki.corp", 80)] if has_proxy else [])
    assert rule("wiki.corp:80").ruleset() == rule().ruleset()


def test_pods_are_kept_from_the_same_ranges():
    manifest = Path(__file__).parents[4] / "deploy/kubernetes/desktops.yaml"
    (policy,) = (
        d for d in yaml.safe_load_all(manifest.read_text()) if d["kind"] == "NetworkPolicy"
    )
    names, internet = policy["spec"]["egress"]
    assert {each["port"] for each in names["ports"]} == {53}
    resolvers = {to["ipBlock"]["cidr"] for to in names["to"] if "ipBlock" in to}
    assert resolvers == {"169.254.20.10/32", "169.254.169.254/32"}
    (block,) = (to["ipBlock"] for to in internet["to"])
    assert block["except"] == [str(each) for each in NOT_PUBLIC if each.version == 4]
