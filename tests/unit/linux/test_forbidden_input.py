import os
from unittest.mock import patch

import pytest

from deskhand.errors import ToolError
from deskhand.linux.forbidden_input import check_accelerator, check_press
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
    "en": ["Copy to…", "Copyright", "Kata sandi"],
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


@pytest.mark.parametrize(
    "label", ["Einfügen", "Wklej", "Prilepiť", "הדבק", "粘贴(P)", "चिपकाएँ (P)", "Bandika"]
)
def test_and_in_a_language_that_the_environment_does_not_name(label):
    assert is_refused("en", label)


def test_a_menus_plain_commands_tell_the_language_of_its_others():
    menu = Node(0, "menu")
    labels = ("Couper", "Coller sans mise en forme", "Copier le lien", "Collections")
    menu.children = [Node(label, "menuitem", label, parent=menu) for label in labels]
    for each in menu.children[:-1]:
        with pytest.raises(ToolError):
            check_press(each)
    check_press(menu.children[-1])


def test_a_menu_item_is_known_by_its_keys():
    for bindings in ("p;<Alt>e:p;<Primary>v", ";;<Control>x", "Ctrl+C", "Strg+V"):
        with pytest.raises(ToolError):
            check_accelerator(bindings)
    for bindings in ("", "v;<Alt>e:v;", "<Primary><Shift>c", "Alt+V", "Ctrl+Comma"):
        check_accelerator(bindings)


def test_a_dialogs_insert_button_is_no_paste():
    assert not is_refused("de", "Einfügen", "button")
    assert is_refused("fr", "Coller", "button")
