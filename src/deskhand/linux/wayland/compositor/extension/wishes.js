// Whether the person asked for a window that comes up by itself.
//
// Nothing ties a window to its cause once D-Bus has started the app. So in doubt it stays behind:
// that costs the person a click, where the other mistake would cost them their keys.
import Clutter from "gi://Clutter";
import Meta from "gi://Meta";
import Shell from "gi://Shell";
import { lineage, now } from "./processes.js";

// Deskhand calls every second while it acts.
const AT_WORK_SECONDS = 2;
const CLICK_SECONDS = 3;
const LAUNCHER_SECONDS = 1;
const CLICK_TO_FOCUS = 0;
const { BUTTON_PRESS, BUTTON_RELEASE, KEY_PRESS, TOUCH_END } = Clutter.EventType;

export class Wishes {
  constructor() {
    this.agentsPids = new Set();
    this.launched = new Set();
    this.began = now();
    this.askedAt = this.usedShellAt = -Infinity;
    this.tracker = Shell.WindowTracker.get_default();
    this.tracker.connectObject("startup-sequence-changed", (_, start) => this.onStart(start), this);
    global.stage.connectObject("captured-event", (_, event) => this.onShellEvent(event), this);
    global.display.connectObject(
      "accelerator-activated",
      () => {
        this.askedAt = now();
      },
      this,
    );
  }

  stop() {
    for (const each of [this.tracker, global.stage, global.display]) each.disconnectObject(this);
  }

  noteAction(pids) {
    for (const pid of pids) this.agentsPids.add(pid);
    this.actedAt = now();
  }

  /** A click may open something, such as a link. Who types on wants to stay where they are. */
  noteInput() {
    const type = Clutter.get_current_event()?.type();
    if (type === BUTTON_PRESS) this.askedAt = now();
    if (type === KEY_PRESS) this.askedAt = -Infinity;
  }

  onShellEvent(event) {
    if ([BUTTON_RELEASE, KEY_PRESS, TOUCH_END].includes(event.type())) this.usedShellAt = now();
    return Clutter.EVENT_PROPAGATE;
  }

  onStart(start) {
    const id = start.get_application_id()?.split("/").at(-1);
    if (!start.get_completed() && now() < this.usedShellAt + LAUNCHER_SECONDS)
      this.launched.add(id);
  }

  include(window, theirs) {
    if (window.find_root_ancestor() === theirs.find_root_ancestor()) return true;
    if (this.launched.has(this.appOf(window))) return true;
    const isAtWork = now() < this.actedAt + AT_WORK_SECONDS;
    // Their own app, or what they started from a terminal. The agent may have opened a file in it.
    if (window.get_pid() === theirs.get_pid()) return !isAtWork;
    const parents = lineage(window.get_pid()).map(({ pid }) => pid);
    const nearest = parents.find((pid) => pid === theirs.get_pid() || this.agentsPids.has(pid));
    if (nearest) return !this.agentsPids.has(nearest);
    const isAsked = now() < this.askedAt + CLICK_SECONDS && this.askedAt > this.actedAt;
    return isAsked && !isAtWork && !this.isAgents(window);
  }

  noteArrival(window) {
    this.launched.delete(this.appOf(window));
  }

  appOf(window) {
    return (window && this.tracker.get_window_app(window)?.get_id()) ?? "";
  }

  isAgents(window) {
    const until = this.actedAt + AT_WORK_SECONDS;
    return lineage(window.get_pid()).some(
      ({ pid, started }) => this.agentsPids.has(pid) || (this.began <= started && started < until),
    );
  }

  /** For those whose focus follows the pointer. */
  pointAt(window) {
    if (!window || Meta.prefs_get_focus_mode() === CLICK_TO_FOCUS) return false;
    const [left, top] = global.get_pointer();
    const { x, y, width, height } = window.get_frame_rect();
    return x <= left && left < x + width && y <= top && top < y + height;
  }
}
