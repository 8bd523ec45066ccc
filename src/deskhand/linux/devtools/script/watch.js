// What changes in the page: when it has settled, which alerts came, and what floats over it.

import { isCutAway, lineage, matches, numberOf, parentOf, shadowOf } from "./dom.js";
import { tidy } from "./roles.js";

const LIVE = "[role=alert], [role=status], [aria-live=polite], [aria-live=assertive]";
const INPUT = [
  "keydown",
  "keyup",
  "input",
  "pointerdown",
  "pointerup",
  "wheel",
  "focusin",
  "scroll",
];
const ALERTS_KEPT = 20;
const MOST_UNSEARCHED = 5000;
const QUIET_MS = 12;
const PAUSE_SHARE = 0.12;
const LONGEST_PAUSE_MS = 400;
const LONGEST_WORK_MS = 30_000;
// An animation this short leads from one state to the next, and is skipped to its end.
const TRANSITION_MS = 700;
// What only restyles or rewrites for longer than this is a spinner or a clock.
const RESTYLING_MS = 250;
// A script that slides or fades something, a step in each frame, is done by then.
const SLIDE_MS = 1200;
// A message may wait this long beside the screen before it slides in.
const TOAST_MS = 600;
// While a page starts, a grid may draw its header at once and its rows on a timer.
const [STARTING_MS, ROWS_MS] = [5000, 300];
// A frame that is hidden, or out of view, gets no animation frames.
const FRAME_MS = 60;

// No timer ever fires in such a document, and hardly any in a hidden one.
const IS_SANDBOXED = matchMedia("(scripting: none)").matches;

const roots = new Set();
const floaters = new Set();
const leavers = new Set();
let unsearched = new Set([document]);
const liveRegions = new Map();
const fadedAt = new WeakMap();
const offstageSince = new WeakMap();
const alerts = [];
let rebuiltAt = 0;
let restyledAt = 0;
let slidAt = 0;
let drawnAt = 0;
let drawnBeforeAt = 0;
let debouncedAt = 0;
let hasNews = false;
let waiters = [];

const observer = new MutationObserver((records) => {
  for (const record of records) {
    const target = record.target;
    const added = [...record.addedNodes].filter((node) => node.nodeType === Node.ELEMENT_NODE);
    for (const element of added)
      unsearched.add(matches(element, "style, link") ? document : element);
    if (unsearched.size > MOST_UNSEARCHED) unsearched = new Set([document]);
    if (record.attributeName === "class") unsearched.add(target);
    if (record.attributeName === "class" && isOnItsWayOut(target)) leavers.add(target);
    if (record.attributeName === "style" && isFloating(target.style)) floaters.add(target);
    if (record.attributeName === "style" && isSliding(target.style)) slidAt = performance.now();
    noteChange(added.length > 0 || (record.attributeName ?? "style") !== "style");
    noteLiveRegions(target.nodeType === Node.TEXT_NODE ? target.parentElement : target, added);
  }
});

function noteChange(isRebuilt) {
  restyledAt = performance.now();
  if (isRebuilt) rebuiltAt = restyledAt;
  hasNews = true;
  for (const wake of waiters) wake(true);
  waiters = [];
}

export function watch(root) {
  if (roots.has(root)) return;
  roots.add(root);
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  root.addEventListener("scroll", () => noteChange(false), { capture: true, passive: true });
  for (const region of root.querySelectorAll(LIVE)) liveRegions.set(region, spoken(region));
}

export function startWatching() {
  watch(document);
  for (const kind of INPUT) {
    addEventListener(kind, () => noteChange(kind !== "scroll"), { capture: true, passive: true });
  }
  addEventListener(TIMER_NEWS, ({ detail }) => {
    debouncedAt = Math.max(debouncedAt, performance.now() + detail);
  });
}

// Milliseconds until the timers that edits have started are over. See `timers.js`.
export function debounceLeft() {
  return Math.max(debouncedAt - performance.now(), 0);
}

export function noteRead() {
  hasNews = false;
}

export function changed(ms) {
  if (hasNews || IS_SANDBOXED) return hasNews;
  return new Promise((resolve) => {
    waiters.push(resolve);
    setTimeout(() => {
      waiters = waiters.filter((each) => each !== resolve);
      resolve(false);
    }, ms);
  });
}

// False if it is still changing after `limitMs`. The longer it has been at work since the input
// of `ageMs` ago, the longer its pauses are: an app that starts up waits on timers and sockets.
export async function settle(ageMs, limitMs) {
  if (IS_SANDBOXED || document.hidden) return true;
  const start = performance.now();
  await nextFrame();
  for (;;) {
    const hasSkipped = skipTransitions();
    const now = performance.now();
    const changedAt = now - start < RESTYLING_MS ? restyledAt : rebuiltAt;
    const worked = rebuiltAt - (start - ageMs);
    const pause = worked < LONGEST_WORK_MS ? Math.min(worked * PAUSE_SHARE, LONGEST_PAUSE_MS) : 0;
    const rowsDue = now < STARTING_MS && awaitsRows() ? rebuiltAt + ROWS_MS : 0;
    const due = Math.max(Math.max(changedAt, start) + QUIET_MS, rebuiltAt + pause, rowsDue);
    for (const each of leavers) if (!isOnItsWayOut(each)) leavers.delete(each);
    if (now - start >= SLIDE_MS) leavers.clear();
    const isComing = leavers.size > 0 || awaitsToast(now);
    const slides = now - start < SLIDE_MS && (slidAt > drawnBeforeAt || isComing);
    const isDrawn = !hasSkipped && !slides && changedAt <= drawnAt;
    if (isDrawn && now >= due) return true;
    if (now - start > limitMs) return false;
    await (isDrawn ? new Promise((resolve) => setTimeout(resolve, due - now)) : nextFrame());
  }
}

function awaitsRows() {
  return document.querySelector("thead + tbody:empty")?.checkVisibility();
}

function nextFrame() {
  return new Promise((resolve) => {
    const draw = () => {
      [drawnBeforeAt, drawnAt] = [drawnAt, performance.now()];
      clearTimeout(timer);
      setTimeout(resolve);
    };
    const timer = setTimeout(draw, FRAME_MS);
    requestAnimationFrame(draw);
  });
}

function skipTransitions() {
  let skipped = false;
  const now = performance.now();
  for (const root of roots) {
    if (!root.isConnected) roots.delete(root);
    for (const animation of root.getAnimations()) {
      const isShort = animation.effect?.getComputedTiming().endTime <= TRANSITION_MS;
      if (isShort && animation.playState === "running" && animation.playbackRate) {
        animation.finish();
        if (animation.transitionProperty === "opacity") fadedAt.set(animation.effect.target, now);
        skipped ||= !/color|shadow/.test(animation.transitionProperty ?? "");
      }
    }
  }
  return skipped;
}

// A script has just faded it out, and takes it away once the skipped transition would have ended.
export function isLeaving(element) {
  return element.style?.opacity === "0" && performance.now() - fadedAt.get(element) < TRANSITION_MS;
}

// Vue and its like keep what has been removed for some frames, under such a class.
function isOnItsWayOut(element) {
  return matches(element, "[class*=-leave-active]") && element.checkVisibility();
}

function isSliding(style) {
  return (
    (style?.height && style.overflow === "hidden") || (style?.opacity > 0 && style.opacity < 1)
  );
}

function isFloating(style) {
  return /^(fixed|absolute|sticky)$/.test(style?.position);
}

export function searchAgain(element) {
  unsearched.add(element);
}

// The whole page is searched once, and after that only what has changed.
export function floatingElements() {
  const searched = new Set(unsearched);
  const search = (holder) => {
    for (const element of [holder, ...holder.querySelectorAll("*")]) {
      if (element.nodeType !== Node.ELEMENT_NODE) continue;
      if (isFloating(getComputedStyle(element))) floaters.add(element);
      if (shadowOf(element)) search(shadowOf(element));
    }
  };
  unsearched.clear();
  for (const holder of searched.has(document) ? [document] : searched) {
    const above = holder.isConnected && holder !== document && parentOf(holder);
    if (holder.isConnected && !(above && lineage(above).some((each) => searched.has(each))))
      search(holder);
  }
  for (const dialog of document.querySelectorAll("dialog[open]")) floaters.add(dialog);
  for (const element of floaters) if (!element.isConnected) floaters.delete(element);
  return [...floaters];
}

const stirred = new Set();

function noteLiveRegions(target, added) {
  const within = added.flatMap((each) => [...each.querySelectorAll(LIVE)]);
  const around = [target, ...added].map((each) => each?.closest?.(LIVE));
  if (target?.nodeType === Node.ELEMENT_NODE && target.childElementCount < 4 && !added.length) {
    within.push(...[...target.children].filter((each) => matches(each, LIVE)));
  }
  const wasStill = !stirred.size;
  for (const region of [...within, ...around]) if (region) stirred.add(region);
  if (wasStill && stirred.size) nextFrame().then(noteAlerts);
}

function noteAlerts() {
  for (const region of stirred) {
    const text = spoken(region);
    const isInner = [...stirred].some((each) => each !== region && region.contains(each));
    if (text && text !== liveRegions.get(region) && !isInner)
      alerts.push({ at: performance.now(), region, text });
    liveRegions.set(region, text);
  }
  stirred.clear();
  alerts.splice(0, alerts.length - ALERTS_KEPT);
  if (alerts.length) onAlert?.();
  for (const region of liveRegions.keys()) if (!region.isConnected) liveRegions.delete(region);
}

function awaitsToast(now) {
  return [...document.querySelectorAll("[role=alert], .alert, .toast")].some((region) => {
    if (region.getBoundingClientRect().left < innerWidth) return false;
    if (!offstageSince.has(region)) offstageSince.set(region, now);
    return now - offstageSince.get(region) < TOAST_MS;
  });
}

// Not what is announced to screen readers alone.
function spoken(region) {
  const shows = region.checkVisibility({ visibilityProperty: true }) && !isPinhole(region);
  // A live region with no role may be a whole panel, which is no message.
  const isMessage =
    matches(region, "[role=alert], [role=status]") ||
    !region.querySelector("tr, li + li, h1, h2, input, [role=option], [role=menuitem]");
  // biome-ignore lint/performance/useDomNodeTextContent: only what shows is wanted.
  return shows && isMessage && region.textContent.length < 2000 ? tidy(region.innerText) : "";
}

function isPinhole(region) {
  return lineage(region)
    .take(3)
    .some((each) => {
      const { width, height, right } = each.getBoundingClientRect();
      const style = getComputedStyle(each);
      const isSpeck = Math.min(width, height) <= 1 && style.overflow !== "visible";
      return right < 0 || isSpeck || isCutAway(style);
    });
}

let onAlert;

// So that they leave the document before it goes.
export function alerted() {
  return new Promise((resolve) => {
    onAlert = resolve;
    if (alerts.length) resolve();
  });
}

// Each once, with its age in milliseconds.
export function takeAlerts() {
  return alerts
    .splice(0)
    .map(({ at, region, text }) => [performance.now() - at, numberOf(region), text]);
}
