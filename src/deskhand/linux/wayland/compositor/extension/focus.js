// While the agent works, only the person moves the focus or raises a window.
//
// The Shell routes keys on the thread that runs this. So a focus that is given back within the
// signal of its loss costs no key.
import Clutter from "gi://Clutter";
import GLib from "gi://GLib";
import Meta from "gi://Meta";
import { allWindows, isElsewhere } from "./windows.js";
import { Wishes } from "./wishes.js";

const WATCH_SECONDS = 30;
// An X11 app may take a moment to accept the focus.
const RETURN_MS = 500;
const { SPLASHSCREEN } = Meta.WindowType;

export class FocusKeeper {
  constructor() {
    this.losses = 0;
  }

  keep(pids) {
    if (this.lapse) GLib.source_remove(this.lapse);
    else this.start();
    this.lapse = GLib.timeout_add_seconds(GLib.PRIORITY_DEFAULT, WATCH_SECONDS, () => this.stop());
    this.wishes.noteAction(pids);
  }

  start() {
    const { display } = global;
    this.wishes = new Wishes();
    this.theirs = display.focus_window;
    this.order = shownWindows();
    /** The windows that have been shown before. */
    this.known = new Set(allWindows().filter(hasBeenShown));
    /** Those that came up unasked, and have yet to be put back. */
    this.risen = new Set();
    display.connectObject("notify::focus-window", () => this.onFocus(), this);
    display.connectObject("restacked", () => this.onRestacked(), this);
    display.connectObject("window-created", (_, window) => this.watch(window), this);
    display.connectObject("window-demands-attention", (_, window) => this.hush(window), this);
    for (const window of display.list_all_windows()) this.watch(window);
  }

  stop() {
    if (!this.lapse) return;
    for (const source of [this.lapse, this.mending, this.checking]) {
      if (source) GLib.source_remove(source);
    }
    global.display.disconnectObject(this);
    for (const window of global.display.list_all_windows()) this.forget(window);
    this.wishes.stop();
    this.lapse = this.mending = this.checking = this.theirs = this.order = null;
  }

  watch(window) {
    window.connectObject("raised", () => this.onRisen(window), this);
    window.get_compositor_private()?.connectObject("show", () => this.onShown(window), this);
    window.connectObject("notify::user-time", () => this.wishes.noteInput(), this);
    window.connectObject("unmanaging", () => this.forget(window), this);
  }

  forget(window) {
    window.disconnectObject(this);
    window.get_compositor_private()?.disconnectObject(this);
    this.risen.delete(window);
    this.known.delete(window);
    if (window === this.theirs) this.theirs = null;
  }

  onShown(window) {
    if (!this.known.has(window)) this.onRisen(window);
    this.known.add(window);
  }

  onRisen(window) {
    if (this.isMending || this.isWelcome(window)) return;
    this.risen.add(window);
    this.mendSoon();
  }

  onRestacked() {
    if (!this.mending) this.order = shownWindows().filter((each) => this.known.has(each));
  }

  onFocus() {
    const window = global.display.focus_window;
    if (window === this.theirs) return;
    if (this.isWelcome(window) || this.followsFromTheirMove(window)) {
      this.theirs = window;
      this.risen.delete(window);
      this.wishes.noteArrival(window);
    } else {
      this.giveBack();
      this.mendSoon();
      this.checkSoon();
    }
  }

  /** The person's own moves change `theirs`, so any other window with the focus has kept it. */
  checkSoon() {
    this.checking ||= GLib.timeout_add(GLib.PRIORITY_DEFAULT, RETURN_MS, () => {
      const window = global.display.focus_window;
      this.checking = null;
      if (window && this.theirs && window !== this.theirs) {
        this.losses++;
        this.theirs = window;
      }
    });
  }

  isWelcome(window) {
    if (!this.theirs || window === this.theirs || Clutter.get_current_event()) return true;
    return Boolean(window) && this.wishes.include(window, this.theirs);
  }

  /** The Shell passes the focus on after a swipe to another workspace, or as the pointer rests. */
  followsFromTheirMove(window) {
    if (window && this.isIntruding(window)) return false;
    const isOutOfSight = !this.theirs.showing_on_its_workspace() || isElsewhere(this.theirs);
    return isOutOfSight || global.stage.get_grab_actor() || this.wishes.pointAt(window);
  }

  isIntruding(window) {
    return this.risen.has(window) || !this.known.has(window);
  }

  giveBack() {
    const time = global.display.get_current_time_roundtrip();
    if (isElsewhere(this.theirs))
      this.theirs.get_workspace().activate_with_focus(this.theirs, time);
    else this.theirs.focus(time);
  }

  /** Once Mutter has finished with the intruder, and before the next key or frame. */
  mendSoon() {
    this.mending ||= GLib.idle_add(GLib.PRIORITY_HIGH, () => {
      this.isMending = true;
      try {
        // Again, for the order of Alt+Tab and for XWayland's own idea of the focus.
        if (this.theirs) this.giveBack();
        this.restack();
      } finally {
        this.isMending = false;
        this.mending = null;
        this.risen.clear();
        this.onRestacked();
      }
    });
  }

  restack() {
    const shown = shownWindows();
    const wanted = this.order.filter((window) => shown.includes(window));
    for (const window of shown) {
      if (!wanted.includes(window)) wanted.splice(this.placeFor(window, wanted), 0, window);
    }
    const firstAstray = wanted.findIndex((window, index) => window !== shown[index]);
    if (firstAstray >= 0) for (const window of wanted.slice(firstAstray)) window.raise();
  }

  /** An intruder goes on its owner, or else just under the person's window and its owners. */
  placeFor(window, stack) {
    if (window === this.theirs || !this.isIntruding(window)) return stack.length;
    const owner = stack.indexOf(window.get_transient_for());
    if (owner >= 0) return owner + 1;
    const theirs = stack.indexOf(this.theirs?.find_root_ancestor());
    return theirs >= 0 ? theirs : stack.length;
  }

  /** Or the Shell would show the person a banner for each of the agent's windows. */
  hush(window) {
    if (this.wishes.isAgents(window)) window.unset_demands_attention();
  }
}

function hasBeenShown(window) {
  return window.get_compositor_private().visible || window.minimized || isElsewhere(window);
}

function shownWindows() {
  return allWindows(SPLASHSCREEN).filter((window) => !window.is_hidden());
}
