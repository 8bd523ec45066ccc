// Text as a person sees it: of a text node, an editor, or a long text of which a part is in view.

import { childrenOf, isEmpty, matches, rectOf, shadowOf } from "./dom.js";

const UNSEEN = /[\u00ad\u200b\ufeff\ue000-\uf8ff]/g; // The last are icon fonts' glyphs.
const ASTRAL = /[\ud800-\udfff]/;
const QUOTES = { "open-quote": "“", "close-quote": "”" };
export const SHORT_TEXT = 2000;
const MOST_IN_VIEW = 6000;
const LONG_TEXT = 8000;

// These draw only the lines in view, and take keys in a field that holds some other text.
export const CODE_EDITOR = ".monaco-editor, .ace_editor, .CodeMirror";
export const CODE_INPUT =
  ".native-edit-context, textarea.inputarea, .ace_text-input, .CodeMirror textarea";
export const CODE_DRAWING =
  ".view-lines, .margin, .ace_content, .ace_gutter, .CodeMirror-scroll, .CodeMirror-vscrollbar, .CodeMirror-hscrollbar, .cm-gutters, .ime-text-area, canvas";
const CODE_LINE = ".view-line, .ace_line, .CodeMirror-code .CodeMirror-line";
const CODE_SHEET = ".view-lines, .ace_scrollbar-inner, .CodeMirror-sizer";

export function shown(text, style) {
  const rule = style.whiteSpaceCollapse;
  let result = text.replace(UNSEEN, "");
  if (rule === "collapse") result = result.replace(/[ \t\n\r\f]+/g, " ");
  if (rule === "preserve-breaks") result = result.replace(/[ \t]+/g, " ");
  if (style.webkitTextSecurity !== "none") return result.replace(/./gsu, "•");
  if (/^\d+$/.test(result) && style.verticalAlign === "super")
    return result.replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit]);
  if (style.textTransform === "uppercase") return result.toUpperCase();
  if (style.textTransform === "lowercase") return result.toLowerCase();
  if (style.textTransform !== "capitalize") return result;
  return result.replace(/(?<=^|\s)\p{Ll}/gu, (letter) => letter.toUpperCase());
}

export function isIconFont(style) {
  return /icon|awesome|symbol/i.test(style.fontFamily.split(",")[0]);
}

export function generatedText(element, part) {
  const style = getComputedStyle(element, part);
  const content = style.content;
  if (content.endsWith("-quote")) return QUOTES[content] ?? "";
  const quoted = /^"((?:[^"\\]|\\.)*)"$/.exec(content);
  if (!quoted || style.display === "none" || style.opacity === "0") return "";
  const text = shown(quoted[1].replace(/\\a ?/g, " ").replace(/\\(.)/g, "$1"), style);
  return style.visibility === "visible" && style.fontSize !== "0px" && !isIconFont(style)
    ? text
    : "";
}

// A paragraph to a line. `innerText` doubles the breaks between paragraphs.
export function editedText(editor) {
  const lines = [];
  let line;
  const endLine = () => {
    if (line !== undefined) lines.push(line);
    line = undefined;
  };
  const visit = (element, style) => {
    for (const child of childrenOf(element)) {
      if (child.nodeType === Node.TEXT_NODE) {
        const collapses = style.whiteSpaceCollapse === "collapse";
        let text = collapses ? child.data.replace(/[ \t\n\r]+/g, " ") : child.data;
        if (collapses && (!line || line.endsWith(" "))) text = text.replace(/^ /, "");
        if (text) line = (line ?? "") + text.replaceAll("\ufeff", "");
      } else if (child.localName === "br") {
        line ??= "";
        endLine();
      } else if (child.nodeType === Node.ELEMENT_NODE && !matches(child, ".cm-placeholder")) {
        const inner = getComputedStyle(child);
        if (inner.display === "none") continue;
        const isCell = inner.display === "table-cell";
        const isBlock = !isCell && !/^(inline|contents|ruby)/.test(inner.display);
        if (isBlock) endLine();
        if (isCell && line !== undefined) line += "\t";
        visit(child, inner);
        if (isBlock) endLine();
      }
    }
  };
  visit(editor, getComputedStyle(editor));
  endLine();
  return lines.join("\n");
}

// `isWhole` is false if there are more lines than those drawn.
export function drawnCode(editor) {
  const lines = [...editor.querySelectorAll(CODE_LINE)]
    .filter((line) => line.closest(CODE_EDITOR) === editor)
    .map((line) => ({ rect: rectOf(line), text: line.textContent }))
    .sort((a, b) => a.rect.top - b.rect.top);
  const [box, sheet] = [rectOf(editor), rectOf(editor.querySelector(CODE_SHEET) ?? editor)];
  const [first, last] = [lines[0]?.rect ?? box, lines.at(-1)?.rect ?? box];
  const mayGoOn = last.bottom > box.bottom - last.height && sheet.bottom > last.bottom + 20;
  const text = lines.map((line) => line.text).join("\n");
  return {
    text: text.replaceAll("\u00a0", " ").replace(/[\u200b\u200c]/g, ""),
    isWhole: first.top < sheet.top + first.height && !mayGoOn,
  };
}

export function wholeText(element) {
  if (typeof element.value === "string") return element.value;
  if (element.editContext) return element.editContext.text;
  return element.isContentEditable ? editedText(element) : element.textContent;
}

// Offsets leave here in characters, as Python counts them.
export function characters(text) {
  return ASTRAL.test(text) ? Array.from(text) : text;
}

export function piece(all, start, end) {
  return typeof all === "string" ? all.slice(start, end) : all.slice(start, end).join("");
}

// A short text whole. Of a long one the part in `view`, or with no view only its length.
export function partOf(element, text, view) {
  const all = characters(text);
  const length = all.length;
  if (length <= SHORT_TEXT) return { value: text, length };
  let [start, end] = [0, 0];
  if (view && !isEmpty(view)) {
    const [first, last] = spanInView(element, text, view);
    start = all === text ? first : characters(text.slice(0, first)).length;
    end = Math.min(start + Math.min(last - first, MOST_IN_VIEW), length);
  }
  const extent = end - start < length ? [start, end, length] : undefined;
  return { value: piece(all, start, end), length, extent };
}

function spanInView(element, text, view) {
  const first = offsetAt(element, view.left + 1, view.top + 1);
  const last = offsetAt(element, view.right - 2, view.bottom - 2);
  if (first < last) return [first, last];
  // The lines of a rich editor, or something lies over a corner: by how far down the view is.
  const top = view.top - rectOf(element).top + element.scrollTop;
  const guess = Math.floor((text.length * top) / Math.max(element.scrollHeight, 1));
  const lineStart = text.lastIndexOf("\n", guess) + 1;
  const start = guess - lineStart < 200 ? lineStart : guess;
  return [start, start + SHORT_TEXT];
}

function offsetAt(element, x, y) {
  const caret = element.isContentEditable ? null : document.caretPositionFromPoint(x, y);
  if (caret?.offsetNode === element && typeof element.value === "string") return caret.offset;
  if (caret?.offsetNode.parentNode !== element) return undefined;
  let offset = caret.offset;
  for (let node = caret.offsetNode.previousSibling; node; node = node.previousSibling) {
    offset += node.textContent.length;
  }
  return offset;
}

export function isLongText(element) {
  if (element.firstElementChild || shadowOf(element)) return false;
  let length = 0;
  for (const child of element.childNodes)
    length += child.nodeType === Node.TEXT_NODE ? child.length : 0;
  return length > LONG_TEXT;
}
