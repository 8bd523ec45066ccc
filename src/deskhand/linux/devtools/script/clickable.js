// Whether an element with no control's role is there to be clicked.

import { isEmpty, lineage, matches } from "./dom.js";
import { CONTROL } from "./roles.js";

export const NESTED_CONTROL =
  "a[href], button, input, select, textarea, [role], [tabindex], [onclick], [contenteditable]";
const TEXT_FIELD =
  "input:not([type=checkbox], [type=radio], [type=hidden], [type=file]), select, textarea";
const HOLDER = /^(dialog|table|tree|tabs|toolbar|menubar|alert)$/;
const THINNEST = 8;
const TALLEST_FIELD = 64;

// How far above an item a listener may be that takes the clicks of all the items.
const FARTHEST_DELEGATE = 3;

// `outer` is the style of its parent, and whether it lies in a control.
export function isClickable(element, role, style, rect, outer) {
  if (element === document.body || element === document.documentElement) return false;
  if (style.pointerEvents === "none" || HOLDER.test(role) || element.control) return false;
  if (isEmpty(rect) && (outer.isInControl || !element.firstChild || style.display === "contents"))
    return false;
  const isBare = () =>
    !element.querySelector("a[href], button, select, input:not([type=checkbox])");
  const isSortable = matches(element, "th, [role=columnheader]") && style.cursor === "pointer";
  if (role === "cell" && isInGrid(element))
    return (isSortable || isBare()) && !element.querySelector("input");
  if (outer.isInControl && element.querySelector("slot")) return false;
  if (outer.isInControl)
    return matches(element, "[title], [aria-label]") && rect.width < 40 ? !role : listens(element);
  // Such as the grips between a grid's columns.
  const isSliver = Math.min(rect.width, rect.height) <= THINNEST && !element.firstChild;
  if (isSliver && !role && style.cursor !== "pointer" && element.tabIndex < 0) return false;
  const hasHand = style.cursor === "pointer" && outer.style.cursor !== "pointer";
  if (!(role || hasHand) && listsAlikeParts(element)) return false;
  const holder = element.parentElement;
  if (!role && outer.style.cursor !== "pointer" && listsAlikeParts(holder) && listens(holder))
    return true;
  const isDecoration =
    element.localName === "label" ||
    element.ariaHidden === "true" ||
    element.role === "presentation";
  if (
    !hasHand &&
    (isDecoration || !(invites(element) || (role === "item" && isBare() && hasDelegate(element))))
  )
    return false;
  // A field's frame only hands the click on to it.
  return Boolean(role) || rect.height > TALLEST_FIELD || !holdsField(element);
}

// Such as a column of cards, which listens for them all.
function listsAlikeParts(holder) {
  const [first, last] = [holder?.firstElementChild, holder?.lastElementChild];
  if (first === last || matches(holder, "body, body > *, [role], [tabindex], [draggable=true]"))
    return false;
  const looks = (part) =>
    [part, part.firstElementChild].map((each) => each?.getAttribute("class") ?? "").join("");
  return (
    Boolean(looks(first)) &&
    [first.nextElementSibling, last].every((each) => looks(each) === looks(first)) &&
    getComputedStyle(first).display === "block"
  );
}

function holdsField(element) {
  return [...element.querySelectorAll(TEXT_FIELD)].some((each) => each.checkVisibility());
}

function invites(element) {
  const isHandle =
    element.tabIndex >= 0 && element.hasAttribute("tabindex") && !element.firstElementChild;
  return isHandle || element.getAttribute("draggable") === "true" || listens(element);
}

function hasDelegate(item) {
  const holders = lineage(item).drop(1).take(FARTHEST_DELEGATE);
  // Frameworks listen at the top of the page for every click.
  return (
    item.hasAttribute("tabindex") ||
    holders.some((each) => each.parentElement && !matches(each, "body, body > *") && listens(each))
  );
}

// A wrapper that listens on behalf of the controls in it, or a whole panel, is none itself.
export function onlyHoldsOthers(element, record, rect) {
  const isControls = (parts = []) =>
    parts.length > 0 &&
    parts.flat().every((part) => CONTROL.test(part.role) || isControls(part.children));
  const isPanel = rect.width * rect.height > (innerWidth * innerHeight) / 4;
  const holdsHidden =
    !record.children.length &&
    !record.hidden.length &&
    (rect.height > TALLEST_FIELD || isEmpty(rect)) &&
    !record.name &&
    element.textContent.trim();
  const takesClicks = (part) =>
    part.states?.includes("clickable") || part.children?.flat().some(takesClicks);
  // A drawing's ground, or a layer of it.
  if (element instanceof SVGElement && record.children.flat().some(takesClicks)) return true;
  return Boolean(holdsHidden) || isControls(record.children) || (isPanel && Boolean(record.name));
}

function isInGrid(cell) {
  return lineage(cell).some((each) => /^(tree)?grid$/.test(each.getAttribute("role")));
}

// Listeners show only in the page's own world, where `listeners.js` answers this event.
function listens(element) {
  // From within a closed shadow root, the question would seem to be about its host.
  for (let root = element.getRootNode(); root.host; root = root.host.getRootNode()) {
    if (root.mode === "closed") return element.hasAttribute("onclick");
  }
  return !element.dispatchEvent(new Event(LISTENER_QUESTION, { cancelable: true, composed: true }));
}
