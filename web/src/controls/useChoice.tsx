import { type KeyboardEvent, useRef, useState } from "react";
import { report } from "../state/toasts";

const OPENS_MENU = [" ", "Enter", "F4", "Tab"];

/**
 * For a menu or radio buttons that act at once. Arrow keys change those at each step on the way,
 * so what keys reach waits for Enter or Save. Spread `keys` on the control, and show `confirm`.
 */
export function useChoice<Value>(saved: Value, save: (value: Value) => Promise<unknown>) {
  const [reached, setReached] = useState<Value>();
  const isStepping = useRef(false);
  const value = reached ?? saved;

  function commit(chosen: Value) {
    setReached(undefined);
    if (chosen !== saved) save(chosen).catch(report);
  }

  function onKeyDown(event: KeyboardEvent) {
    isStepping.current = !event.altKey && !OPENS_MENU.includes(event.key);
    if (value === saved || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    commit(event.key === "Enter" ? value : saved);
  }

  const settle = () => {
    isStepping.current = false;
  };

  return {
    value,
    choose: (chosen: Value) => (isStepping.current ? setReached(chosen) : commit(chosen)),
    keys: { onKeyDown, onKeyUp: settle, onPointerDown: settle },
    confirm: value !== saved && (
      <button type="button" className="primary" onClick={() => commit(value)}>
        Save
      </button>
    ),
  };
}
