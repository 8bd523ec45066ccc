"""get_active_app_context: what has no tree is read, and clicked where the reply says."""

import json
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import openpyxl
import pytest
from openpyxl.drawing.image import Image as SheetImage
from PIL import Image, ImageDraw
from support import calc
from support.driver import element
from support.waiting import eventually

from deskhand.desktop.policy.masking import MASK


def recognised(reply):
    found = re.findall(r'^text (".*") x=(\d+) y=(\d+)$', reply, re.MULTILINE)
    return {json.loads(text): {"x": int(x), "y": int(y)} for text, x, y in found}


def test_a_canvas_is_read_and_clicked_and_passwords_stay_hidden(desktop, site):
    page = desktop.call("open_urls", urls=[site.url("canvas.html")])
    desktop.do("fill", element(page, "Password"), text="zwieblum-01 Il")
    desktop.do("click", element(page, "Show"))

    reply = desktop.call("get_active_app_context")
    texts = recognised(reply)
    assert 'heading "Harbour map"' in reply
    assert "Harbour map" not in texts
    assert {"Anchor", "Depart", "Refuel now", MASK} <= set(texts)
    assert "blum" not in reply  # Typed by the agent, and drawn on the canvas.
    assert "marigold" not in reply  # Never typed, and revealed in its field.
    desktop.do("click", **texts["Depart"])
    eventually(lambda: site.state == {"pressed": "Depart"})


def test_a_tk_app_is_read_and_clicked(desktop):
    desktop.open("tk-order")
    reply = desktop.call("get_active_app_context")
    assert "No accessibility tree" in reply
    assert "Parcel 4821" in reply
    assert reply.count("</pixelText>") == 1
    desktop.do("click", **recognised(reply)["Hold"])
    eventually(lambda: desktop.journal("tk-order") == [{"pressed": "Hold"}])
    assert {"File", "Edit", "View", "Go", "Parcel tools", "Help"} <= set(recognised(reply))
    desktop.do("click", **recognised(reply)["Go"])
    eventually(lambda: desktop.state("tk-order").get("menu") == "Go")
    assert "onnxruntime" not in str(desktop.process().memory_maps())


@pytest.mark.slow
def test_cells_that_the_tree_has_are_not_repeated(desktop):
    calc.set_up_profile(desktop)
    book = openpyxl.Workbook()
    for row in (["Part", "Stock"], ["Gasket", 4821], ["Washer", 7305]):
        book.active.append(row)
    stamp = Image.new("RGB", (300, 60), "white")
    ImageDraw.Draw(stamp).text((10, 10), "Approved", "black", font_size=30)
    stamp.save(path := desktop.home / "stamp.png")
    book.active.add_image(SheetImage(path), "D6")
    book.save(desktop.home / "parts.xlsx")
    calc.open_file(desktop, "parts.xlsx")

    reply = desktop.call("get_active_app_context")

    assert 'row 2 A="Gasket" B="4821"' in reply
    assert "Approved" in recognised(reply)
    assert not re.search("Stock|Gasket|Washer|4821|7305", " ".join(recognised(reply)))


def test_without_the_extra_the_reply_says_how_to_install_it(unconfined, desktop, tmp_path):
    venv.create(tmp_path, symlinks=True)
    packages = Path(sysconfig.get_path("purelib"))
    for package in packages.iterdir():
        if not package.name.startswith(("rapidocr", "onnxruntime")):
            (tmp_path / package.relative_to(sys.prefix)).symlink_to(package)
    start = [tmp_path / "bin/python", Path(sys.executable).with_name("deskhand"), "call"]
    subprocess.run([*start, "open_app", '{"bundleId": "gtk3-form"}'], check=True)

    reply = desktop.call("get_active_app_context")
    assert 'button "OK"' in reply
    assert "scripts/setup --ocr" in reply
