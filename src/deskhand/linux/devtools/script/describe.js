// What an element is by itself, apart from its content.

import { isClickable } from "./clickable.js";
import { focusedElement, lineage, matches, numberOf, overlap, rectOf } from "./dom.js";
import { placeOf } from "./flow.js";
import { CONTROL, Labels, nameOf, roleOf, statesOf, tidy } from "./roles.js";
import { FADED, PINHOLE, SEEN } from "./sight.js";
import { CODE_INPUT, isIconFont } from "./text.js";
import { codeEditorOf, heldBy, isOnlyLit, isTicked, selectionIn, TICKED } from "./values.js";

const FILTER_BAR = "search, thead, [role=search], [role=columnheader]";
const LIT_ROW = ":is(tr, li):is(.selected, .sel, .is-selected)";
const TELLS_ITS_STATE =
  "input, select, textarea, i, [contenteditable], :disabled, [aria-pressed], [aria-expanded], [aria-selected], [aria-checked], [role*=cell]";
const PASSING = /focus|hover|ripple|click|wave|anim|touch|press|tooltip|load/i;
const HINTS = ["placeholder", "aria-placeholder", "data-placeholder", "title"];
const LANDMARK = /^(section|aside|main|header|footer)$/;

// Elements with no control's role that a read has given out as clickable.
export const offered = new WeakSet();

const classesBeforeClick = new WeakMap();

export function noteClick(element) {
  if (!classesBeforeClick.has(element)) classesBeforeClick.set(element, lastingClasses(element));
}

// Many a toggle is a plain button whose class changes.
function isRestyled(element) {
  return (
    classesBeforeClick.has(element) && classesBeforeClick.get(element) !== lastingClasses(element)
  );
}

function lastingClasses(element) {
  return [...element.classList]
    .filter((each) => !PASSING.test(each))
    .sort()
    .join(" ");
}

// For one read.
export class Describer {
  #labels = new Labels();
  // Each frame has an active element, though only one frame has the keyboard.
  #focused = window === top || document.hasFocus() ? focusedElement() : undefined;
  #inViewOnly;

  constructor(inViewOnly) {
    this.#inViewOnly = inViewOnly;
  }

  // Undefined if it only wraps its content. `outer` is the state of the walk at its parent.
  record(element, { style, rect, sight, view }, outer) {
    let role = roleOf(element);
    if (role === "combobox" && framesItsTwin(element)) return undefined;
    const isField = /^(input|select|textarea)$/.test(element.localName) || role === "entry";
    if (sight !== SEEN && !countsUnseen(element, role, isField, style, sight)) return undefined;
    if (element.localName === "svg" && !role && nameOf(element).name) role = "image";
    const ligature = role ? undefined : ligatureIn(element, style);
    if (ligature) role = "image";
    const isControl = CONTROL.test(role);
    const takesClicks =
      !isControl && role !== "document" && isClickable(element, role, style, rect, outer);
    const isLandmark = LANDMARK.test(element.localName) && element.hasAttribute("aria-label");
    if (!(role || takesClicks || isLandmark)) return undefined;

    role ??= element.localName === "a" ? "link" : "group";
    const label = this.#labels.of(element);
    const { name, source } = nameOf(element, role, label);
    const states = isControl || role === "row" ? statesOf(element, role) : [];
    const record = { role, name, states, isNamedByContent: source === element };
    if (role === "option") tellChoice(element, record, this.#focused);
    if (ligature) Object.assign(record, { name: name || ligature, isLeaf: true });
    if (source && source !== element) record.label = numberOf(source);
    if (takesClicks && role !== "link") states.push("clickable");
    if (element.control) states.push("label");
    if (role === "item" && matches(element, TICKED)) states.push("checked");
    if ((takesClicks && isLitPicture(element)) || matches(element, LIT_ROW))
      states.push("selected");
    if (isControl || takesClicks) {
      if (isField && filters(element)) states.push("filters");
      if (element === this.#focused) states.push("focused");
      record.hint = tidy(HINTS.map((each) => element.getAttribute(each)).find(Boolean));
    }
    if (isField || isControl || role === "progress") {
      const held = heldBy(element, role, this.#inViewOnly ? overlap(rect, view) : undefined);
      Object.assign(record, held, { isLeaf: Boolean(held) });
      if (element === this.#focused && role !== "password" && held?.length)
        record.selection = selectionIn(element, held.length);
      const face = faceOf(element, rect, label, sight);
      if (face !== element) Object.assign(record, placeOf(rectOf(face), outer.editorView ?? view));
    }
    // A grid keeps one for its keys, which would pass for an open editor.
    if (role === "entry" && sight !== SEEN && !(name || record.hint || codeEditorOf(element)))
      record.note ??= "hidden";
    record.note ??= standingOf(element, role);
    if (isRestyled(element) && !matches(element, TELLS_ITS_STATE))
      record.note ??= "restyled since a click";
    return record;
  }
}

function tellChoice(option, record, focused) {
  const { states } = record;
  if (!states.includes("checked") && isTicked(option)) states.push("checked");
  if (states.includes("selected") && isOnlyLit(option, focused)) {
    states.splice(states.indexOf("selected"), 1);
    record.note = "highlighted";
  }
}

// An icon font draws this word as a picture, so it labels nothing beside it.
function ligatureIn(element, style) {
  const isLeaf = element.firstChild && !element.firstElementChild;
  const word = isLeaf && isIconFont(style) ? element.textContent.trim() : "";
  return /^\w+$/.test(word) ? word : undefined;
}

// The input in it has the name, the value and the keys.
function framesItsTwin(box) {
  const inner = box.querySelector("input[role=combobox]");
  return Boolean(inner) && rectOf(inner).width > 2 && !box.querySelector("[role=listbox]");
}

// Such as the stars of a rating.
function isLitPicture(element) {
  return matches(element, ":is(i, svg, span):is(.active, .checked)") && !element.textContent.trim();
}

// Where it stands among its like, which a page shows by its looks alone.
function standingOf(element, role) {
  if (role === "treeitem" && !element.parentElement?.closest("[role=treeitem]")) {
    const groups = [...lineage(element)].filter((each) =>
      matches(each, "[role=tree] [role=group]"),
    );
    const level = Number(element.ariaLevel) || groups.length + 1;
    if (level > 1) return `level ${level}`;
  }
  const isCurrent =
    CONTROL.test(role) &&
    element.closest("[aria-current]:not([aria-current=false], [aria-current=''])");
  return isCurrent && isCurrent.textContent === element.textContent ? "current" : undefined;
}

function filters(field) {
  return (
    matches(field, "[type=search], [role=searchbox], [aria-controls]") || field.closest(FILTER_BAR)
  );
}

// A field that its label draws, or a button that comes up under the pointer.
function countsUnseen(element, role, isField, style, sight) {
  if (element.ariaHidden === "true" && element.tabIndex < 0 && element.type !== "file")
    return false;
  // Neither keys nor the pointer reach it: a widget keeps its choice there, and does not look back.
  const isOutOfReach =
    element.tabIndex < 0 && (sight === PINHOLE || style.pointerEvents === "none");
  if (element.localName === "select" && isOutOfReach) return false;
  // One that nothing names is kept by a grid or an editor for its own use.
  const isNamed =
    element.labels?.length ||
    matches(element, "[aria-label], [aria-labelledby], [placeholder], :focus");
  if (role === "entry" && !isNamed && !matches(element, CODE_INPUT)) return false;
  const isHovered = sight === FADED && CONTROL.test(role) && style.pointerEvents !== "none";
  return (isField && sight <= PINHOLE) || isHovered || codeEditorOf(element);
}

// What people see and click in a control's stead.
export function faceOf(element, rect, label, sight) {
  const isUntouchable =
    /^(checkbox|radio)$/.test(element.type) && getComputedStyle(element).pointerEvents === "none";
  const isHidden = sight >= PINHOLE || Math.min(rect.width, rect.height) <= 2 || isUntouchable;
  return (
    codeEditorOf(element) ??
    element.closest("textarea")?.closest(".xterm") ??
    (isHidden ? (label?.checkVisibility() ? label : drawerOf(element)) : undefined) ??
    element
  );
}

// With no label, a hidden box is clicked through the wrapper that draws it.
function drawerOf(input) {
  if (!/^(checkbox|radio)$/.test(input.type)) return undefined;
  const wrapper = [...lineage(input).drop(1).take(3)].find((each) => rectOf(each).width > 2);
  const isOwn =
    wrapper?.querySelectorAll("input, a, button").length === 1 && rectOf(wrapper).width < 64;
  return isOwn && getComputedStyle(wrapper).cursor === "pointer" ? wrapper : undefined;
}

export function markupOf(element) {
  return Object.fromEntries(
    ["id", "class", "src"].map((name) => [name, element.getAttribute(name)?.slice(0, 300) ?? ""]),
  );
}

// Of a cell that shows no text: a tick, a flag or a coloured dot is its value.
export function pictureIn(cell) {
  const shows = (each) =>
    each.checkVisibility({ visibilityProperty: true, opacityProperty: true }) &&
    rectOf(each).width > 2;
  const picture = [...cell.querySelectorAll("svg, img, i[class], span[class]:empty")].find(shows);
  const state = { true: "checked", false: "unchecked" }[cell.ariaChecked];
  return picture && (state ? { class: state } : markupOf(picture));
}
