"""A GTK 3 form, which reports its state to the address given."""

import json
import sys
import time
from urllib.request import urlopen

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

state = {"added": 0, "keys": 0}
reported = {}


def report():
    if state != reported:
        reported.update(state)
        urlopen(sys.argv[1], json.dumps({"at": time.time(), **state}).encode()).close()
    return True


def add(_):
    state["added"] += 1
    count.set_text(f"Added {state['added']} times")


box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=6, margin=12)
for name in ("Name", "Street", "City", "Notes"):
    entry = Gtk.Entry(width_chars=40)
    entry.get_accessible().set_name(name)
    entry.connect("changed", lambda field, name=name: state.update({name: field.get_text()}))
    box.add(Gtk.Label(label=name, xalign=0))
    box.add(entry)
button, count = Gtk.Button(label="Add"), Gtk.Label(label="Added 0 times")
button.connect("clicked", add)
box.add(button)
box.add(count)
window = Gtk.Window(title="Order", child=box)
window.connect("key-press-event", lambda *_: state.update(keys=state["keys"] + 1))
window.show_all()
GLib.timeout_add(300, report)
Gtk.main()
