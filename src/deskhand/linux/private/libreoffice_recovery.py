"""LibreOffice takes a stopped desktop for a crash, and then starts with a recovery dialog."""

import re
from pathlib import Path

SETTINGS = ".config/libreoffice/4/user/registrymodifications.xcu"
_WITHOUT_A_BACKUP = re.compile(
    rb'^<item oor:path="/org\.openoffice\.Office\.Recovery/RecoveryList">'
    rb'.*"TempURL" oor:op="fuse"><value></value>.*</item>\n',
    re.MULTILINE,
)


def forget_empty_recoveries(home: Path) -> None:
    """A document that it has a backup of is still offered, so no work is lost."""
    settings = home / SETTINGS
    if settings.is_file():
        kept, forgotten = _WITHOUT_A_BACKUP.subn(b"", settings.read_bytes())
        if forgotten:
            draft = settings.with_suffix(".new")
            draft.write_bytes(kept)
            draft.replace(settings)
