// Makes the keys for copy, cut and paste work between a desktop and the person's own clipboard.
import { report } from "../state/toasts";

type Desktop = {
  /** Gives the text that is selected there, if any is. */
  copy: () => Promise<string | null>;
  paste: (text: string, asKeys: boolean) => Promise<unknown>;
};

const CONTROL = { key: "Control", code: "ControlLeft", location: 1 };
const SHIFT = { key: "Shift", code: "ShiftLeft", location: 1 };

/** In a layout with no Latin letters, shortcuts go by the key's place. */
export const letterOf = ({ key, code }: KeyboardEvent) =>
  (/^[ -~]$/.test(key) ? key : code.replace("Key", "")).toLowerCase();

/** `screen` holds noVNC's canvas. Returns how to stop. */
export function shareClipboard(screen: HTMLElement, desktop: Desktop) {
  /** The modifiers that are down on the desktop. */
  const held = new Map<string, KeyboardEvent>();
  /** A copy or a paste that is under way, and the keys that must not overtake it. */
  const backlog: (() => unknown)[] = [];
  let hasFailed = false;
  /** What the desktop last copied. Null if that is no text, or is not known yet. */
  let copied: string | null | undefined;
  let isShifted = false;

  async function inTurn(job: () => unknown) {
    if (backlog.push(job) > 1) return;
    for (; backlog[0]; backlog.shift()) await backlog[0]();
    hasFailed = false;
  }

  const pass = (type: string, key: KeyboardEventInit) =>
    screen.querySelector("canvas")?.dispatchEvent(new KeyboardEvent(type, key));

  function press(letter: string, shifted: boolean) {
    const capital = letter.toUpperCase();
    const key = { key: shifted ? capital : letter, code: `Key${capital}` };
    const keys = [CONTROL, ...(shifted ? [SHIFT] : []), key];
    for (const each of keys) pass("keydown", each);
    for (const each of keys.reverse()) pass("keyup", each);
  }

  /** The desktop presses keys of its own for this, so the person's are up meanwhile. */
  const alone = (work: () => Promise<unknown>) =>
    inTurn(async () => {
      for (const key of held.values()) pass("keyup", key);
      await work().catch((error) => {
        hasFailed = true;
        report(error);
      });
      for (const key of held.values()) pass("keydown", key);
    });

  function note(event: KeyboardEvent) {
    if (event.type === "keyup") held.delete(event.code);
    else if (/^(Control|Meta|Shift)$/.test(event.key)) held.set(event.code, event);
  }

  function onKey(event: KeyboardEvent) {
    if (!event.isTrusted) return;
    const isDown = event.type === "keydown";
    const letter = isDown && (event.ctrlKey || event.metaKey) && !event.altKey && letterOf(event);
    const copies = letter === "c" || letter === "x";
    if (!copies && letter !== "v" && !backlog.length) return note(event);
    event.stopPropagation();
    isShifted = event.shiftKey;
    if (letter === "v") return; // The browser now sends a paste event.
    event.preventDefault();
    if (copies) {
      copied = null;
      return alone(async () => {
        copied = await desktop.copy().catch(() => null);
        press(letter, event.shiftKey);
      });
    }
    inTurn(() => {
      // An Enter that was meant to follow a paste must not go without it.
      if (hasFailed && isDown) return;
      note(event);
      pass(event.type, event);
    });
  }

  function onPaste(event: ClipboardEvent) {
    if (!screen.contains(document.activeElement)) return;
    event.preventDefault();
    const text = event.clipboardData?.getData("text/plain").replaceAll("\r\n", "\n");
    const shifted = isShifted;
    // The desktop's own copy is the richer one: it has the formulas, the styles and the pictures.
    const isOwn = !text || copied === null || text === copied;
    alone(async () => (isOwn ? press("v", shifted) : desktop.paste(text, shifted)));
  }

  /** Keys come up and text is copied elsewhere, where we do not hear of it. */
  const onLeaving = () =>
    inTurn(() => {
      for (const key of held.values()) pass("keyup", key);
      held.clear();
      copied ??= undefined;
    });

  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  screen.addEventListener("keydown", onKey, options);
  screen.addEventListener("keyup", onKey, options);
  screen.addEventListener("blur", onLeaving, options);
  document.addEventListener("paste", onPaste, options);
  return () => listening.abort();
}
