// The browser's own notifications, for a tab that is hidden.
import { create } from "zustand";
import { on } from "../gateway/socket";
import { enter, navigate, usePanes } from "../layout/panes";

const WANTED = "deskhand.notifications";
const TITLES = {
  done: "Deskhand has finished",
  failed: "Deskhand could not finish",
  stopped: "Deskhand was stopped",
  question: "Deskhand has a question",
};

/** Browsers offer them only over HTTPS and on localhost. */
export const CAN_NOTIFY = isSecureContext && "Notification" in window;
const isOn = () =>
  CAN_NOTIFY && Notification.permission === "granted" && !!localStorage.getItem(WANTED);
export const useNotifications = create(isOn);
const recheck = () => useNotifications.setState(isOn(), true);

export async function setNotifications(wanted: boolean) {
  localStorage.removeItem(WANTED);
  recheck();
  if (!wanted) return;
  if ((await Notification.requestPermission()) !== "granted")
    throw new Error("The browser does not allow them. Allow them in its settings for this site.");
  try {
    new Notification("Notifications are on", { tag: WANTED });
  } catch {
    throw new Error("This browser does not show a page's notifications.");
  }
  localStorage.setItem(WANTED, "yes");
  recheck();
}

// A tab that shows a chat holds its lock, which tells the hidden ones to stay quiet about it.
const lockOf = (sessionKey: string) => `deskhand.showing.${sessionKey}`;
let release = () => {};
function showChat() {
  release();
  if (document.hidden) return;
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  navigator.locks.request(
    lockOf(usePanes.getState().sessionKey),
    { mode: "shared" },
    () => released,
  );
}

/** It holds nothing that was said in the turn, since it may show on a locked screen. */
async function notify(title: string, sessionKey: string, body?: string) {
  if (!document.hidden || !isOn()) return;
  const { held } = await navigator.locks.query();
  if (held?.some(({ name }) => name === lockOf(sessionKey))) return;
  // With one tag, several hidden tabs show one notification.
  const options = { body, tag: `deskhand.${sessionKey}`, renotify: true };
  const notification = new Notification(title, options);
  notification.onclick = () => {
    focus();
    notification.close();
    if (sessionKey) enter(navigate(sessionKey));
  };
}

if (CAN_NOTIFY) {
  on("chat.attention", ({ reason, sessionKey, title }) =>
    notify(TITLES[reason], sessionKey, title),
  );
  on("approval.requested", ({ approval }) =>
    notify("Deskhand needs an approval", approval.sourceSessionKey ?? ""),
  );
  usePanes.subscribe((now, before) => now.sessionKey !== before.sessionKey && showChat());
  document.addEventListener("visibilitychange", showChat);
  document.addEventListener("visibilitychange", recheck);
  addEventListener("storage", recheck);
}
