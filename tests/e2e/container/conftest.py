import json
import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from e2e.ui.conftest import browser, open_tab  # noqa: F401
from support.chat_model import ChatModel
from support.commands import PIPES
from support.gateway import Client
from support.little_internet import MACHINE, little_internet

AS_PERSON = str(Path(__file__).with_name("as-person"))
SCRIPT = Path(__file__).parents[3] / "scripts/container"


class Container:
    """scripts/container, as a person runs it. They have a `folder` to share."""

    origin = "http://127.0.0.1:7878"

    def __init__(self, folder):
        self.folder = folder
        self.variables = {}
        self._started = []

    def command(self, *arguments):
        variables = (f"{name}={value}" for name, value in self.variables.items())
        bash = os.environ.get("CONTAINER_BASH", "bash")
        return [AS_PERSON, *variables, bash, str(SCRIPT), *map(str, arguments)]

    def __call__(self, *arguments, status=0):
        done = subprocess.run(self.command(*arguments), input="", cwd=self.folder, **PIPES)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def call(self, tool, *flags, **arguments):
        return self("call", tool, json.dumps(arguments), *flags)

    def start(self, *arguments):
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True}
        self._started.append(subprocess.Popen(self.command(*arguments), cwd=self.folder, **options))
        return self._started[-1]

    def serve(self, *flags):
        self.process = self.start("serve", *flags)
        self.link = next(line.strip() for line in self.process.stdout if "#signin=" in line)

    def connect(self):
        """As the owner, by the link."""
        auth = {"bootstrapToken": self.link.partition("#signin=")[2]}
        return Client(self.origin.replace("http", "ws")).sign_in(None, auth=auth)

    def change_argument(self, pattern, new):
        """Between the script and Podman."""
        change = f'for each; do shift; set -- "$@" "${{each/#{pattern}/{new}}}"; done'
        engine = self.folder / "podman"
        engine.write_text(f'#!/bin/bash\n{change}\nexec /usr/bin/podman "$@"\n')
        engine.chmod(0o755)
        self.variables["PATH"] = f"{self.folder}:/usr/bin"

    def podman(self, *arguments):
        return subprocess.check_output([AS_PERSON, "podman", *arguments], text=True)

    def remove(self):
        self.podman("rm", "--force", "--ignore", "--time", "0", "deskhand")
        self.podman("volume", "rm", "--force", "deskhand")
        for process in self._started:
            process.communicate()


@pytest.fixture(scope="session", autouse=True)
def _neighbours():
    with little_internet():
        yield


@pytest.fixture
def container():
    with TemporaryDirectory(prefix="my files, ") as folder:
        os.chown(folder, 4321, 4321)
        container = Container(Path(folder))
        container.remove()
        yield container
        container.remove()


@pytest.fixture
def model():
    model = ChatModel(MACHINE)
    yield model
    model.close()
