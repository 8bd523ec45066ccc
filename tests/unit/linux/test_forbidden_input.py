import os
from unittest.mock import patch

import pytest

from deskhand.errors import ToolError
from deskhand.linux.forbidden_input import check_press
from deskhand.tree.node import Node

REFUSED = {
    "en": ["Paste", "Copy Link", "Cut", "Copy to Clipboard"],
    "de": [
        "Paste",
        "Einfügen",
        "Ausschneiden",
        "Link-Adresse kopieren",
        "Inhalte einfügen...",
        "Unformatierten Text einfügen",
        "Als Klartext einfügen",
    ],
    "ja": ["貼り付け(P)", "リンクをコピー(C)", "切り取り", "形式を選択して貼り付け(S)..."],
    "fr": ["Coller", "Copier le lien", "Coller sans mise en forme"],
    "sv": ["Klistra in", "Klipp ut"],
}
ALLOWED = {
    "en": ["Copy to…", "Copyright", "Einfügen"],
    "de": ["Zeile einfügen", "Textfeld einfügen", "Einfügen...", "Kopieren nach …", "Speichern"],
    "ja": ["指定先にコピー…", "絵文字を挿入(E)", "保存(S)"],
    "fr": ["Collections", "Copier vers…"],
    "sv": ["Infoga emoji"],
}


def is_refused(language, label, role="menuitem"):
    try:
        with patch.dict(os.environ, LANGUAGE=language, LC_ALL="C"):
            check_press(Node(1, role, label))
    except ToolError:
        return True
    return False


@pytest.mark.parametrize("language", REFUSED)
def test_clipboard_commands_are_known_in_the_apps_language(language):
    labels = [*REFUSED[language], *ALLOWED[language]]
    assert [each for each in labels if is_refused(language, each)] == REFUSED[language]


def test_a_dialogs_insert_button_is_no_paste():
    assert not is_refused("de", "Einfügen", "button")
    assert is_refused("fr", "Coller", "button")
