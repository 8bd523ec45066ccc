from pathlib import Path

import deskhand
from deskhand.desktop.read import guidance


def test_shipped_guidance_is_valid_and_short():
    files = list(Path(deskhand.__file__).with_name("guidance").glob("*.toml"))
    assert {"calculator", "browser", "file-dialogs", "discord", "spotify", "x"} <= {
        f.stem for f in files
    }
    assert all(len(guidance.load(file).text) < 500 for file in files)
