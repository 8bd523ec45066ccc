// What an element is, what it is called and what state it is in: ARIA's rules, in Deskhand's words.

import { childrenOf, lineage, matches, rectOf } from "./dom.js";
import { CODE_INPUT, generatedText, isIconFont, shown } from "./text.js";

function table(words) {
  const pairs = Object.entries(words).flatMap(([word, names]) =>
    names.split(" ").map((name) => [name, word]),
  );
  return new Map(pairs);
}

const BY_ROLE = table({
  alert: "alert",
  button: "button",
  cell: "cell gridcell columnheader rowheader",
  checkbox: "checkbox",
  combobox: "combobox",
  deleted: "deletion",
  dialog: "dialog alertdialog",
  entry: "textbox searchbox",
  group:
    "group region navigation main form search complementary banner contentinfo menu radiogroup tabpanel status log article feed figure application document rowgroup",
  heading: "heading",
  image: "img image",
  item: "listitem",
  link: "link",
  list: "list",
  listbox: "listbox",
  menubar: "menubar",
  menuitem: "menuitem menuitemcheckbox menuitemradio",
  option: "option",
  progress: "progressbar meter",
  radio: "radio",
  row: "row",
  slider: "slider",
  spinbox: "spinbutton",
  tab: "tab",
  table: "table grid",
  tabs: "tablist",
  toggle: "switch",
  toolbar: "toolbar",
  tooltip: "tooltip",
  tree: "tree treegrid",
  treeitem: "treeitem",
});
const BY_TAG = table({
  button: "button",
  canvas: "canvas video audio",
  deleted: "del s strike",
  dialog: "dialog",
  document: "iframe frame object embed",
  entry: "textarea",
  group: "label fieldset nav form",
  heading: "h1 h2 h3 h4 h5 h6",
  image: "img",
  item: "li",
  list: "ul ol menu",
  option: "option",
  progress: "progress meter",
  toggle: "summary",
});
const BY_TYPE = table({
  button: "button submit reset image file",
  checkbox: "checkbox",
  date: "date time datetime-local month week",
  password: "password",
  radio: "radio",
  slider: "range",
  spinbox: "number",
});
const NAMED_BY_CONTENT =
  /^(button|toggle|link|checkbox|radio|tab|menuitem|option|treeitem|heading)$/;
const APART = "[role=group], [role=menu], [role=listbox], input, select, textarea";
const VALUED =
  "select, textarea, input:not([type=checkbox], [type=radio], [type=hidden], [type=password], [type=file], [type=image])";
const IN_A_CELLS_NAME = `button, ${VALUED}`;
// Text that is put in there runs.
const TERMINAL_INPUT = ".xterm-helper-textarea";
const DEFAULT_LABELS = { submit: "Submit", reset: "Reset", image: "Submit" };

export const CONTROL =
  /^(button|toggle|link|checkbox|radio|tab|menuitem|option|treeitem|entry|password|combobox|spinbox|slider|listbox|date|terminal)$/;

// A field stays one after "Show password".
const passwords = new WeakSet();

export function roleOf(element) {
  const tag = element.localName;
  const given = element.getAttribute("role")?.trim().split(/\s+/)[0];
  let role = BY_ROLE.get(given);
  if (isConcealed(element, tag)) {
    passwords.add(element);
    return "password";
  }
  if (tag === "textarea" && matches(element, TERMINAL_INPUT)) return "terminal";
  if (tag === "input") {
    const byType = BY_TYPE.get(element.type);
    if (byType === "date") return byType;
    role ??= byType ?? (element.list ? "combobox" : "entry");
  } else if (tag === "select") {
    return element.multiple || element.size > 1 ? "listbox" : "combobox";
  } else if (isEditor(element)) {
    return role === "combobox" || role === "spinbox" ? role : "entry";
  } else if (element instanceof HTMLMediaElement && element.controls) {
    return "button";
  } else if (tag === "a" || tag === "area") {
    role ??= element.hasAttribute("href") ? "link" : undefined;
  } else if (
    !role &&
    tag === "li" &&
    matches(element, "[role^=menu] > :is([tabindex], [aria-haspopup])")
  ) {
    return "menuitem";
  } else if (!role && !(/^(none|presentation)$/.test(given) && element.tabIndex < 0)) {
    role = BY_TAG.get(tag) ?? tableRole(element, tag);
  }
  return role === "button" && element.hasAttribute("aria-pressed") ? "toggle" : role;
}

function isConcealed(element, tag) {
  if (tag === "input" && element.type === "password") return true;
  const takesText =
    tag === "input"
      ? !/^(button|checkbox|radio|slider)$/.test(BY_TYPE.get(element.type))
      : tag === "textarea" || isEditor(element);
  return takesText && getComputedStyle(element).webkitTextSecurity !== "none";
}

export function isEditor(element) {
  if (element.editContext) return true;
  if (!element.isContentEditable) return false;
  return element === document.body || !(element.parentElement?.isContentEditable ?? true);
}

const dataTables = new WeakMap();

// Old pages are laid out with tables, whose rows mean nothing.
function tableRole(element, tag) {
  const role = { table: "table", tr: "row", td: "cell", th: "cell" }[tag];
  const grid = typeof role === "string" ? element.closest("table") : undefined;
  if (!grid) return undefined;
  if (!dataTables.get(grid)) {
    const isLayout = /^(none|presentation)$/.test(grid.getAttribute("role"));
    const hasHeads = grid.tHead || grid.caption || grid.rows[0]?.cells[0]?.localName === "th";
    const isPlain = () => grid.rows[0]?.cells.length > 1 && !grid.querySelector("table");
    dataTables.set(grid, !isLayout && Boolean(hasHeads || isPlain()));
  }
  return dataTables.get(grid) ? role : undefined;
}

export function tidy(text) {
  return (text ?? "").replace(/\s+/g, " ").trim();
}

// One read's labels. `element.labels` searches the whole page for each field.
export class Labels {
  #byRoot = new Map();

  of(element) {
    if (!("labels" in element)) return undefined;
    const root = element.getRootNode();
    if (!this.#byRoot.has(root)) {
      const labels = [...root.querySelectorAll("label[for]")].reverse();
      this.#byRoot.set(root, new Map(labels.map((label) => [label.htmlFor, label])));
    }
    const [around, named] = [element.closest("label"), this.#byRoot.get(root).get(element.id)];
    return [named, around].find((label) => label?.control === element);
  }
}

// `source` is the element that gave the name, which is then not read a second time.
export function nameOf(element, role, label) {
  // As Chromium names these through AT-SPI, so that a routine finds them on every desktop.
  if (role === "button" && element instanceof HTMLMediaElement)
    return { name: element.paused ? "play" : "pause" };
  // Its label follows the caret.
  if (matches(element, ".ace_text-input")) return { name: "Editor" };
  const named = givenName(element, role, label);
  if (element.localName === "input" && element.type === "file") {
    const files = [...element.files].map((file) => file.name).join(", ");
    named.name = `${named.name || (element.multiple ? "Choose Files" : "Choose File")}: ${files || "No file chosen"}`;
  }
  if (
    role === "cell" &&
    !named.name &&
    element.querySelector(IN_A_CELLS_NAME) &&
    !element.querySelector("table, ul, ol")
  ) {
    named.name = tidy(gather(element, element, true));
  }
  return named;
}

function givenName(element, role, label) {
  const sources = element.hasAttribute("aria-labelledby") ? element.ariaLabelledByElements : [];
  const parts = sources?.map((each) => tidy(each.getAttribute("aria-label") ?? contentOf(each)));
  const named = tidy([...new Set(parts)].join(" "));
  if (named) return { name: named, source: sources[0] };
  const given = tidy(element.getAttribute("aria-label"));
  if (given) return { name: given };
  const tag = element.localName;
  const caption = { fieldset: "legend", table: "caption" }[tag];
  const source = typeof caption === "string" ? element.querySelector(`:scope > ${caption}`) : label;
  const labelled = source && tidy(contentOf(source));
  const button = labelled && source.querySelector("button");
  const isOnlyButton = button && button !== element && tidy(contentOf(button)) === labelled;
  if (labelled && !isOnlyButton) return { name: labelled, source };
  if (tag === "input" && role === "button" && element.type !== "file") {
    return { name: tidy(element.alt || element.value) || DEFAULT_LABELS[element.type] };
  }
  if (tag === "img" || tag === "area") return { name: tidy(element.alt || element.title) };
  if (tag === "option") return { name: tidy(element.label) };
  if (tag === "svg") return { name: tidy(element.querySelector(":scope > title")?.textContent) };
  return NAMED_BY_CONTENT.test(role) ? { name: tidy(contentOf(element)), source: element } : {};
}

// Text that only screen readers get counts too, and what is hidden from them only as a last resort.
export function contentOf(element) {
  const text = gather(element, element, true);
  return text.trim() ? text : gather(element, element, false);
}

function gather(whole, element, heedsAria) {
  const style = getComputedStyle(element);
  let text = generatedText(element, "::before");
  for (const child of childrenOf(element)) {
    if (child.nodeType === Node.TEXT_NODE) {
      if (style.visibility === "visible") text += shown(child.data, style);
    } else if (child.nodeType === Node.ELEMENT_NODE) {
      const display = getComputedStyle(child).display;
      const isSilent = heedsAria && child.getAttribute("aria-hidden") === "true";
      if (
        display !== "none" &&
        matches(child, VALUED) &&
        roleOf(whole) === "cell" &&
        roleOf(child) &&
        !passwords.has(child)
      ) {
        // An editor may lie over an unseen copy of its text, which gives the cell its width.
        const value = child.selectedOptions?.[0]?.label ?? child.value;
        if (child.localName !== "input" || tidy(whole.textContent) !== value) text += ` ${value} `;
      }
      if (display === "none" || isSilent || matches(child, APART)) continue;
      if (child.localName === "button" && whole.role === "option" && child.ariaLabel) continue;
      const isPicture = child.localName === "img" || child.localName === "svg";
      const own = isPicture ? (nameOf(child).name ?? "") : child.getAttribute("aria-label");
      if (isPicture && own && whole.textContent.includes(own)) continue;
      const inner = own ?? gather(whole, child, heedsAria);
      text += own === null && flows(child, display) ? inner : ` ${inner} `;
    }
  }
  // A hint that floats beside an option, such as which key chooses it.
  const after = generatedText(element, "::after");
  const floats = after && getComputedStyle(element, "::after").position === "absolute";
  return floats && text.trim() && whole.role === "option" ? text : text + after;
}

function flows(element, display) {
  if (/^(inline|contents)$/.test(display)) return element.localName !== "br";
  if (display !== "inline-block" || element.firstElementChild || !element.firstChild) return false;
  // A box that adds no gap, as around the letters of a word that a search found.
  const { marginLeft, marginRight } = getComputedStyle(element);
  const margins = Number.parseFloat(marginLeft) + Number.parseFloat(marginRight);
  return rectOf(element).width + margins - rectOf(element.firstChild).width < 1;
}

export function statesOf(element, role) {
  const aria = (name) => element.getAttribute(`aria-${name}`);
  const isInput = element.localName === "input";
  const isSwitch = isInput && /^(checkbox|radio)$/.test(element.type);
  const opens =
    element.localName === "summary" ? `${element.parentElement?.open}` : aria("expanded");
  const disabled =
    matches(element, ":disabled") ||
    (/^(button|link)$/.test(role) && isGreyedOut(element)) ||
    lineage(element).some((each) => each.getAttribute("aria-disabled") === "true");
  const takesText = isInput
    ? !/^(button|toggle|checkbox|radio|slider|date)$/.test(role)
    : isTyped(element);
  // Its keys only jump to an option.
  const isSelect = matches(element, "[role=combobox] input[role=combobox][inputmode=none]");
  const isLocked = element.readOnly === true || aria("readonly") === "true" || isSelect;
  const states = {
    // A page that draws a switch over its input keeps the attribute true, and not always the input.
    checked:
      isSwitch && !(role === "toggle" && aria("checked"))
        ? element.checked
        : aria("checked") === "true",
    mixed: (isSwitch && element.indeterminate) || aria("checked") === "mixed",
    pressed: aria("pressed") === "true",
    selected: element.localName === "option" ? element.selected : aria("selected") === "true",
    selectable: role === "option" || role === "treeitem" || aria("selected") !== null,
    expanded:
      (opens === "true" && !(role === "combobox" && hasHiddenList(element))) ||
      (element.localName === "select" && isOpen(element)),
    collapsed: opens === "false" && role !== "combobox",
    required: element.required === true || aria("required") === "true",
    invalid: aria("invalid") === "true" || (element.value && element.validity?.valid === false),
    disabled,
    editable: takesText && role !== "terminal" && !isLocked && !disabled,
    readonly:
      (role === "entry" || role === "date") && (isLocked || !(isInput || takesText)) && !disabled,
    multiline: !isInput && takesText,
    block: takesText && isOneBlock(element),
  };
  return Object.keys(states).filter((state) => states[state]);
}

// Some boxes go on saying that they are expanded.
function hasHiddenList(box) {
  const id = box.getAttribute("aria-controls") ?? box.getAttribute("aria-owns");
  const list = id && box.getRootNode().getElementById(id);
  return Boolean(list) && getComputedStyle(list).display === "none";
}

// Such as a paragraph of a document in which each is an editor of its own.
function isOneBlock(editor) {
  const isInline = (each) => getComputedStyle(each).display === "inline";
  return (
    editor.isContentEditable && editor !== document.body && [...editor.children].every(isInline)
  );
}

function isTyped(element) {
  return element.localName === "textarea" || isEditor(element) || matches(element, CODE_INPUT);
}

function isGreyedOut(element) {
  const { pointerEvents, opacity } = getComputedStyle(element);
  const isFaded = opacity > 0.05 && opacity < 0.7;
  return pointerEvents === "none" && (isFaded || matches(element, ".disabled, .disabled > *"));
}

export function isOpen(select) {
  return CSS.supports("selector(:open)") && select.matches(":open");
}

// Words that people see, but that are kept from screen readers and so from its name.
export function hasUnspokenWords(element) {
  return [...element.querySelectorAll("[aria-hidden=true]")].some(
    (each) =>
      /\p{L}{2}/u.test(each.textContent) &&
      each.localName !== "svg" &&
      !isIconFont(getComputedStyle(each)),
  );
}
