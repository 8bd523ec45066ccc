// A button that removes itself, such as Stop or Delete, would drop the focus on the page's body.
import { bodyOf, usePanes } from "./panes";

/** Hands it to the pane instead. Returns how to stop. */
export function keepFocus() {
  let focused: Element | null = null;
  const note = ({ type, target }: Event) => {
    // A press on a blank spot gives the focus up on purpose.
    if (type === "focusin") focused = target as Element;
    else if (!focused?.contains(target as Node)) focused = null;
  };
  const observer = new MutationObserver(() => {
    if (!focused || focused.isConnected) return;
    focused = null;
    requestAnimationFrame(() => {
      if (document.activeElement !== document.body) return;
      const body = bodyOf(usePanes.getState().active);
      // On a phone, a caret would raise the keyboard.
      const entry =
        matchMedia("(hover: hover)").matches && body?.querySelector<HTMLElement>("[data-entry]");
      (entry || body)?.focus({ preventScroll: true });
    });
  });
  const listening = new AbortController();
  for (const type of ["focusin", "pointerdown"])
    addEventListener(type, note, { signal: listening.signal });
  observer.observe(document.body, { childList: true, subtree: true });
  return () => {
    observer.disconnect();
    listening.abort();
  };
}
