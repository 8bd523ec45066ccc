import os
import tomllib
from dataclasses import fields
from pathlib import Path
from unittest.mock import Mock

import pytest

from deskhand.config.paths import DesktopPaths
from deskhand.config.settings import Settings, config_file, load_settings
from deskhand.errors import Code, ToolError


def error_of(environ=None, **flags):
    with pytest.raises(ToolError) as caught:
        load_settings(environ or {}, **flags)
    assert caught.value.code is Code.INVALID_ARGUMENT
    return caught.value.message


def test_flags_beat_variables_which_beat_the_file_which_beats_defaults():
    config_file().write_text('desktop = "file"\nmodel = "file"\nmax_steps = 5')
    variables = {"DESKHAND_DESKTOP": "variable", "DESKHAND_MODEL": "variable"}

    settings = load_settings(variables, desktop="flag", model=None)

    assert settings == Settings(desktop="flag", model="variable", max_steps=5)


def test_an_empty_variable_is_unset_and_a_false_one_is_not():
    config_file().write_text('model = "file"\ntext_only = true')
    settings = load_settings({"DESKHAND_MODEL": " ", "DESKHAND_TEXT_ONLY": "No"})
    assert (settings.model, settings.text_only) == ("file", False)


def test_variables_add_blocks_and_lift_none():
    config_file().write_text('blocked_apps = ["gimp"]')
    variables = {"DESKHAND_BLOCKED_APPS": " xterm, my bank,", "DESKHAND_UNBLOCKED_APPS": "*"}

    settings = load_settings(variables)

    assert (settings.blocked_apps, settings.unblocked_apps) == (("gimp", "xterm", "my bank"), ())


def test_a_providers_key_picks_no_model():
    assert load_settings({"ANTHROPIC_API_KEY": "made-up", "OPENAI_API_KEY": "x"}) == Settings()


def test_numbers_and_switches_may_be_quoted():
    config_file().write_text('version = "1"\nmax_steps = "5"\ntext_only = "True"')
    assert load_settings({}) == Settings(max_steps=5, text_only=True)


def test_a_file_saved_on_windows_is_read():
    config_file().write_bytes('\ufeffversion = 1\r\nblocked_apps = ["Büro"]\r\n'.encode())
    assert load_settings({}).blocked_apps == ("Büro",)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'\nmodel = "open', "cannot be read as UTF-8 TOML"),
        (b"\nmodel = bare", "line 2"),
        (b"max_steps = 1\nmax_steps = 2\n", "line 2"),
        ('model = "x"'.encode("utf-16"), "cannot be read as UTF-8 TOML"),
        ('model = "é"'.encode("cp1252"), "cannot be read as UTF-8 TOML"),
        (b"a = " + b"[" * 5000, "cannot be read as UTF-8 TOML"),
        (b"version = 2", "has version 2; this Deskhand reads 1"),
        (b'modle = "x"', "has no setting 'modle'. The settings are desktop, model,"),
        (b'[deskhand]\nmodel = "x"', "has no setting 'deskhand'"),
        (b'desktop = ""', "The desktop name '' (desktop in"),
        (b"model = 4", "must be text in quotes"),
        (b'text_only = "maybe"', "must be true or false"),
        (b"max_steps = true", "must be a whole number"),
        (b"max_steps = 1.5", "must be a whole number"),
        (b"blocked_apps = [1]", "must be a list of app names"),
        (b"blocked_apps = 1", "must be a list of app names"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_file_is_named_with_the_cause(content, cause):
    config_file().write_bytes(content)
    assert str(config_file()) in error_of()
    assert cause in error_of()


def test_a_file_that_cannot_be_opened_is_not_taken_for_none():
    config_file().mkdir()
    assert error_of() == f"{config_file()} cannot be read: Is a directory."


@pytest.mark.parametrize("text", ["0", "-1", "1.5", "1e3", "ten", "²", "9" * 5000], ids=len)
def test_a_bad_number_is_blamed_on_its_source(text):
    assert error_of({"DESKHAND_MAX_STEPS": text}).startswith("DESKHAND_MAX_STEPS must be a whole")
    assert error_of(max_seconds=text).startswith("--max-seconds must be a whole")


@pytest.mark.parametrize("name", ["", "..", "a/b", "-x", ".x", "two words", "é", "a\nb", "x" * 41])
def test_a_bad_desktop_name_is_refused(name):
    assert error_of(desktop=name).startswith(f"The desktop name {name!r} (--desktop) must be")


def test_the_model_key_is_never_shown():
    assert "made-up" not in repr(load_settings({"DESKHAND_MODEL_KEY": "made-up"}))
    for line in ("model_key = made-up", 'model_key = ["made-up"]'):
        config_file().write_text(line)
        assert "made-up" not in error_of()


def test_files_follow_xdg_unless_a_home_is_chosen(monkeypatch):
    with monkeypatch.context() as patch:
        patch.delenv("DESKHAND_HOME")
        patch.setenv("HOME", "/home/alex")
        patch.setenv("XDG_CONFIG_HOME", "/config")
        patch.setenv("XDG_DATA_HOME", "relative, so ignored")
        patch.setenv("XDG_STATE_HOME", "")
        assert config_file() == Path("/config/deskhand/config.toml")
        assert str(DesktopPaths("a").home) == "/home/alex/.local/share/deskhand/desktops/a/home"
        assert str(DesktopPaths("a").socket) == "/home/alex/.local/state/deskhand/run/a/socket"

        patch.setenv("DESKHAND_HOME", "~/all")
        paths = config_file(), *vars(DesktopPaths("a")).values()
        assert all(path.is_relative_to("/home/alex/all") for path in paths)


def test_the_manual_has_every_setting():
    manual = (Path(__file__).parents[3] / "docs" / "settings.md").read_text()
    assert [each.name for each in fields(Settings) if f"| `{each.name}` |" not in manual] == []


@pytest.mark.parametrize(
    ("in_file", "flags", "gets_it"),
    [
        ('model = "anthropic:a"', {}, False),
        ('model = "anthropic:a"\nmodel_key_for = "anthropic"', {}, True),
        ('model = "anthropic:a"\nmodel_key_for = "anthropic"', {"model": "anthropic:b"}, True),
        ('model = "anthropic:a"\nmodel_key_for = "http://localhost:1"', {}, False),
        ('model = "anthropic:a"', {"model": "openai:a"}, False),
        ('model = "anthropic:a"', {"model": "b", "model_url": "http://localhost:1"}, False),
        ('model = "qwen3:8b"', {"model_url": "http://localhost:1"}, True),
        ('model_url = "http://localhost:1/"', {"model": "b"}, True),
        ('model_url = "http://localhost:1"', {"model_url": "http://localhost:2"}, False),
        # As Settings once left it, when flags named the server.
        ("", {"model": "b", "model_url": "http://localhost:1"}, True),
        ("", {"model": "anthropic:a"}, False),
        ('model = "qwen3"', {"model": "bedrock:a"}, False),
        ('model_key_for = "google"', {"model": "google:a"}, True),
        ('model_key_for = "google"', {"model": "openai:a"}, False),
    ],
)
def test_a_stored_key_goes_only_to_its_own_provider(in_file, flags, gets_it):
    config_file().write_text(f'model_key = "made-up"\n{in_file}')
    assert load_settings(**flags).model_key == ("made-up" if gets_it else "")


def test_a_cap_is_an_amount_that_has_one_meaning():
    for text in ("0.5", "$0.50", ".5", "0,50"):
        assert load_settings(max_cost=text).max_cost == 0.5
    for text in ("1,000", "-1", "nan", "inf", "5 euros"):
        assert error_of(max_cost=text).startswith("--max-cost must be an amount")


def test_the_file_is_parsed_once_and_no_change_to_it_is_missed(monkeypatch):
    monkeypatch.setattr(tomllib, "loads", parse := Mock(wraps=tomllib.loads))
    config_file().write_text('model = "first"\nshare = ["~/work"]')
    assert [load_settings({}, model=flag).model for flag in ("flag", None)] == ["flag", "first"]
    assert parse.call_count == 1

    before = config_file().stat()
    config_file().write_text('model = "later"\nshare = ["~/work"]')
    os.utime(config_file(), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert load_settings({}).model == "later"
    monkeypatch.setenv("HOME", "/elsewhere")
    assert load_settings({}).share == ("/elsewhere/work",)
