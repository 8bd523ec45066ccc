// Putting records in reading order, with the spaces and line ends that a person sees.

import { isEmpty, overlap } from "./dom.js";

const SLACK = 10;

// The children of one record. A run of inline ones is an array.
export class Flow {
  items = [];
  hidden = new Set();
  #run;
  #lastRect;

  addText(id, text, rect, place) {
    const last = this.#run?.at(-1);
    const isText = last?.role === "text";
    const endsInSpace = !last || (isText && /[ \n]$/.test(last.name));
    const name = endsInSpace && !place.keepsSpaces ? text.replace(/^ /, "") : text;
    if (!name) return;
    if (!/^\s/.test(name)) this.#spaceBefore(rect);
    const previous = this.#run?.at(-1);
    if (previous?.role !== "text") this.#push({ id, role: "text", name, ...place.of(rect) });
    else {
      previous.name += name;
      if (rect) previous.at = [...(previous.at ?? [rect.left, rect.top]).slice(0, 2), rect.bottom];
      previous.box = joined(previous.box, place.of(rect).box);
    }
    if (name.trim()) this.#lastRect = rect;
  }

  addInline(record, rect) {
    this.#spaceBefore(rect);
    this.#push(record);
    this.#lastRect = rect;
  }

  addBlock(item) {
    this.endLine();
    this.items.push(item);
  }

  endLine() {
    if (this.#run?.every((each) => each.role === "text" && !each.name.trim())) this.items.pop();
    this.#run = this.#lastRect = undefined;
  }

  // Whether its records account for the height of the element that they came from.
  fills(rect) {
    const [first, last] = [
      this.items.flat().find((each) => each.at),
      this.items.flat().findLast((each) => each.at),
    ];
    return Boolean(first) && first.at[1] - rect.top < SLACK && rect.bottom - last.at[2] < SLACK;
  }

  // A margin parts two words as a space does.
  #spaceBefore(rect) {
    const [last, before] = [this.#run?.at(-1), this.#lastRect];
    if (!rect || !before || /\s$/.test(last.role === "text" ? last.name : "")) return;
    if (
      rect.left - before.right < 2 &&
      before.left - rect.right < 2 &&
      rect.top < before.bottom - 2
    )
      return;
    if (last.role === "text") last.name += " ";
    else this.#push({ id: `${last.id} `, role: "text", name: " " });
  }

  #push(record) {
    if (!this.#run) {
      this.#run = [];
      this.items.push(this.#run);
    }
    this.#run.push(record);
  }
}

function joined(a, b) {
  if (!a || !b) return a ?? b;
  return [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])];
}

export function placeOf(rect, view) {
  if (!rect) return {};
  const part = overlap(rect, view);
  return {
    at: [rect.left, rect.top, rect.bottom],
    box: isEmpty(part) ? undefined : [part.left, part.top, part.right, part.bottom],
  };
}

// Virtual lists place their rows by position, in any order.
export function inDrawnOrder(element, items) {
  const first = element.firstElementChild;
  const starts = items.map((item) => (item[0] ?? item).at);
  if (
    items.length < 2 ||
    !first ||
    getComputedStyle(first).position !== "absolute" ||
    !starts.every(Array.isArray)
  )
    return items;
  if (starts.some((at) => Math.abs(at[0] - starts[0][0]) > 1)) return items;
  return items
    .map((item, index) => [starts[index][1], item])
    .sort((a, b) => a[0] - b[0])
    .map((pair) => pair[1]);
}

// From top to bottom of what a scroller holds. One that is mostly blank draws only what is in view.
export class Drawn {
  #top = Infinity;
  #bottom = -Infinity;

  add(rect) {
    this.#top = Math.min(this.#top, rect.top);
    this.#bottom = Math.max(this.#bottom, rect.bottom);
  }

  leftBlankIn(reach, height) {
    const blank = Math.max(this.#top - reach.top, reach.bottom - this.#bottom);
    const isMuch = blank > Math.max(0.8 * height, (reach.bottom - reach.top) / 3);
    return this.#top < this.#bottom && isMuch
      ? "anything that is drawn only when scrolled to"
      : undefined;
  }
}
