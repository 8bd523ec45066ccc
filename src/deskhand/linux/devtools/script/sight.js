// How much of an element can be seen, given all that clips and fades the elements around it.

import {
  area,
  isCutAway,
  isEmpty,
  lineage,
  matches,
  overlap,
  rectOf,
  shadowOf,
  sideOf,
} from "./dom.js";
import { isLeaving } from "./watch.js";

// From most seen to least. A faded control comes up under the pointer, or is drawn by its label.
export const [SEEN, FADED, PINHOLE, GONE] = [0, 1, 2, 3];

const TALLEST_CONTROL = 64;
const SAYS_SOMETHING = "input, textarea, select, button, iframe, canvas, slot, [alt], [role]";
const MANY = 200;
const SAMPLES = 12;

// Fixed, opaque layers, such as a bar, a panel or an editor that has gone full-screen.
export function layersAmong(floaters) {
  return floaters.flatMap((element) => {
    const { position, backgroundColor, opacity } = getComputedStyle(element);
    if (position !== "fixed") return [];
    const rect = rectOf(element);
    const part = overlap(rect, area(0, 0, innerWidth, innerHeight));
    const share =
      ((part.right - part.left) * (part.bottom - part.top)) / (innerWidth * innerHeight);
    const isOpaque = opacity === "1" && backgroundColor.startsWith("rgb(");
    return isEmpty(part) ? [] : [{ element, rect, share, isOpaque }];
  });
}

// `view` is what shows now, and `reach` all that scrolling could show.
export function wholePage(view) {
  const root = document.scrollingElement ?? document.documentElement;
  const screen = area(0, 0, innerWidth, innerHeight);
  const isRtl = getComputedStyle(document.body ?? root).direction === "rtl";
  const flow = { view, reach: scrollArea(root, screen, isRtl), sight: SEEN };
  return { flow, absolute: flow, fixed: { view, reach: screen, sight: SEEN }, fading: SEEN };
}

function scrollArea(element, box, isRtl) {
  const left = (isRtl ? box.right - element.scrollWidth : box.left) - element.scrollLeft;
  // A reversed column scrolls upwards from its end.
  const isReversed =
    element.scrollTop < 0 || getComputedStyle(element).flexDirection === "column-reverse";
  const top = (isReversed ? box.bottom - element.scrollHeight : box.top) - element.scrollTop;
  const right = Math.max(left + element.scrollWidth, box.right);
  return area(
    Math.min(left, box.left),
    top,
    right,
    Math.max(top + element.scrollHeight, box.bottom),
  );
}

export function spaceOf(style, around) {
  if (style.position === "fixed") return around.fixed;
  return style.position === "absolute" ? around.absolute : around.flow;
}

export function fadingOf(element, style, rect, around) {
  const isFadingIn = () => element.getAnimations().some((each) => each.playState === "running");
  if (isCutAway(style)) return Math.max(around.fading, PINHOLE);
  // A menu folded shut, with nothing to clip it.
  if (rect.height < 1 && /^rgba.*, 0\)$/.test(style.color)) return GONE;
  if (Number(style.opacity) > 0.02 || isFadingIn()) return around.fading;
  if (isLeaving(element)) return GONE;
  const isSmall =
    rect.height <= TALLEST_CONTROL || /^(input|textarea|select)$/.test(element.localName);
  return Math.max(around.fading, isSmall ? FADED : GONE);
}

export function clips(element, style) {
  if (style.overflow === "visible" || /^(inline|contents|table-row.*)$/.test(style.display))
    return false;
  const root = document.documentElement;
  // The overflow of these two is the window's.
  return (
    element !== root && (element !== document.body || getComputedStyle(root).overflow !== "visible")
  );
}

// What the element's children inherit.
export function within(element, style, rect, around, fading) {
  let flow = spaceOf(style, around);
  if (clips(element, style)) {
    const box = area(
      style.overflowX === "visible" ? -Infinity : rect.left,
      style.overflowY === "visible" ? -Infinity : rect.top,
      style.overflowX === "visible" ? Infinity : rect.right,
      style.overflowY === "visible" ? Infinity : rect.bottom,
    );
    const sizes = [box.right - box.left, box.bottom - box.top];
    const sight = Math.max(...sizes) <= 2 ? PINHOLE : Math.min(...sizes) <= 1 ? GONE : SEEN;
    const isPartial = sizes.includes(Infinity);
    const reach = isPartial
      ? overlap(flow.reach, box)
      : scrollArea(element, rect, style.direction === "rtl");
    flow = { view: overlap(flow.view, box), reach, sight: Math.max(flow.sight, sight) };
  }
  const holdsFixed =
    style.transform !== "none" || /paint|layout|strict|content/.test(style.contain);
  const absolute = holdsFixed || style.position !== "static" ? flow : around.absolute;
  return { flow, absolute, fixed: holdsFixed ? flow : around.fixed, fading };
}

// With what spills out of it.
export function spread(element, style, rect) {
  if (style.overflow !== "visible") return rect;
  const width = Math.max(rect.width, element.scrollWidth);
  const left = style.direction === "rtl" ? rect.right - width : rect.left;
  return area(left, rect.top, left + width, rect.top + Math.max(rect.height, element.scrollHeight));
}

// The indexes from which and up to which a long run of children may be in view.
export function runInView(children, view) {
  const count = children.length;
  if (count <= MANY) return [0, count];
  const rectNear = (index) => {
    for (let at = index; at < Math.min(index + 10, count); at++) {
      const node = children[at];
      const isElement = node.nodeType === Node.ELEMENT_NODE;
      if (isElement ? /fixed|sticky/.test(getComputedStyle(node).position) : !node.data.trim())
        continue;
      const rect = rectOf(node);
      if (!isEmpty(rect)) return rect;
    }
    return undefined;
  };
  const samples = Array.from({ length: SAMPLES }, (_, n) =>
    rectNear(Math.floor((count * n) / SAMPLES)),
  );
  if (samples.some((rect, n) => !rect || (n && rect.bottom < samples[n - 1].top)))
    return [0, count];
  const first = (isPast) => {
    let [low, high] = [0, count];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (isPast(rectNear(middle))) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  const start = first((rect) => !rect || sideOf(rect, view) !== "above");
  const end = first((rect) => rect && sideOf(rect, view) === "below");
  return [Math.max(start - 20, 0), Math.min(end + 20, count)];
}

// Where a frame's own document lies, its scale, and how much of it shows, in its own pixels.
export function contentBox(frame, style, rect, view) {
  const scale = frame.offsetWidth ? rect.width / frame.offsetWidth : 1;
  const left = rect.left + (frame.clientLeft + Number.parseFloat(style.paddingLeft)) * scale;
  const top = rect.top + (frame.clientTop + Number.parseFloat(style.paddingTop)) * scale;
  const part = overlap(rect, view);
  const shows = [part.left - left, part.top - top, part.right - left, part.bottom - top];
  return { left, top, scale, shows: shows.map((each) => each / (scale || 1)) };
}

export function isLegible(element, style) {
  if (style.visibility !== "visible" || Number.parseFloat(style.fontSize) <= 1) return false;
  // Clear letters may let a background through, or lie over their own picture in a PDF.js page.
  const isDrawn = (each) =>
    getComputedStyle(each).backgroundClip.includes("text") || matches(each, ".textLayer");
  return !/^rgba\(.*, 0\)$/.test(style.color) || lineage(element).take(5).some(isDrawn);
}

// Whether leaving it out is worth a remark.
export function hasContent(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  for (let node = element; node; node = walker.nextNode()) {
    if (node.nodeType === Node.TEXT_NODE) {
      if (/\S/.test(node.data)) return true;
    } else if (matches(node, SAYS_SOMETHING) || shadowOf(node) || node.localName.includes("-")) {
      return true;
    }
  }
  return false;
}
