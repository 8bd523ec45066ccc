// The desktops that this tab has taken over. Control belongs to the tab, so no change of panes
// lets the agent see a screen that the person has not handed back.
import type RFB from "@novnc/novnc";
import { create } from "zustand";
import { report } from "../state/toasts";
import { openStream } from "./stream";

export type Control = {
  environmentId: string;
  /** The chat beside which it was taken. */
  sessionKey: string;
  /** Holds the screen, and moves from panel to panel. */
  element: HTMLElement;
  stream?: RFB;
  connected?: boolean;
  shownIn?: HTMLElement;
};

export const useControls = create<Control[]>(() => []);
const edit = (change: (all: Control[]) => Control[]) => useControls.setState(change, true);
const find = (element: HTMLElement) =>
  useControls.getState().find((each) => each.element === element);
const amend = (element: HTMLElement, fields: Partial<Control>) =>
  edit((all) => all.map((each) => (each.element === element ? { ...each, ...fields } : each)));

export async function takeOver(environmentId: string, sessionKey: string) {
  const element = document.createElement("div");
  edit((all) => [...all, { environmentId, sessionKey, element }]);

  // Control is never taken again without the person asking.
  function lost(cause: string) {
    if (!find(element)) return;
    edit((all) => all.filter((each) => each.element !== element));
    report(new Error(`You do not have control. ${cause}`));
  }

  try {
    const stream = await openStream(element, environmentId, true);
    if (!find(element)) return stream.disconnect();
    amend(element, { stream });
    stream.addEventListener("disconnect", () => lost("The stream ended."));
    stream.addEventListener("connect", () => {
      amend(element, { connected: true });
      stream.focus();
    });
  } catch (error) {
    lost((error as Error).message);
  }
}

export function handBack(environmentId: string) {
  const control = useControls.getState().find((each) => each.environmentId === environmentId);
  edit((all) => all.filter((each) => each !== control));
  control?.stream?.disconnect();
}

/** Moves its screen there. Returns how to take it out again. */
export function showControl(element: HTMLElement, stage: HTMLElement) {
  stage.append(element);
  amend(element, { shownIn: stage });
  const stream = find(element)?.stream;
  // noVNC does not notice coming back to the size that it had before.
  if (stream) stream.scaleViewport = true;
  return () => {
    if (element.parentElement !== stage) return;
    element.remove();
    amend(element, { shownIn: undefined });
  };
}
