// Runs in KWin 5.27 and 6. A script cannot be called, so it keeps asking Deskhand for requests.

const NAME = "org.deskhand.KWin";
const WATCH_MS = 30000;
const AT_WORK_MS = 2000;
// An X11 app may take a moment to accept the focus.
const RETURN_MS = 500;
// With this much focus stealing prevention, KWin itself turns down every X11 window.
const EXTREME = 4;
const PLASMA = /^(org\.kde\.)?(plasmashell|krunner|kwin|polkit-kde)/;

const isSix = "activeWindow" in workspace;
const ACTIVE = isSix ? "activeWindow" : "activeClient";
const numbers = new Map();
const owners = new Map();
const newcomers = new Set();
let count = 0;
let theirs = workspace[ACTIVE];
let justLeft = null;
let order = [];
let theirLevel = null;
let actedAt = 0;
let isMending = false;
let losses = 0;

function timer(interval, action) {
  const made = new QTimer();
  made.interval = interval;
  made.singleShot = true;
  made.timeout.connect(action);
  return made;
}

/** The lowest first. */
function appWindows() {
  return Array.from(isSix ? workspace.windowList() : workspace.clientList())
    .filter((each) => each.managed && !each.deleted && !each.popupWindow)
    .filter((each) => each.normalWindow || each.dialog || each.utility)
    .filter((each) => !PLASMA.test(each.resourceClass))
    .sort((one, other) => one.stackingOrder - other.stackingOrder);
}

function isElsewhere(window) {
  if (window.onAllDesktops) return false;
  return isSix
    ? !Array.from(window.desktops).includes(workspace.currentDesktop)
    : window.desktop !== workspace.currentDesktop;
}

/** KWin 6 does not tell an X11 window's ID, but finds the window for one. */
function list(x11Ids) {
  const ids = new Map(x11Ids.map((id) => [workspace.getClient(id), id]));
  const isNative = (window) => !/^KWin::(X11|Xwayland)/.test(String(window));
  const numberOf = (window) => (isNative(window) ? numbers : ids).get(window);
  const windows = appWindows().filter(numberOf);
  return windows.reverse().map((window) => {
    const { x, y, width, height } = window.frameGeometry;
    const owner = windows.find((each) => each === window.transientFor);
    const names = [window.desktopFileName, window.resourceClass].map(String);
    return {
      number: numberOf(window),
      pid: Math.max(window.pid, 0),
      title: window.captionNormal || window.caption,
      app_names: Array.from(new Set(names.filter(Boolean))),
      bounds: [x, y, width, height].map(Math.round),
      owner: owner ? numberOf(owner) : null,
      dialog: Boolean(owner) || window.dialog,
      modal: window.modal,
      minimised: window.minimized,
      elsewhere: isElsewhere(window),
      native: isNative(window),
      active: window.active,
    };
  });
}

/** The level is changed only in KWin's memory, and is put back even if Deskhand is killed. */
const watch = timer(WATCH_MS, () => {
  if (options.focusStealingPreventionLevel === EXTREME) {
    options.focusStealingPreventionLevel = theirLevel;
  }
  theirLevel = null;
});

function keepFocus() {
  if (theirLevel === null || options.focusStealingPreventionLevel !== EXTREME) {
    theirLevel = options.focusStealingPreventionLevel;
  }
  options.focusStealingPreventionLevel = EXTREME;
  actedAt = Date.now();
  order = appWindows();
  watch.start();
  return true;
}

function rootOf(window) {
  return window.transientFor ? rootOf(window.transientFor) : window;
}

function isWelcome(window) {
  if (!theirs || !(window.splash || appWindows().includes(window))) return true;
  const isAtWork = Date.now() < actedAt + AT_WORK_MS;
  return rootOf(window) === rootOf(theirs) || (window.pid === theirs.pid && !isAtWork);
}

/** The person's own moves change `theirs`, so any other window with the focus has kept it. */
const check = timer(RETURN_MS, () => {
  const window = workspace[ACTIVE];
  if (theirs && window !== theirs && appWindows().includes(window)) {
    losses++;
    theirs = window;
  }
});

/** KWin routes keys on the thread that runs this, so none comes between. */
function giveBack() {
  isMending = true;
  if (isSix) {
    const open = appWindows();
    const kept = order.filter((each) => open.includes(each));
    const others = open.filter((each) => !kept.includes(each) && !each.transientFor);
    for (const window of kept.concat(others)) workspace.raiseWindow(window);
  }
  workspace[ACTIVE] = theirs;
  isMending = false;
  check.start();
}

// KWin moves the focus just before or just after it tells that a window came or went.
const ageing = timer(0, () => {
  newcomers.clear();
  justLeft = null;
});

function onAdded(window) {
  numbers.set(window, ++count);
  owners.set(window, window.transientFor);
  newcomers.add(window);
  ageing.start();
  if (theirLevel === null || isWelcome(window)) {
    if (theirLevel !== null && appWindows().includes(window)) workspace[ACTIVE] = window;
    if (window.active) theirs = window;
  } else if (window.active || window.stackingOrder > theirs.stackingOrder) {
    giveBack();
  }
  order = appWindows();
}

/** A window that is already there can come forward only at the person's wish. */
function onActivated(window) {
  if (isMending || (window && !numbers.has(window))) return;
  if (newcomers.has(window) && theirLevel !== null && !isWelcome(window)) {
    giveBack();
  } else if (window) {
    justLeft = theirs;
    ageing.start();
    theirs = window;
    order = appWindows();
  }
}

/** After a dialog of theirs, KWin would go to the window that it last activated: an intruder. */
function onRemoved(window) {
  const owner = owners.get(window);
  const wasTheirs = window === theirs || window === justLeft;
  numbers.delete(window);
  owners.delete(window);
  if (window === theirs) theirs = null;
  if (wasTheirs && theirLevel !== null && numbers.has(owner)) workspace[ACTIVE] = owner;
}

for (const window of appWindows()) numbers.set(window, ++count);
workspace[isSix ? "windowAdded" : "clientAdded"].connect(onAdded);
workspace[isSix ? "windowRemoved" : "clientRemoved"].connect(onRemoved);
workspace[isSix ? "windowActivated" : "clientActivated"].connect(onActivated);

// A call that fails is never answered. Deskhand answers within a second.
const retry = timer(2000, () => poll(""));
const leave = timer(WATCH_MS + 5000, () => {
  callDBus("org.kde.KWin", "/Scripting", "org.kde.kwin.Scripting", "unloadScript", NAME);
});

function poll(answer) {
  retry.start();
  callDBus(NAME, "/", NAME, "Next", answer, (text) => {
    leave.start();
    if (!text) return poll("");
    const [id, operation, x11Ids] = JSON.parse(text);
    const result = operation === "list" ? { windows: list(x11Ids), losses } : keepFocus();
    poll(JSON.stringify([id, result]));
  });
}

leave.start();
poll("");
