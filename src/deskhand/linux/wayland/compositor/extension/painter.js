// Pictures of windows that nobody sees.
import Clutter from "gi://Clutter";
import Gio from "gi://Gio";
import GLib from "gi://GLib";
import Shell from "gi://Shell";

const AWAKE_SECONDS = 30;
const QUIET_MS = 100;
const MOST_WAITS = 10;

export class Painter {
  constructor() {
    this.clones = new Map();
  }

  stop() {
    for (const { clone } of [...this.clones.values()]) clone.destroy();
  }

  /** An app stops drawing a covered window, unless a clone of it is on the stage. */
  wake(window) {
    const source = window.get_compositor_private();
    const awake = this.clones.get(source) ?? this.addClone(source);
    if (awake.timer) GLib.source_remove(awake.timer);
    awake.timer = GLib.timeout_add_seconds(GLib.PRIORITY_DEFAULT, AWAKE_SECONDS, () => {
      awake.clone.destroy();
    });
  }

  addClone(source) {
    const clone = new Clutter.Clone({ source, width: 1, height: 1, opacity: 0 });
    const awake = { clone };
    source.connectObject("destroy", () => clone.destroy(), clone);
    clone.connect("destroy", () => {
      GLib.source_remove(awake.timer);
      this.clones.delete(source);
    });
    global.window_group.add_child(clone);
    this.clones.set(source, awake);
    return awake;
  }

  /** A PNG of the window without its shadow, once its app has caught up with drawing it. */
  async capture(window) {
    this.wake(window);
    const actor = window.get_compositor_private();
    await stillness(actor);
    // Such as in the overview, where it would come out blank.
    if (!actor.mapped || window.minimized) throw new Error("That window is not on the screen.");
    const texture = actor.paint_to_content(window.get_frame_rect()).get_texture();
    const stream = Gio.MemoryOutputStream.new_resizable();
    await new Promise((resolve) => {
      Shell.Screenshot.composite_to_stream(
        texture,
        0,
        0,
        -1,
        -1,
        1,
        null,
        0,
        0,
        1,
        stream,
        (_, result) => resolve(result),
      );
    }).then(Shell.Screenshot.composite_to_stream_finish);
    stream.close(null);
    return stream.steal_as_bytes().toArray();
  }
}

async function stillness(actor) {
  let isDrawing = true;
  const listener = {};
  actor.connectObject(
    "damaged",
    () => {
      isDrawing = true;
    },
    listener,
  );
  for (let waits = 0; isDrawing && waits < MOST_WAITS; waits++) {
    // While it opens, the Shell fades it in.
    isDrawing = actor.opacity < 255;
    await new Promise((resolve) => GLib.timeout_add(GLib.PRIORITY_LOW, QUIET_MS, resolve));
  }
  actor.disconnectObject(listener);
}
