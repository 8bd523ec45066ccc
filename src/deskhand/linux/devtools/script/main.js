// All that Deskhand asks of a document. It runs in a world of its own, which the page cannot reach.

import { actions } from "./act.js";
import { area, closedRoots, elementAt, matches, nodeOf, numberOf, rectOf } from "./dom.js";
import { isOpen, tidy } from "./roles.js";
import { selecting } from "./select.js";
import { contentBox } from "./sight.js";
import { characters, piece, wholeText } from "./text.js";
import { inspected, Walk } from "./walk.js";
import {
  alerted,
  changed,
  debounceLeft,
  noteRead,
  searchAgain,
  settle,
  startWatching,
  takeAlerts,
} from "./watch.js";

const token = `${Math.random()}`;
let unknown = [];

startWatching();

function read(scope, shows, number) {
  const screen = [0, 0, innerWidth, innerHeight];
  const [left, top, right, bottom] = shows ?? screen;
  const view = area(
    Math.max(left, 0),
    Math.max(top, 0),
    Math.min(right, innerWidth),
    Math.min(bottom, innerHeight),
  );
  const root = number ? nodeOf(number) : undefined;
  const walk = new Walk({ scope, view, root });
  const record = document.documentElement && (root || !number) ? walk.read() : undefined;
  unknown = walk.unknown;
  if (!number) noteRead();
  return { record, unknown: unknown.map(numberOf), ...facts() };
}

function facts() {
  return {
    token,
    alerts: takeAlerts(),
    debounceLeft: debounceLeft(),
    address: location.href,
    title: tidy(document.title),
    kind: document.contentType,
    isVisible: document.visibilityState === "visible",
    readiness: document.readyState,
    hasFocus: document.hasFocus(),
    height: innerHeight,
    scale: devicePixelRatio,
  };
}

const onElements = {
  ...actions,
  ...selecting,
  text: (element, start, end) => piece(characters(wholeText(element)), start, end),
  tooltip: (element) => tidy(element.closest("[title]")?.getAttribute("title")),
  number: (element) => Number.parseFloat(element.getAttribute("aria-valuenow")),
  address: () => location.href,
  forget: (element) => inspected.delete(element),
  // Of other elements of its document, so that one call does for all.
  linkAddresses: (_, numbers) => numbers.map((number) => `${nodeOf(number)?.href ?? ""}`),
  // Pages lay a clear file input over the button that shows.
  fileInputOver: (element) => {
    const { left, top, width, height } = rectOf(element);
    const hit = elementAt(left + width / 2, top + height / 2);
    return hit && matches(hit, "input[type=file]") ? numberOf(hit) : null;
  },
  takesManyFiles: (element) => (matches(element, "input[type=file]") ? element.multiple : null),
  isOneOfMany: (option) => option.closest("select")?.multiple ?? false,
  isInOpenList: (option) => Boolean(option.closest("select")) && isOpen(option.closest("select")),
  frameBox: (frame) =>
    contentBox(frame, getComputedStyle(frame), rectOf(frame), area(0, 0, innerWidth, innerHeight)),
};

const onDocument = {
  read,
  facts,
  settle,
  changed,
  alerted: () => alerted().then(facts),
  token: () => token,
};

export const api = {
  async ask(name, ...values) {
    let answer;
    if (name in onDocument) answer = await onDocument[name](...values);
    else {
      const element = values[0] ? nodeOf(values[0]) : document.documentElement;
      answer =
        element?.nodeType === Node.ELEMENT_NODE
          ? onElements[name](element, ...values.slice(1))
          : null;
    }
    const json = JSON.stringify(answer ?? null);
    // Only half of a surrogate pair is written as an escape.
    if (!/\\ud[89a-f]/.test(json)) return json;
    return JSON.stringify(answer, (_, value) =>
      typeof value === "string" ? value.toWellFormed() : value,
    );
  },
  element: nodeOf,
  unknown() {
    for (const element of unknown) inspected.add(element);
    return unknown;
  },
  adopt(root) {
    closedRoots.set(root.host, root);
    searchAgain(root.host);
  },
};
