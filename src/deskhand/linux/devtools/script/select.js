// Selecting a stretch of what an element shows. Offsets count characters, as Python does.

import { childrenOf } from "./dom.js";

const HAS_OWN_TEXT = /^(input|textarea)$/;
const SHOWS_NO_TEXT = /^(input|textarea|select|script|style|iframe)$/;

// Each is a text node, or no node and a break between two blocks.
function* runsIn(node) {
  if (node.nodeType === Node.TEXT_NODE) yield { node, text: node.data };
  if (node.nodeType !== Node.ELEMENT_NODE || SHOWS_NO_TEXT.test(node.localName)) return;
  const { display, visibility } = getComputedStyle(node);
  if (display !== "contents" && !node.checkVisibility()) return;
  const isBlock = node.localName === "br" || !/^(inline|contents|ruby)/.test(display);
  if (isBlock) yield { text: "\n" };
  for (const child of childrenOf(node)) {
    if (visibility === "visible" || child.nodeType !== Node.TEXT_NODE) yield* runsIn(child);
  }
  if (isBlock) yield { text: "\n" };
}

function selectableText(element) {
  if (HAS_OWN_TEXT.test(element.localName))
    return element.type === "password" ? null : element.value;
  return Array.from(runsIn(element), (run) => run.text).join("");
}

// False if its text is no longer `whole`, or the browser will not select just that.
function selectText(element, whole, start, end) {
  if (selectableText(element)?.toWellFormed() !== whole) return false;
  const [from, to] = [start, end].map((offset) => [...whole].slice(0, offset).join("").length);
  const selection = getSelection();
  if (HAS_OWN_TEXT.test(element.localName)) {
    element.focus();
    if (element.selectionStart !== null) element.setSelectionRange(from, to);
    else selectByMoving(element, whole.slice(0, from), whole.slice(from, to));
    return selection.toString() === whole.slice(from, to);
  }
  const ends = [];
  let at = 0;
  for (const { node, text } of runsIn(element)) {
    if (node && at < to && from < at + text.length) {
      ends[0] ??= [node, Math.max(from - at, 0)];
      ends[1] = [node, Math.min(to - at, text.length)];
    }
    at += text.length;
  }
  if (!ends.length) return false;
  const holder = ends[0][0].parentElement;
  // Keys go to the focus, wherever the selection is.
  if (holder?.isContentEditable) holder.closest("[contenteditable]")?.focus();
  else if (document.activeElement?.matches(":read-write")) document.activeElement.blur();
  selection.setBaseAndExtent(...ends[0], ...ends[1]);
  holder?.scrollIntoView({ block: "nearest", behavior: "instant" });
  return selection.toString() !== "";
}

// A field for an address or a number has no setSelectionRange.
function selectByMoving(input, before, chosen) {
  const selection = getSelection();
  input.select();
  selection.modify("move", "backward", "lineboundary");
  for (const _ of before) selection.modify("move", "forward", "character");
  for (const _ of chosen) selection.modify("extend", "forward", "character");
}

export const selecting = { selectableText, selectText };
