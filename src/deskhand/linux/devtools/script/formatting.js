// How a rich editor's text is formatted, in words.

import { matches } from "./dom.js";
import { tidy } from "./roles.js";
import { editedText } from "./text.js";

const MOST_ELEMENTS = 300;
const MOST_TOLD = 30;
const LONGEST_QUOTED = 40;
const LONGEST_ADDRESS = 200;
const BOLD = 600;
const KINDS = { blockquote: "quotation", pre: "code", code: "code", th: "header cell" };
const PLACES = { center: "centred", right: "right-aligned", justify: "justified" };
const RAISED = { super: "superscript", sub: "subscript" };

// Undefined where it is not known. A code editor's colours are no part of its text.
export function formattingIn(editor) {
  const elements = editor.getElementsByTagName("*");
  if (elements[MOST_ELEMENTS] || matches(editor, ".cm-content")) return undefined;
  const told = [...elements].flatMap((each) => {
    const words = each.checkVisibility() ? lookOf(each) : [];
    const text = words.length && tidy(editedText(each));
    return text ? [`${quoted(text)} ${words.join(" ")}`] : [];
  });
  const more = told.splice(MOST_TOLD).length;
  if (more) told.push(`${more} more`);
  // A heading or a list would take in all the lines of such a paragraph.
  const breaks = [...elements].filter((each) => isInnerBreak(each, editor)).length;
  if (breaks) told.push(`${breaks} line break${breaks > 1 ? "s" : ""} within a paragraph`);
  return told.join(", ");
}

function lookOf(element) {
  const tag = element.localName;
  if (/^h[1-6]$/.test(tag)) return [`heading ${tag[1]}`];
  // Whole or not at all, since a password that is cut short escapes its mask.
  const address = tag === "a" && element.getAttribute("href");
  if (address) return [address[LONGEST_ADDRESS] ? "link" : `link to ${JSON.stringify(address)}`];
  if (tag === "li") return [isNumbered(element) ? "numbered" : "bullet"];
  if (KINDS[tag]) return [KINDS[tag]];
  const [own, outer] = [element, element.parentElement].map((each) => getComputedStyle(each));
  const changed = (name) => own[name] !== outer[name] && own[name];
  return [
    own.fontWeight >= BOLD && outer.fontWeight < BOLD && "bold",
    changed("fontStyle") === "italic" && "italic",
    own.textDecorationLine.includes("underline") && "underlined",
    RAISED[own.verticalAlign],
    PLACES[changed("textAlign")],
    element.style.color && `colour ${element.style.color}`,
    element.style.backgroundColor && `highlight ${element.style.backgroundColor}`,
    element.style.fontSize && `size ${element.style.fontSize}`,
  ].filter(Boolean);
}

// Quill makes every list an `ol`.
function isNumbered(item) {
  const kind = item.dataset.list;
  return kind ? kind === "ordered" : item.parentElement.localName === "ol";
}

function isInnerBreak(element, editor) {
  return element.localName === "br" && element.parentElement !== editor && element.nextSibling;
}

function quoted(text) {
  const all = Array.from(text);
  return JSON.stringify(
    all.length > LONGEST_QUOTED ? `${all.slice(0, LONGEST_QUOTED).join("")}…` : text,
  );
}
