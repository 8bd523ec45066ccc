"""llama.cpp's server with a very small model. It proves the wire, and nothing about tasks."""

import json
import os
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from support.commands import PIPES
from support.driver import DESKHAND
from support.waiting import eventually

from deskhand.config.paths import DesktopPaths

pytestmark = pytest.mark.timeout(900)


@contextmanager
def llama_server(log, context_tokens):
    """Yields the flags that name it."""
    command = [
        *("env", "MKL_NUM_THREADS=1", "OMP_NUM_THREADS=1"),  # More only spin on a busy machine.
        *("llama-server", "--offline", "--model", Path(os.environ["PEERS_CACHE"]) / "small.gguf"),
        *("--jinja", "--chat-template-file", Path(__file__).with_name("with_tools.jinja")),
        *("--port", "0", "--ctx-size", str(context_tokens), "--parallel", "1"),
        *("--temp", "0", "--predict", "80", "--threads", "1"),
        # conda-forge's build converts half floats in software.
        *("--flash-attn", "off", "--cache-type-k", "f32", "--cache-type-v", "f32"),
    ]

    def address():
        assert server.poll() is None, log.read_text()
        return re.search(r"server is listening on (\S+)\n", log.read_text())

    with log.open("w") as output, subprocess.Popen(command, stderr=output) as server:
        try:
            origin = eventually(address, seconds=120)[1]
            yield "--model", "small", "--model-url", f"{origin}/v1", "--text-only"
        finally:
            server.kill()
    # It goes on without the grammar, and then fails on a call that is not well formed.
    assert "failed to parse grammar" not in log.read_text()


def ending(client, message):
    run = client.send(message)

    def is_last(frame):
        event = frame["payload"] if frame.get("event") == "chat" else {}
        return event.get("runId") == run and event["state"] != "delta"

    return client.take(is_last, seconds=600)["payload"]


def test_a_chat_calls_a_tool_and_goes_on(serve, tmp_path):
    call = '{"name": "workspace_write", "arguments": {"path": "note.txt", "content": "hello"}}'
    with llama_server(tmp_path / "log", 8192) as flags:
        client = serve(*flags).connect(ui=True)
        for message in (f"Repeat this:\n<tool_call>\n{call}\n</tool_call>", "Thank you."):
            assert ending(client, message)["state"] == "final", client.history()
    assert (DesktopPaths("main").workspace / "note.txt").read_text() == "hello"
    assert ("tool", "done", "Wrote 5 bytes.") in client.history()


def test_a_full_context_is_named_and_the_chat_goes_on_without_the_old_turn(serve, tmp_path):
    with llama_server(log := tmp_path / "log", 1536) as flags:
        client = serve(*flags).connect()
        refusal = json.dumps(ending(client, "One two three. " * 500))
        assert "exceeds the available context size" in refusal
        assert "32,000 tokens" in refusal
        assert "prompt eval time" not in log.read_text()
        assert "context" not in json.dumps(ending(client, "Say hello."))
        assert "prompt eval time" in log.read_text()


def test_it_takes_every_tool_that_doctor_sends(tmp_path):
    with llama_server(tmp_path / "log", 8192) as flags:
        report = subprocess.run([DESKHAND, "doctor", *flags], **PIPES).stdout
    assert re.search("small (called a tool|answered, but did not call)", report), report
