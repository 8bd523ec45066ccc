"""The libraries mean the same when a command loads them lazily."""

import subprocess
import sys

import pytest

_START = """
import importlib, sys
from deskhand.cli.lazy import load_libraries_lazily
if sys.argv[1] == "lazily":
    load_libraries_lazily()
"""
_NAMES = """
for package in ("mcp", "mcp.server", "openai.types", "openai.types.chat", "anthropic.types.beta"):
    module = importlib.import_module(package)
    passed_on = re.findall(r"\\b(\\w+) as \\1\\b", inspect.getsource(module))
    for name in passed_on or module.__all__:
        value = getattr(module, name)
        print(package, name, type(value).__name__, getattr(value, "__qualname__", ""))
"""


def python(how, code):
    return subprocess.check_output([sys.executable, "-c", _START + code, how], text=True)


def test_the_mcp_server_leaves_out_the_sdks_client():
    loaded = python("lazily", "import deskhand.mcp_server; print(*sys.modules)").split()
    assert "mcp.server.lowlevel" in loaded
    assert not {"mcp.client", "mcp.server.mcpserver"} & set(loaded)


@pytest.mark.slow
def test_every_name_is_what_it_would_have_been():
    code = f"import inspect, re\n{_NAMES}"
    assert (names := python("lazily", code)) == python("as usual", code)
    assert len(names.splitlines()) > 500
