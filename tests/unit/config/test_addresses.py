import pytest

from deskhand.config.addresses import Address, address_of, addresses_in, parse_address
from deskhand.config.settings import load_settings
from deskhand.errors import ToolError


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("LocalHost", ("localhost", 0)),
        ("wiki.corp:8080", ("wiki.corp", 8080)),
        ("10.1.0.0/16", ("10.1.0.0/16", 0)),
        ("10.1.0.0/16:443", ("10.1.0.0/16", 443)),
        ("fd00::1", ("fd00::1", 0)),
        ("[::1]:3000", ("::1", 3000)),
        ("3com.example", ("3com.example", 0)),
    ],
)
def test_an_entry_of_reach(text, expected):
    assert parse_address(text) == expected


@pytest.mark.parametrize(
    "text",
    ["http://a", "a:0", "a:65536", "a:", "*", "a b", "10.1.2.3/8", "10.1", "8080", "1.2.3.999"],
)
def test_a_bad_entry_is_named(text):
    with pytest.raises(ToolError, match="DESKHAND_REACH has") as refusal:
        load_settings({"DESKHAND_REACH": f"localhost, {text}"})
    assert repr(text) in refusal.value.message


def test_the_flag_adds_to_the_variable():
    settings = load_settings({"DESKHAND_REACH": "a, b:1"}, reach=["c,d"])
    assert settings.reach == ("a", "b:1", "c", "d")


@pytest.mark.parametrize("url", ["socks5://a:made-up@b", "a:made-up@b:1", "http://a:made-up/x@b"])
def test_a_bad_proxy_is_refused_without_its_credential(url):
    with pytest.raises(ToolError, match="DESKHAND_PROXY must be") as refusal:
        load_settings({"DESKHAND_PROXY": url})
    assert "made-up" not in refusal.value.message
    assert "made-up" not in repr(load_settings({"DESKHAND_PROXY": "http://a:made-up@b"}))


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        ("Open http://localhost:3000/a?to=x, then stop.", [("localhost", 3000)]),
        ("See (https://Wiki.corp).", [("wiki.corp", 443)]),
        ("Go to localhost:8080. Then 192.168.1.1.", [("localhost", 8080), ("192.168.1.1", 80)]),
        ("At nas.lan:5000/files or [::1]:81", [("nas.lan", 5000), ("::1", 81)]),
        ("http://ada:made-up@10.0.0.5:81/", [("10.0.0.5", 81)]),
        ("Save report.txt at 10:30 as ada:1234, version 1.2.3.4.5, for ada@localhost", []),
        ("localhost.evil.example and localhost:99999", []),
        ("https://a.example/?to=http://10.0.0.5/&b=localhost:22", [("a.example", 443)]),
        ("https://a.example#10.0.0.5 or a.example/?to=10.0.0.5", [("a.example", 443)]),
        ("https://a.example://x=10.0.0.5", [("a.example", 443)]),
        ("http://a.example\\@10.0.0.5/", [("a.example", 80)]),
        ('"http://a:1/x","http://b:2/y"', [("a", 1), ("b", 2)]),
    ],
)
def test_the_addresses_in_a_goal(goal, expected):
    assert addresses_in(goal) == [Address(*each) for each in expected]


def test_a_url_leads_where_a_browser_would_go():
    assert address_of("http://a.example\\@10.0.0.5/") == ("a.example", 80)
