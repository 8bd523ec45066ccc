"""Opening, reading and saving a spreadsheet in the real Calc."""

import re
import zipfile

from deskhand.errors import Code, ToolError
from deskhand.linux.private.home import SKELETON
from support.driver import window_id
from support.waiting import eventually

# A private desktop's Calc would ask whether to keep the format.
_KEEP_FORMAT = (
    '<item oor:path="/org.openoffice.Office.Common/Save/Document">'
    '<prop oor:name="WarnAlienFormat" oor:op="fuse"><value>false</value></prop></item>'
)
GERMAN_NUMBERS = (
    '<item oor:path="/org.openoffice.Setup/L10N">'
    '<prop oor:name="ooSetupSystemLocale" oor:op="fuse"><value>de-DE</value></prop></item>'
)
_REWRITING = re.compile(r"<item [^\n]*(AutoInput|AutoCorrect)[^\n]*\n")
PROFILE = ".config/libreoffice/4/user/registrymodifications.xcu"


def set_up_profile(desktop, home=None, more=""):
    """In another home, it completes and corrects what is typed, as it does out of the box."""
    desktop.call("list_windows")
    text = (SKELETON / "home" / PROFILE.removeprefix(".config/")).read_text()
    text = text.replace("</oor:items>", f"{_KEEP_FORMAT}{more}</oor:items>")
    profile = (home or desktop.home) / PROFILE
    profile.parent.mkdir(parents=True, exist_ok=True)
    profile.write_text(_REWRITING.sub("", text) if home else text)


def open_file(desktop, name, *options):
    desktop.start("localc", "--nologo", *options, name, title=name)
    return first_read(desktop, name)


def first_read(desktop, name):
    def read():
        listing = desktop.call("list_windows")
        if found := re.search(rf'Window: "{re.escape(name)}.*\n.*\n.*', listing):
            text = desktop.read(windowID=window_id(found[0]))
            return re.search("^sheet ", text, re.MULTILINE) and text
        return None

    return eventually(read)


def whole(desktop, **arguments):
    pages = [desktop.read(**arguments)]
    while cursor := re.search(r'Go on with read_screen_ax cursor "(\w+)"\.$', pages[-1], re.M):
        pages.append(desktop.read(cursor=cursor[1]))
    return "\n".join(pages)


def save(desktop, path):
    before = path.stat().st_mtime_ns
    try:
        desktop.do("shortcut", shortcut="ctrl+s")
    except ToolError as error:
        if error.code is not Code.NOT_RESPONDING:  # It is, while it saves a million rows.
            raise
    eventually(lambda: path.stat().st_mtime_ns != before and zipfile.is_zipfile(path))
