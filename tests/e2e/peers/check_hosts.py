"""Real MCP hosts on a real desktop. Their model is a script, so this tests only the wire."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from support.driver import DESKHAND, element
from support.model_dialects import GenerateContent, Responses
from support.model_server import ModelServer, Raw

PROGRAMS = Path(os.environ["PEERS_CACHE"]) / "node_modules" / ".bin"


def events(*each):
    return Raw("".join(f"data: {json.dumps(event)}\n\n" for event in each), "text/event-stream")


class Gemini:
    def call(self, name, **arguments):
        calls = [(name, f"mcp_deskhand_{name}", arguments | {"wait_for_previous": True})]
        return events(GenerateContent().answer("", calls))

    def end(self):
        answer = GenerateContent().answer("", [])
        answer["candidates"][0]["content"]["parts"] = [{"text": "The end."}]
        return events(answer)

    def command(self, home, model, server):
        settings = {
            "mcpServers": {"deskhand": server | {"trust": True}},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        }
        (home / ".gemini").mkdir()
        (home / ".gemini" / "settings.json").write_text(json.dumps(settings))
        return [
            *("env", "GEMINI_API_KEY=made-up", f"GOOGLE_GEMINI_BASE_URL={model.origin}"),
            *(PROGRAMS / "gemini", "--skip-trust", "--model", "gemini-2.5-pro", "--prompt", "Go"),
        ]


class Codex:
    def call(self, name, **arguments):
        (item,) = Responses().answer("", [(name, name, arguments)])["output"]
        return self._answer(item | {"namespace": "mcp__deskhand"})

    def end(self):
        content = [{"type": "output_text", "text": "The end."}]
        return self._answer({"type": "message", "role": "assistant", "content": content})

    def _answer(self, item):
        return events(
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": Responses().answer("", [])},
        )

    def command(self, home, model, server):
        settings = {
            "model": "scripted",
            "model_provider": "local",
            "model_providers.local.name": "local",
            "model_providers.local.base_url": model.url,
            "analytics.enabled": False,
            "feedback.enabled": False,
            "features.plugins": False,
            "check_for_update_on_startup": False,
            "mcp_servers.deskhand.command": server["command"],
            "mcp_servers.deskhand.args": server["args"],
            "mcp_servers.deskhand.required": True,
            "mcp_servers.deskhand.default_tools_approval_mode": "approve",
            **{f"mcp_servers.deskhand.env.{name}": value for name, value in server["env"].items()},
        }
        (home / ".codex").mkdir()
        lines = (f"{name} = {json.dumps(value)}\n" for name, value in settings.items())
        (home / ".codex" / "config.toml").write_text("".join(lines))
        return [PROGRAMS / "codex", "exec", "--skip-git-repo-check", "Go"]


@pytest.mark.parametrize("host", [Gemini(), Codex()], ids=["gemini", "codex"])
def test_a_host_works_an_app(host, desktop, tmp_path):
    def script():
        form = yield host.call("open_app", bundleId="gtk3-form")
        steps = [{"elementID": element(form, "Agree"), "expect": "checked"}]
        assert "Agree" in (yield host.call("perform_sequence", steps=steps))
        assert "STALE_ELEMENT" in (yield host.call("perform", elementID="e99999"))
        yield host.call("computer_use_screenshot")
        assert "iVBORw0KGgo" in json.dumps(model.requests[-1].body)  # How a PNG begins.
        assert "Waited" in (yield host.call("wait", milliseconds=11_000))
        yield host.end()

    places = {name: os.environ[name] for name in ("DESKHAND_HOME", "XDG_DATA_HOME")}
    server = {"command": DESKHAND, "args": ["mcp"], "env": places}
    with ModelServer(script()) as model:
        done = subprocess.run(
            host.command(tmp_path, model, server),
            cwd=tmp_path,
            env={"PATH": os.environ["PATH"], "HOME": tmp_path},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
        )
    assert (done.returncode, done.stdout.strip()) == (0, "The end.")
    assert desktop.state("gtk3-form")["agree"] is True
