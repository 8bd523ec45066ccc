// Getting an element ready for real input, and the few changes that no input makes exactly.

import { faceOf, noteClick, offered } from "./describe.js";
import {
  area,
  closedRoots,
  elementAt,
  focusedElement,
  holds,
  isCutAway,
  isEmpty,
  lineage,
  overlap,
  parentOf,
  rectOf,
} from "./dom.js";
import { CONTROL, Labels, roleOf } from "./roles.js";
import { clips, PINHOLE, SEEN } from "./sight.js";
import { codeEditorOf } from "./values.js";

const DRAWN_OVER = /^(entry|password|combobox|spinbox|date|checkbox|radio|slider)$/;
const AIM_MS = 2000;
const MOST = 0.6;
const PLAY_BUTTON = 26;
const SHARES = [0.5, 0.15, 0.85, 0.02, 0.98];

function face(element) {
  const rect = rectOf(element);
  const sight = isBeyondPage(rect) || isClipped(element) ? PINHOLE : SEEN;
  return faceOf(element, rect, new Labels().of(element), sight);
}

function isClipped(element) {
  return lineage(element).some((each) => {
    const box = rectOf(each);
    const style = getComputedStyle(each);
    return isCutAway(style) || (Math.max(box.width, box.height) <= 2 && clips(each, style));
  });
}

function isBeyondPage(rect) {
  return rect.right + scrollX < 0 || rect.bottom + scrollY < 0;
}

// 2 if a click here is the element's own, 1 if it is that of a control which all but fills it, else 0.
function reachAt(element, x, y, hit = elementAt(x, y)) {
  if (!hit) return 0;
  const owners = [element, face(element), new Labels().of(element)];
  const size = (each) => rectOf(each).width * rectOf(each).height;
  let inner;
  for (const each of lineage(hit)) {
    if (owners.includes(each)) return inner ? Number(size(inner) > MOST * size(each)) : 2;
    const role = roleOf(each);
    if (role === "combobox" && holds(each, element)) continue; // The widget that it is part of.
    const labelsAnother = each.localName === "label" && each.control && each.control !== element;
    if (CONTROL.test(role) || labelsAnother || (offered.has(each) && role !== "cell")) inner = each;
  }
  // Text that is put into a slot is hit as its host.
  if (hit.shadowRoot && holds(hit, element) && element.querySelector("slot")) return 2;
  if (inner || !DRAWN_OVER.test(roleOf(element))) return 0;
  // A drawn checkbox, or a field's placeholder or choice, lies over it from within a small wrapper.
  const wrapper = lineage(element)
    .take(4)
    .find((each) => holds(each, hit));
  const isSmall =
    wrapper && wrapper !== document.body && rectOf(wrapper).height < rectOf(element).height + 40;
  return isSmall ? 2 : 0;
}

// The best point for a click as the page now stands.
function pointOn(element, shows = [0, 0, innerWidth, innerHeight]) {
  const screen = area(...shows);
  let best;
  if (element.localName === "audio") {
    const { left, top, height } = rectOf(element);
    return reachAt(element, left + PLAY_BUTTON, top + height / 2)
      ? [left + PLAY_BUTTON, top + height / 2]
      : undefined;
  }
  for (const rect of face(element).getClientRects()) {
    const part = overlap(rect, screen);
    for (const down of isEmpty(part) ? [] : SHARES.slice(0, 3)) {
      for (const across of SHARES) {
        const x = part.left + (part.right - part.left) * across;
        const y = part.top + (part.bottom - part.top) * down;
        const reach = reachAt(element, x, y);
        if (reach === 2) return [x, y];
        if (reach) best ??= [x, y];
      }
    }
  }
  return best;
}

function hasFace(element) {
  const rect = rectOf(face(element));
  return Math.min(rect.width, rect.height) > 2 && !isBeyondPage(rect) && !isClipped(face(element));
}

function reveal(element, block) {
  face(element).scrollIntoView({ block, inline: "nearest", behavior: "instant" });
}

function focus(element) {
  if (window !== top) window.focus();
  element.focus();
  return holds(element, focusedElement());
}

// True if what is inserted next replaces the field's text.
function selectContent(input) {
  const canSelect = input.select || input.isContentEditable;
  if (!canSelect || input.readOnly || isBehindModal(input) || !focus(input)) return false;
  if (input.select) input.select();
  else getSelection().selectAllChildren(input);
  lastInput = undefined;
  return true;
}

let lastInput;
addEventListener(
  "input",
  (event) => {
    lastInput = event;
  },
  true,
);

// Since `selectContent`.
function tookInput() {
  return Boolean(lastInput);
}

// The pointer's arrival can move things, so a press that then misses is kept from the page.
let aim;
for (const kind of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
  addEventListener(kind, guardAim, true);
}
addEventListener(
  "pointermove",
  ({ clientX, clientY }) => {
    if (aim && Math.hypot(clientX - aim.point[0], clientY - aim.point[1]) < 2) aim.isFelt = true;
  },
  true,
);

// Since `takeAim`.
function feltPointer() {
  return !aim || Boolean(aim.isFelt);
}

function guardAim(event) {
  if (!aim || !event.isTrusted || performance.now() > aim.until) return;
  const [target] = event.composedPath();
  const hit = closedRoots.has(target) ? undefined : target;
  aim.hasMissed ??=
    aim.element.isConnected && !reachAt(aim.element, event.clientX, event.clientY, hit);
  if (!aim.hasMissed) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

function takeAim(element, shows) {
  const point = pointOn(element, shows ?? undefined);
  noteClick(element);
  aim = point && { element, point, until: performance.now() + AIM_MS };
  return point;
}

function hasMissed() {
  const missed = aim?.hasMissed;
  aim = undefined;
  return Boolean(missed);
}

// For a control that no pointer can reach.
function click(element) {
  if (isBehindModal(element)) return false;
  element.click();
  return true;
}

function isBehindModal(element) {
  const modals = [...document.querySelectorAll(":modal, [aria-modal=true]")].filter((each) => {
    const isShown = each.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    return isShown && !isEmpty(overlap(rectOf(each), area(0, 0, innerWidth, innerHeight)));
  });
  const isOutside = modals.length > 0 && !modals.some((each) => holds(each, element));
  return isOutside || lineage(element).some((each) => each.hasAttribute("inert"));
}

// In one step with the focus, which a page could move between two.
function replaceContent(input, text, mustConceal) {
  if (!selectContent(input) || (mustConceal && roleOf(input) !== "password")) return false;
  return (
    focusedElement() === input && document.execCommand(text ? "insertText" : "delete", false, text)
  );
}

function announce(element) {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

// For pickers, which take no text. The browser drops a value that it cannot read.
function setValue(input, value, isNumber) {
  const isPicker = /^(date|time|datetime-local|month|week|range|color)$/.test(input.type);
  if (input.localName !== "input" || !(isPicker || isNumber)) return false;
  const trial = Object.assign(document.createElement("input"), { type: input.type, value });
  if ((value && !trial.value) || input.readOnly || isBehindModal(input)) return false;
  focus(input);
  input.value = value;
  announce(input);
  return true;
}

function choose(option) {
  const select = option.closest("select");
  if (!select || select.multiple || select.size > 1) return false;
  focus(select);
  if (!option.selected) {
    option.selected = true;
    announce(select);
  }
  return true;
}

function scrollerOf(element, vertical) {
  const overflows = (each) =>
    (vertical ? each.scrollHeight - each.clientHeight : each.scrollWidth - each.clientWidth) > 1;
  const editor = codeEditorOf(element);
  if (editor) return editor.querySelector(".CodeMirror-scroll") ?? undefined;
  for (let each = element; each; each = parentOf(each)) {
    const style = getComputedStyle(each);
    if (clips(each, style) && overflows(each)) {
      // What hides its overflow moves it by a script, if at all, and that takes the wheel.
      return /auto|scroll/.test(vertical ? style.overflowY : style.overflowX) ? each : undefined;
    }
  }
  const root = document.scrollingElement;
  const isLocked = [root, document.body].some(
    (each) => each && getComputedStyle(each).overflow === "hidden",
  );
  return root && overflows(root) && !isLocked ? root : undefined;
}

// How many views it moved, or null where only the wheel can tell.
function scrollBy(element, vertical, views) {
  const scroller = scrollerOf(element, vertical);
  if (!scroller) return null;
  const isPage = scroller === document.scrollingElement;
  const screen = area(0, 0, innerWidth, innerHeight);
  const view = isPage ? screen : overlap(rectOf(scroller), screen);
  const size = Math.max(vertical ? view.bottom - view.top : view.right - view.left, 1);
  const position = () => (vertical ? scroller.scrollTop : scroller.scrollLeft);
  const before = position();
  scroller.scrollBy({ [vertical ? "top" : "left"]: views * size, behavior: "instant" });
  return Math.abs(position() - before) / size;
}

export const actions = {
  choose,
  click,
  feltPointer,
  focus,
  hasFace,
  hasMissed,
  takeAim,
  pointOn,
  reachAt,
  replaceContent,
  reveal,
  scrollBy,
  selectContent,
  setValue,
  tookInput,
};
