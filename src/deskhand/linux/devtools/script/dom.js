// The page as it is drawn: shadow trees in place of their hosts' children, and a number for each node.

const numbers = new WeakMap();
const numbered = new Map();
const collected = new FinalizationRegistry((number) => numbered.delete(number));
let lastNumber = 0;

export function numberOf(node) {
  let number = numbers.get(node);
  if (!number) {
    number = ++lastNumber;
    numbers.set(node, number);
    numbered.set(number, new WeakRef(node));
    collected.register(node, number);
  }
  return number;
}

export function nodeOf(number) {
  const node = numbered.get(number)?.deref();
  return node?.isConnected ? node : undefined;
}

// No script can open a closed shadow root. DevTools looks, and hands over those that it finds.
export const closedRoots = new WeakMap();

export function shadowOf(element) {
  return element.shadowRoot ?? closedRoots.get(element);
}

export function childrenOf(element) {
  const assigned = element.localName === "slot" ? element.assignedNodes() : [];
  return assigned.length ? assigned : (shadowOf(element) ?? element).childNodes;
}

export function parentOf(node) {
  const parent = node.parentNode;
  const slots = closedRoots.get(parent)?.querySelectorAll("slot") ?? [];
  const slot = node.assignedSlot ?? [...slots].find((each) => each.assignedNodes().includes(node));
  return slot ?? (parent instanceof ShadowRoot ? parent.host : node.parentElement);
}

export function* lineage(node) {
  for (let each = node; each; each = parentOf(each)) yield each;
}

export function holds(holder, node) {
  return lineage(node).some((each) => each === holder);
}

export function focusedElement() {
  let element = document.activeElement;
  while (element && shadowOf(element)?.activeElement) element = shadowOf(element).activeElement;
  return element;
}

export function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  while (element) {
    const inner = shadowOf(element)?.elementFromPoint(x, y);
    if (!inner || inner === element || inner.getRootNode() !== shadowOf(element)) break;
    element = inner;
  }
  return element;
}

const range = new Range();

// A plain object, because each look at the browser's own is a slow call.
export function rectOf(node) {
  const isElement = node instanceof Element;
  if (!isElement) range.selectNodeContents(node);
  const { left, top, width, height } = (isElement ? node : range).getBoundingClientRect();
  return { left, top, right: left + width, bottom: top + height, width, height };
}

export function area(left, top, right, bottom) {
  return { left, top, right, bottom };
}

export function overlap(a, b) {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  return area(left, top, Math.min(a.right, b.right), Math.min(a.bottom, b.bottom));
}

export function encloses(outer, inner) {
  const fitsAcross = outer.left <= inner.left + 1 && inner.right <= outer.right + 1;
  return fitsAcross && outer.top <= inner.top + 1 && inner.bottom <= outer.bottom + 1;
}

export function isEmpty(rect) {
  return rect.right <= rect.left || rect.bottom <= rect.top;
}

export function sideOf(rect, view) {
  if (rect.bottom <= view.top) return "above";
  if (rect.top >= view.bottom) return "below";
  if (rect.right <= view.left) return "left";
  return rect.left >= view.right ? "right" : undefined;
}

// A form's fields shadow its own members by their names.
export function matches(element, selector) {
  return Element.prototype.matches.call(element, selector);
}

export function isCutAway(style) {
  const isClipped =
    style.clip !== "auto" && style.position !== "static" && isPinholeClip(style.clip);
  return isClipped || /^(inset\((50|100)%|circle\(0)/.test(style.clipPath);
}

function isPinholeClip(clip) {
  const [top, right, bottom, left] = clip.slice(5).split(",").map(Number.parseFloat);
  return right - left <= 1 || bottom - top <= 1;
}
