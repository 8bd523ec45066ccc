def test_guidance_comes_once_in_a_conversation(connect):
    first, second = connect(), connect()
    assert "<appGuidance>\nType the whole expression" in first.open("calculator")
    assert "appGuidance" not in first.read()
    assert "appGuidance" in second.read()


def test_peoples_own_guidance(desktop, deskhand_home, site):
    folder = deskhand_home / "guidance"
    folder.mkdir()
    (folder / "mine.toml").write_bytes(
        b'\xef\xbb\xbfsites = ["127.0.0.1"]\r\ntext = "Tick Agree."\r\n'
    )
    (folder / "other.toml").write_text('sites = ["example.org"]\ntext = "Not here."')
    (folder / "broken.toml").write_text('app = "x"\ntext = "Hm."')
    page = desktop.call("open_urls", urls=[site.url("form.html")])
    assert "Tick Agree." in page
    assert "Not here." not in page
    assert "broken.toml was skipped: app: There is no such field" in page
