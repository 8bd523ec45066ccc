"""Builds the Control UI into the wheel. For an editable install, scripts/setup builds it."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ControlUI(BuildHookInterface):
    def initialize(self, version, build_data):
        if version == "editable":
            return
        if not shutil.which("npm"):
            raise SystemExit("Building Deskhand's Control UI needs Node 18 or newer, with npm.")
        # In a copy, so that a checkout keeps its own node_modules.
        self._scratch = tempfile.TemporaryDirectory()
        web = Path(self._scratch.name, "web")
        shutil.copytree(Path(self.root, "web"), web, ignore=shutil.ignore_patterns("node_modules"))
        subprocess.run(["npm", "ci", "--omit=dev", "--loglevel=error"], cwd=web, check=True)
        subprocess.run(["npm", "run", "build", "--", "--outDir=bundle"], cwd=web, check=True)
        build_data["force_include"][str(web / "bundle")] = "deskhand/gateway/static"
