// What a control holds.

import { matches, numberOf } from "./dom.js";
import { formattingIn } from "./formatting.js";
import { contentOf, isEditor, tidy } from "./roles.js";
import {
  CODE_EDITOR,
  CODE_INPUT,
  characters,
  drawnCode,
  partOf,
  SHORT_TEXT,
  wholeText,
} from "./text.js";

// Lists of tasks, whose boxes a style sheet draws.
export const TICKED = "li:is(.checked, [data-checked=true], [data-list=checked])";
const TICKED_BOX = "input:checked, [aria-checked=true], [role=checkbox][data-state=checked]";
const TICK_ICON = /(^|[\s_-])(check|checkmark|tick)(-?icon|-lg)?(\s|$)/i;
const STRUCK = "del, s, strike, [style*=line-through]";
const NO_CHOICE = "button[aria-label], [class*=__placeholder]";
const MOST_MARKS = 30;
const MOST_COMPARED = 20;
const UNDRAWN_LINES = "the lines that its editor has not drawn";

// Undefined if the element's children tell instead. `view` is absent where all is being read.
export function heldBy(element, role, view) {
  const tag = element.localName;
  if (role === "password") return { length: characters(wholeText(element)).length };
  if (tag === "select")
    return role === "combobox" ? { value: tidy(element.selectedOptions[0]?.label) } : undefined;
  if (element.type === "file" && tag === "input") return { note: "takes upload" };
  if (element instanceof HTMLMediaElement) return { note: tag };
  if (role === "slider" || role === "progress") return numberIn(element, role);
  const editor = codeEditorOf(element);
  if (editor) {
    const { text, isWhole } = drawnCode(editor);
    return {
      value: text,
      length: characters(text).length,
      unread: isWhole ? undefined : UNDRAWN_LINES,
    };
  }
  const isTyped = tag === "input" || tag === "textarea" || isEditor(element);
  if (isTyped && /^(entry|combobox|spinbox|date)$/.test(role)) {
    const unread = element.querySelector(".cm-gap") ? UNDRAWN_LINES : undefined;
    const part = partOf(element, wholeText(element), view);
    // It quotes the text, and so is given only beside the whole of it, where masking can be judged.
    const isShortRich = element.isContentEditable && part.length <= SHORT_TEXT;
    return { ...part, unread, details: isShortRich ? formattingIn(element) : undefined };
  }
  if (tag === "input" || role === "terminal") return {};
  if (role === "spinbox") return numberIn(element, role);
  const holdsParts = element.querySelector(
    "input, textarea, [contenteditable], [role=listbox], [role=option]",
  );
  if ((role === "combobox" || role === "entry") && !holdsParts) return { value: choiceIn(element) };
  return undefined;
}

// Without its own buttons, such as one that clears it, and its placeholder.
function choiceIn(box) {
  const whole = tidy(contentOf(box));
  const others = [...box.querySelectorAll(NO_CHOICE)].map((each) =>
    tidy(each.getAttribute("aria-label") ?? contentOf(each)),
  );
  return tidy(others.reduce((text, each) => text.replace(each, ""), whole));
}

export function selectionIn(field, length) {
  if (codeEditorOf(field)) return undefined;
  const size = characters(getSelection().toString()).length;
  if (!size) return undefined;
  const isAll = field.isContentEditable ? size >= field.textContent.trim().length : size === length;
  return isAll ? "all selected" : `${size} characters selected`;
}

export function codeEditorOf(element) {
  return matches(element, CODE_INPUT) ? element.closest(CODE_EDITOR) : null;
}

export function numberIn(element, role) {
  const isNative = /^(input|progress|meter)$/.test(element.localName);
  const aria = (name) => element.getAttribute(`aria-value${name}`);
  const low = isNative ? element.min || 0 : aria("min");
  const high = isNative ? element.max || 100 : aria("max");
  const isUnknown = matches(element, "progress:indeterminate");
  const number = isNative ? `${element.value}` : aria("now");
  const value = isUnknown
    ? ""
    : (((role === "spinbox" ? tidy(element.textContent) : "") || number) ?? aria("text") ?? "");
  const hasRange = value && low !== null && high !== null && Number(low) < Number(high);
  return { value, note: hasRange ? `${Number(low)} to ${Number(high)}` : undefined };
}

// Of a drop-down list or a field's suggestions, which the browser draws outside the page.
export function optionsOf(element) {
  const options = element.localName === "select" ? element.options : element.list?.options;
  return [...(options ?? [])]
    .filter((option) => !option.hidden)
    .map((option) => ({
      id: numberOf(option),
      role: "option",
      name: tidy(element.list ? option.value : option.label),
      states: [
        "selectable",
        option.selected && "selected",
        option.matches(":disabled") && "disabled",
      ].filter(Boolean),
    }));
}

// What a rich editor's plain text does not tell.
export function marksIn(editor) {
  const marked = [...editor.querySelectorAll(`${STRUCK}, ${TICKED}`)].slice(0, MOST_MARKS);
  return marked.map((each) => ({
    id: numberOf(each),
    name: tidy(each.textContent),
    ...(matches(each, TICKED) ? { role: "item", states: ["checked"] } : { role: "deleted" }),
  }));
}

// What an app says that it has beyond what it has drawn.
export function undrawnIn(element, role) {
  const [rows, columns] = ["row", "col"].map((name) =>
    Number(element.getAttribute(`aria-${name}count`)),
  );
  const count = (selector) => element.querySelectorAll(selector).length;
  if (rows) {
    const indexes = new Set(
      [...element.querySelectorAll("[aria-rowindex]")].map((each) => each.ariaRowIndex),
    );
    const drawn = indexes.size || count("tr, [role=row]");
    if (rows < 0 || rows > drawn)
      return `${rows < 0 ? "more" : `${rows - drawn} of its ${rows}`} rows, which it has not drawn`;
  }
  if (columns) {
    const drawn = new Set(
      [...element.querySelectorAll("[aria-colindex]")].map((each) => each.ariaColIndex),
    ).size;
    if (drawn && columns > drawn)
      return `${columns - drawn} of its ${columns} columns, which it has not drawn`;
  }
  const size =
    /^(list|listbox|tree)$/.test(role) &&
    Number(element.querySelector("[aria-setsize]")?.ariaSetSize);
  if (size && (size < 0 || size > count("[aria-setsize]"))) return "items that it has not drawn";
  return undefined;
}

export function ordinalOf(item) {
  const list = item.parentElement;
  if (item.hasAttribute("value") || list?.localName !== "ol")
    return item.value > 0 ? item.value : undefined;
  const items = [...list.children].filter((each) => each.localName === "li");
  const index = items.indexOf(item);
  if (!list.reversed) return list.start + index;
  return (list.hasAttribute("start") ? list.start : items.length) - index;
}

// Many a list shows its choice only by a box or an icon in the option.
export function isTicked(option) {
  if (option.querySelector("input[type=checkbox], [aria-checked]"))
    return Boolean(option.querySelector(TICKED_BOX));
  const isTick = (icon) => TICK_ICON.test(icon.getAttribute("class"));
  const own = iconsIn(option);
  if (!own.some(isTick)) return false;
  // Where the others have an icon in its place, it only illustrates, as in "Approve" and "Reject".
  const list = option.closest("[role=listbox]") ?? option.parentElement;
  const others = [...(list?.querySelectorAll("[role=option]") ?? [])].slice(0, MOST_COMPARED);
  return others.map(iconsIn).every((icons) => icons.some(isTick) || icons.length < own.length);
}

function iconsIn(option) {
  return [...option.querySelectorAll("svg[class], i[class]")].filter(
    (icon) =>
      icon.checkVisibility({ visibilityProperty: true, opacityProperty: true }) &&
      !/^rgba.*, 0\)$/.test(getComputedStyle(icon).color) &&
      icon.getBoundingClientRect().width > 2,
  );
}

// Whether its aria-selected tells only where the keys or the pointer are.
export function isOnlyLit(option, focused) {
  if (option.hasAttribute("cmdk-item")) return true;
  const list = option.closest("[role=listbox]");
  if (!list || option.localName === "option") return false;
  const isActive = option.id && focused?.getAttribute("aria-activedescendant") === option.id;
  const typed = isActive && focused.localName === "input" && tidy(focused.value);
  if (typed && list.ariaMultiSelectable !== "true" && !focused.readOnly)
    return tidy(option.textContent) !== typed;
  // Where it marks several, it is no highlight.
  if (list.querySelectorAll("[aria-selected=true]").length > 1) return false;
  const others = list.querySelectorAll("[role=option]:not([aria-selected=true])");
  return [...others].some(isTicked);
}
