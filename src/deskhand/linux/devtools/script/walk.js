// One read of a document. It gives records, which `reader.py` turns into nodes.

import { NESTED_CONTROL, onlyHoldsOthers } from "./clickable.js";
import { Describer, markupOf, offered, pictureIn } from "./describe.js";
import {
  childrenOf,
  elementAt,
  encloses,
  holds,
  isEmpty,
  lineage,
  matches,
  numberOf,
  overlap,
  rectOf,
  shadowOf,
  sideOf,
} from "./dom.js";
import { Drawn, Flow, inDrawnOrder, placeOf } from "./flow.js";
import { CONTROL, hasUnspokenWords, isOpen, tidy } from "./roles.js";
import {
  clips,
  contentBox,
  fadingOf,
  GONE,
  hasContent,
  isLegible,
  layersAmong,
  PINHOLE,
  runInView,
  SEEN,
  spaceOf,
  spread,
  wholePage,
  within,
} from "./sight.js";
import { Tables } from "./tables.js";
import { CODE_DRAWING, CODE_EDITOR, generatedText, isLongText, partOf, shown } from "./text.js";
import { codeEditorOf, marksIn, optionsOf, ordinalOf, undrawnIn } from "./values.js";
import { floatingElements, watch } from "./watch.js";

// Below this depth, what is no control adds its content to the one around them.
const DEEPEST = 60;
const NOWHERE = "nowhere";
// Pages put these far off the screen, and draw their own.
const TUCKED_AWAY = "[type=checkbox], [type=radio], [type=file], [role=combobox], :focus";
const PDF = "a PDF in a frame, which can be read in a tab of its own";
// Shares of the view. What a smaller layer hides comes out from under it by scrolling.
const [PANEL, WHOLE_VIEW] = [0.25, 0.95];
const WIDEST_ROW = 40;
const LARGEST_ICON = 48;
const MAY_HOST = /-|^(div|span|p|section|article|aside|header|footer|main|nav|body|blockquote)$/;
const COLLECTION = /^(list|listbox|table|tree)$/;
const PRESSABLE = /^(button|toggle|link|checkbox|radio|tab|menuitem|option)$/;

// Elements that DevTools has been asked about: for a closed shadow root, or for their frame.
export const inspected = new WeakSet();

export class Walk {
  unknown = [];
  #tables = new Tables();
  #describer;
  #floaters;
  #floaterHolders;
  #found;
  #layers;

  // With a `root`, only that element is read, in view or not.
  constructor({ scope, view, root }) {
    this.inViewOnly = scope === "view";
    this.#describer = new Describer(this.inViewOnly);
    this.withMenus = scope === "menus";
    this.view = view;
    this.root = root;
    this.#layers = this.inViewOnly && !root ? layersAmong(floatingElements()) : [];
    this.path = new Map();
    const chain = root ? [...lineage(root)] : [];
    for (let index = 1; index < chain.length; index++)
      this.path.set(chain[index], chain[index - 1]);
  }

  read() {
    const flow = new Flow();
    const state = {
      around: wholePage(this.view),
      depth: 0,
      drawn: new Drawn(),
      style: getComputedStyle(document.documentElement),
    };
    this.#element(document.documentElement, flow, state);
    flow.endLine();
    if (this.root) return this.#found;
    if (document.contentType === "application/pdf") return { id: 0, role: "document", unread: PDF };
    const unread = this.inViewOnly
      ? undefined
      : state.drawn.leftBlankIn(state.around.flow.reach, 3 * innerHeight);
    return {
      id: 0,
      role: "document",
      unread,
      name: tidy(document.title),
      ...placeOf(this.view, this.view),
      children: flow.items,
      hidden: [...flow.hidden],
    };
  }

  // What floats into view may belong to something that lies far outside it.
  #holdsFloater(element) {
    this.#floaters ??= floatingElements().filter((each) => {
      const rect = rectOf(each);
      return !isEmpty(rect) && !sideOf(rect, this.view);
    });
    this.#floaterHolders ??= new Set(this.#floaters.flatMap((each) => [...lineage(each).drop(1)]));
    return this.#floaterHolders.has(element);
  }

  #element(element, flow, outer) {
    const style = getComputedStyle(element);
    const isOnTop = style.position !== "static" && matches(element, ":modal, :popover-open");
    const state = isOnTop ? { ...outer, around: wholePage(this.view) } : outer;
    const hasNoBox = style.display === "contents";
    if (style.display === "none" || !(hasNoBox || element.checkVisibility())) return;
    if (element.localName === "br")
      return flow.addText(numberOf(element), "\n", undefined, this.#place(state));
    if (state.editorView && matches(element, CODE_DRAWING)) return;
    const rect = rectOf(element);
    const isInline =
      hasNoBox ||
      (/^(inline|ruby)/.test(style.display) &&
        !(element.ownerSVGElement && element.localName !== "tspan"));
    const space = spaceOf(style, state.around);
    let fading = hasNoBox ? state.around.fading : fadingOf(element, style, rect, state.around);
    let side = this.#sideLeftOut(element, style, rect, space, state);
    if (
      side === NOWHERE &&
      space.sight !== GONE &&
      (matches(element, TUCKED_AWAY) || codeEditorOf(element))
    ) {
      [side, fading] = [undefined, Math.max(fading, PINHOLE)];
    }
    if (
      side &&
      side !== NOWHERE &&
      fading === SEEN &&
      style.visibility === "visible" &&
      hasContent(element)
    ) {
      flow.hidden.add(side);
    }
    if (side && !this.#holdsFloater(element))
      return isInline || side === NOWHERE ? undefined : flow.endLine();
    if (fading === GONE) return;
    const sight = style.visibility === "visible" ? Math.max(fading, space.sight) : GONE;
    const around = hasNoBox ? state.around : within(element, style, rect, state.around, fading);
    const inner = {
      ...state,
      around,
      style,
      editorView:
        state.editorView ??
        (matches(element, `${CODE_EDITOR}, .cm-editor, .xterm`) ? space.view : undefined),
    };
    if (!isInline || side) inner.isShort = !side && rect.height < innerHeight;
    if (side) inner.isInRow = false;
    if (shadowOf(element)) watch(shadowOf(element));
    const record = this.#describer.record(element, { style, rect, sight, view: space.view }, state);
    if (record?.role === "document" && !inspected.has(element)) this.unknown.push(element);
    const isTooDeep =
      state.depth > DEEPEST &&
      !CONTROL.test(record?.role) &&
      record?.role !== "document" &&
      element.childElementCount > 0;
    if (element !== this.root && (isTooDeep || (!record && isInline))) {
      if (!isInline) flow.endLine();
      this.#suspect(element, rect);
      this.#content(element, flow, inner);
      return isInline ? undefined : flow.endLine();
    }
    const item = this.#finished(element, record ?? { role: "group" }, rect, space, inner);
    if (element === this.root) this.#found = item;
    if (side && item?.id === numberOf(element) && !item.children?.length) return;
    // A plain wrapper stands for its one child, which may be a run of one.
    if (item && isInline) this.#addInline(element, item[0] ?? item, rect, flow, inner);
    else if (item) flow.addBlock(item);
    else if (!isInline && /^(static|relative)$/.test(style.position)) flow.endLine();
  }

  // NOWHERE if no scrolling would show it.
  #sideLeftOut(element, style, rect, space, state) {
    if (element === this.root || this.path.has(element)) return undefined;
    if ((space.sight === GONE && !state.editorView) || this.#isCovered(element, rect))
      return NOWHERE;
    if (space.sight !== SEEN || isEmpty(rect) || !sideOf(rect, space.view)) return undefined;
    const whole = spread(element, style, rect);
    const side = sideOf(whole, space.view);
    if (side && sideOf(whole, space.reach)) return NOWHERE;
    return side && this.#leavesOut(style, state) ? side : undefined;
  }

  #isCovered(element, rect) {
    if (!this.#layers.length || isEmpty(rect)) return false;
    const part = overlap(rect, this.view);
    const isFixed = () => this.#layers.some((each) => holds(each.element, element));
    const over = this.#layers.filter(
      (layer) =>
        layer.isOpaque &&
        (layer.share > WHOLE_VIEW || (!isEmpty(part) && encloses(layer.rect, part))) &&
        !(holds(layer.element, element) || holds(element, layer.element)) &&
        (layer.share > PANEL || isFixed()),
    );
    if (!over.length || matches(element, "[role=alert], [role=status], [role=tooltip]"))
      return false;
    const isOnTop = (layer, x, y) => {
      const hit = elementAt(x, y);
      return hit && holds(layer.element, hit);
    };
    if (isEmpty(part)) return over.some((each) => isOnTop(each, innerWidth / 2, innerHeight / 2));
    const [x, y] = [(part.left + part.right) / 2, (part.top + part.bottom) / 2];
    return (
      getComputedStyle(element).pointerEvents !== "none" && over.some((each) => isOnTop(each, x, y))
    );
  }

  // A sentence or a row that is partly in view is read whole.
  #leavesOut(style, state) {
    if (!this.inViewOnly || (state.isShort && style.display === "inline")) return false;
    return !state.isInRow;
  }

  #addInline(element, record, rect, flow, state) {
    const text = CONTROL.test(record.role) && record.role !== "link" ? "" : element.textContent;
    if (/^\s/.test(text)) flow.addText(`${record.id}<`, " ", undefined, this.#place(state));
    flow.addInline(record, rect);
    if (/\s$/.test(text)) flow.addText(`${record.id}>`, " ", undefined, this.#place(state));
  }

  // Asking about every element would double the time of a read, so only the likely ones.
  #suspect(element, rect, flow) {
    if (shadowOf(element) || inspected.has(element) || !MAY_HOST.test(element.localName)) return;
    const isUnexplained = flow ? !flow.hidden.size && !flow.fills(rect) : !element.firstChild;
    if (element.localName.includes("-") || (isUnexplained && !isEmpty(rect)))
      this.unknown.push(element);
  }

  #finished(element, record, rect, space, state) {
    const { isLeaf, isNamedByContent, ...item } = {
      id: numberOf(element),
      ...placeOf(rect, space.view),
      ...record,
    };
    const role = item.role;
    const hidesWords = isNamedByContent && hasUnspokenWords(element);
    if (hidesWords && role === "heading") item.name = "";
    const flow = new Flow();
    const scrolls =
      !isLeaf &&
      /auto|scroll/.test(state.style.overflowY) &&
      clips(element, state.style) &&
      element.scrollHeight > 1.5 * element.clientHeight;
    const drawn = scrolls ? new Drawn() : state.drawn;
    if (scrolls && this.inViewOnly && state.around.fading === SEEN) {
      const { view, reach } = state.around.flow;
      if (!isEmpty(view) && rect.top - reach.top > rect.height / 2) flow.hidden.add("above");
      if (!isEmpty(view) && reach.bottom - rect.bottom > rect.height / 2) flow.hidden.add("below");
    }
    if (role === "document") item.view = contentBox(element, state.style, rect, space.view);
    else if (role === "combobox" && isLeaf) flow.items = this.#options(element);
    else if (role === "entry" && element.isContentEditable) flow.items = marksIn(element);
    else if (
      isLongText(element) &&
      state.style.webkitTextSecurity === "none" &&
      state.around.fading === SEEN
    ) {
      const view = this.inViewOnly ? overlap(rect, state.around.flow.view) : undefined;
      state.drawn.add(rect);
      if (!isLeaf)
        return {
          ...item,
          role: role === "group" ? "text" : role,
          ...partOf(element, element.textContent, view),
        };
    } else if (!isLeaf && (!isNamedByContent || hidesWords || hasParts(element, role))) {
      const isInRow =
        state.isInRow ||
        (role === "row" && state.isShort && element.childElementCount <= WIDEST_ROW);
      this.#content(element, flow, {
        ...state,
        depth: state.depth + 1,
        isInRow,
        drawn,
        isInControl: state.isInControl || PRESSABLE.test(role),
      });
      flow.endLine();
    }
    this.#suspect(element, rect, flow);
    if (role === "cell" && !item.name && flow.items.every(isMute) && !flow.hidden.size)
      item.picture = pictureIn(element);
    item.children =
      role === "row"
        ? this.#tables.cellsOf(element, flow.items)
        : inDrawnOrder(element, flow.items);
    item.hidden = [...flow.hidden];
    item.unread ??= COLLECTION.test(role) ? undrawnIn(element, role) : undefined;
    if (scrolls && !this.inViewOnly)
      item.unread ??= drawn.leftBlankIn(state.around.flow.reach, element.clientHeight);
    if (scrolls || (!item.children.length && role !== "group")) state.drawn.add(rect);
    if (
      !item.name &&
      (role === "button" || role === "link" || item.states?.includes("clickable"))
    ) {
      const icon = element.querySelector("i[class]") ?? element.firstElementChild;
      item.markup = [icon, element].filter(Boolean).map(markupOf);
    }
    if (
      role === "group" &&
      item.states?.[0] === "clickable" &&
      onlyHoldsOthers(element, item, rect)
    ) {
      item.states = [];
      if (item.children.flat()[0]?.name === item.name) item.name = "";
    }
    if (item.states?.includes("clickable")) offered.add(element);
    const isPlain =
      role === "group" &&
      !item.name &&
      !item.states?.length &&
      !item.unread &&
      element !== this.root;
    if (!isPlain || item.hidden.length || item.children.length > 1 || item.children[0]?.length > 1)
      return item;
    return item.children[0];
  }

  #options(element) {
    const isShown = element.localName === "select" && isOpen(element);
    const options = isShown || this.withMenus ? optionsOf(element) : [];
    for (const option of isShown ? [] : options) option.states.push("unopened");
    return options;
  }

  #content(element, flow, state) {
    if (this.path.has(element)) return this.#element(this.path.get(element), flow, state);
    const { style, around } = state;
    const isIcon =
      element.localName === "svg" &&
      rectOf(element).height <= LARGEST_ICON &&
      !element.querySelector("text");
    if (
      isIcon ||
      style.contentVisibility === "hidden" ||
      /^(img|canvas|video|audio)$/.test(element.localName)
    )
      return;
    const place = this.#place(state);
    const shows = Math.max(around.fading, around.flow.sight) === SEEN && isLegible(element, style);
    const add = (part, text) =>
      shows && text && flow.addText(`${numberOf(element)}${part}`, text, undefined, place);
    if (
      style.display === "list-item" &&
      style.listStyleType === "decimal" &&
      element.parentElement.childElementCount < 3000
    ) {
      add("#", ordinalOf(element) === undefined ? "" : `${ordinalOf(element)}. `);
    }
    add("<", generatedText(element, "::before"));
    const children = childrenOf(element);
    const [start, end] = this.inViewOnly
      ? runInView(children, around.flow.view)
      : [0, children.length];
    const outside =
      start > 0 || end < children.length ? this.#strays(element, children, start, end) : [[], []];
    if (start > 0) flow.hidden.add("above");
    if (end < children.length) flow.hidden.add("below");
    const isFolded = element.localName === "details" && !element.open;
    const visit = (child) => {
      if (child.nodeType === Node.ELEMENT_NODE) this.#element(child, flow, state);
      else if (child.nodeType === Node.TEXT_NODE && shows && !isFolded)
        this.#text(child, flow, state, place);
    };
    outside[0].forEach(visit);
    for (let index = start; index < end; index++) visit(children[index]);
    outside[1].forEach(visit);
    add(">", generatedText(element, "::after"));
    if (isFolded && this.withMenus) flow.addBlock(foldedTextOf(element));
  }

  // Children before and after the run in view that stick to the view, or hold what floats into it.
  #strays(element, children, start, end) {
    const holders = this.#holdsFloater(element) ? [...this.#floaterHolders, ...this.#floaters] : [];
    const strays = new Set([
      element.firstElementChild,
      ...holders.filter((each) => each.parentNode === element),
      element.lastElementChild,
    ]);
    strays.delete(null);
    // Or the last word of a long text would follow the last that is in view.
    for (const each of strays)
      if (getComputedStyle(each).display === "inline" && !holders.includes(each))
        strays.delete(each);
    const follows = (a, b) => b.compareDocumentPosition(a) & Node.DOCUMENT_POSITION_FOLLOWING;
    const [first, last] = [
      children[Math.min(start, children.length - 1)],
      children[Math.max(end - 1, 0)],
    ];
    const own = shadowOf(element) ? [] : [...strays];
    return [own.filter((each) => follows(first, each)), own.filter((each) => follows(each, last))];
  }

  #text(node, flow, state, place) {
    const text = shown(node.data, state.style);
    const rect = text.trim() ? rectOf(node) : undefined;
    const space = state.around.flow;
    if (rect && (isEmpty(rect) || (sideOf(rect, space.view) && sideOf(rect, space.reach)))) return;
    const side = rect && sideOf(rect, space.view);
    if (side && this.#leavesOut({ display: "inline" }, state)) return flow.hidden.add(side);
    if (rect) state.drawn.add(rect);
    // By its parent where it can be, because pages replace text nodes to change their words.
    flow.addText(
      node.previousSibling ? numberOf(node) : `${numberOf(node.parentNode)}'`,
      text,
      rect,
      place,
    );
  }

  #place({ around, style }) {
    return {
      of: (rect) => placeOf(rect, around.flow.view),
      keepsSpaces: style.whiteSpaceCollapse !== "collapse",
    };
  }
}

function foldedTextOf(details) {
  const parts = [...details.childNodes].filter(
    (each) =>
      each.nodeType !== Node.COMMENT_NODE && !/^(summary|script|style)$/.test(each.localName),
  );
  const name = tidy(parts.map((each) => each.textContent).join(" "));
  return {
    id: `${numberOf(details)}+`,
    role: "text",
    name,
    note: "folded away under the toggle before it",
  };
}

// An entry of a list goes by its label alone too, without its shortcut or description.
function hasParts(element, role) {
  return (
    (/^(menuitem|option)$/.test(role) && element.childElementCount > 1) ||
    element.querySelector(NESTED_CONTROL)
  );
}

// A picture with no name, or what only holds such pictures.
function isMute(item) {
  if (Array.isArray(item)) return item.every(isMute);
  const isPlain = /^(image|group)$/.test(item.role) && !item.name && !item.states?.length;
  return isPlain && (item.children ?? []).every(isMute);
}
