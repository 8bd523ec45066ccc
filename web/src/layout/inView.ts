import { createContext, use, useSyncExternalStore } from "react";

/** False for a pane behind another. */
export const InView = createContext(false);

function onVisibilityChange(changed: () => void) {
  document.addEventListener("visibilitychange", changed);
  return () => document.removeEventListener("visibilitychange", changed);
}

/** Whether a person could be looking at this pane. */
export function useWatched() {
  const hidden = useSyncExternalStore(onVisibilityChange, () => document.hidden);
  return use(InView) && !hidden;
}
