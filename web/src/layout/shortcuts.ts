import { showSidebar, useAppearance } from "../state/appearance";
import { enter, newSessionKey, nextPane, resizePane, split, startChat, usePanes } from "./panes";

const STEP = 60;

function search() {
  showSidebar(true);
  requestAnimationFrame(() => document.getElementById("session-search")?.focus());
}

function closePane() {
  usePanes.getState().active?.api.close();
  enter(usePanes.getState().active);
}

/** Each with Alt and Shift. `code` names the key's place, since Alt changes its character. */
export const SHORTCUTS = [
  { code: "KeyN", key: "N", does: "New chat", run: startChat },
  { code: "KeyF", key: "F", does: "Search chats", run: search },
  {
    code: "KeyS",
    key: "S",
    does: "Show or hide the sidebar",
    run: () => showSidebar(!useAppearance.getState().sidebar),
  },
  {
    code: "KeyR",
    key: "R",
    does: "Split right",
    run: () => enter(split("right", newSessionKey())),
  },
  { code: "KeyD", key: "D", does: "Split down", run: () => enter(split("down", newSessionKey())) },
  { code: "KeyQ", key: "Q", does: "Close the pane", run: closePane },
  { code: "KeyL", key: "L", does: "Wider", run: () => resizePane(STEP, 0) },
  { code: "KeyH", key: "H", does: "Narrower", run: () => resizePane(-STEP, 0) },
  { code: "KeyK", key: "K", does: "Taller", run: () => resizePane(0, STEP) },
  { code: "KeyJ", key: "J", does: "Shorter", run: () => resizePane(0, -STEP) },
];

function actionFor(event: KeyboardEvent) {
  if (event.ctrlKey || event.metaKey || document.querySelector("dialog[open]")) return;
  if (event.key === "F6" && !event.altKey) return () => enter(nextPane(event.shiftKey ? -1 : 1));
  if (event.altKey && event.shiftKey) return SHORTCUTS.find(({ code }) => code === event.code)?.run;
}

/** Returns how to stop. It captures, so the keys also lead out of a terminal or a desktop. */
export function listenForShortcuts() {
  const listener = (event: KeyboardEvent) => {
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };
  addEventListener("keydown", listener, true);
  return () => removeEventListener("keydown", listener, true);
}
