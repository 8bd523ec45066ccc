// All that the extension offers, on the Shell's own connection to the session bus.
import Gio from "gi://Gio";
import GLib from "gi://GLib";
import { FocusKeeper } from "./focus.js";
import { Painter } from "./painter.js";
import { readText, runs } from "./processes.js";
import { allWindows, describe, numberOf } from "./windows.js";

const PATH = "/org/deskhand/Shell";
const INTERFACE = `<node><interface name="org.deskhand.Shell1">
  <method name="Installation"><arg type="s" direction="out"/></method>
  <method name="List"><arg type="s" direction="out"/></method>
  <method name="Capture"><arg type="u" name="window"/><arg type="ay" direction="out"/></method>
  <method name="KeepFocus"><arg type="au" name="pids"/><arg type="b" direction="out"/></method>
</interface></node>`;

export class Service {
  constructor(folder) {
    this.installation = JSON.parse(readText(folder.get_child("installation.json").get_path()));
    this.keeper = new FocusKeeper();
    this.painter = new Painter();
    this.exported = Gio.DBusExportedObject.wrapJSObject(INTERFACE, this);
    this.exported.export(Gio.DBus.session, PATH);
  }

  close() {
    this.exported.unexport();
    this.exported = null;
    this.keeper.stop();
    this.painter.stop();
  }

  /** Anyone may ask which files were loaded. */
  Installation() {
    return this.installation.checksum;
  }

  ListAsync(_, call) {
    this.answer(call, "(s)", () =>
      JSON.stringify({ windows: allWindows().reverse().map(describe), losses: this.keeper.losses }),
    );
  }

  CaptureAsync([number], call) {
    this.answer(call, "(ay)", () => {
      const window = allWindows().find((each) => numberOf(each) === number);
      if (!window) throw new Error("There is no such window.");
      return this.painter.capture(window);
    });
  }

  KeepFocusAsync([pids], call) {
    this.answer(call, "(b)", (caller) => {
      this.keeper.keep([caller, ...pids]);
      for (const window of allWindows()) {
        if (pids.includes(window.get_pid())) this.painter.wake(window);
      }
      return true;
    });
  }

  async answer(call, signature, operation) {
    try {
      const caller = await pidOf(call.get_sender());
      if (this.exported && runs(caller, this.installation.command)) {
        call.return_value(new GLib.Variant(signature, [await operation(caller)]));
      } else {
        call.return_dbus_error("org.freedesktop.DBus.Error.AccessDenied", "Only Deskhand may ask.");
      }
    } catch (error) {
      call.return_dbus_error("org.freedesktop.DBus.Error.Failed", String(error));
    }
  }
}

function pidOf(sender) {
  return new Promise((resolve, reject) => {
    Gio.DBus.session.call(
      "org.freedesktop.DBus",
      "/org/freedesktop/DBus",
      "org.freedesktop.DBus",
      "GetConnectionUnixProcessID",
      new GLib.Variant("(s)", [sender]),
      null,
      Gio.DBusCallFlags.NONE,
      -1,
      null,
      (bus, result) => {
        try {
          resolve(bus.call_finish(result).deepUnpack()[0]);
        } catch (error) {
          reject(error);
        }
      },
    );
  });
}
