// `#/chat/KEY` or `#/PAGE` names what is in focus, so that links and the Back button work.
import { PAGES } from "./kinds";
import { chatOf, navigate, showPage, usePanes } from "./panes";

function linkedKey() {
  try {
    return decodeURIComponent(/^#\/chat\/(.+)/.exec(location.hash)?.[1] ?? "");
  } catch {
    return "";
  }
}

export const linkTo = (sessionKey: string) => `#/chat/${encodeURIComponent(sessionKey)}`;

function addressInFocus() {
  const { active, sessionKey } = usePanes.getState();
  const page = PAGES.find((each) => each === active?.id);
  return page ? `#/${page}` : sessionKey && linkTo(sessionKey);
}

function read() {
  const page = PAGES.find((each) => location.hash === `#/${each}`);
  if (page) showPage(page);
  else if (linkedKey()) navigate(linkedKey());
}

/** Returns how to stop. */
export function followAddress() {
  if (!chatOf(linkedKey())) read();
  let written = addressInFocus();
  history.replaceState(null, "", written || "/");

  // One change of the layout may pass through several panes. Only the last is a place to go back to.
  function write() {
    const address = addressInFocus();
    if (address && address !== written && address !== location.hash)
      history.pushState(null, "", address);
    written = address;
  }

  function follow() {
    read();
    // The same place may have been spelled another way, and Back must get past it.
    if (linkedKey()) history.replaceState(null, "", linkTo(linkedKey()));
  }

  addEventListener("hashchange", follow);
  const unsubscribe = usePanes.subscribe(() => queueMicrotask(write));
  return () => {
    removeEventListener("hashchange", follow);
    unsubscribe();
  };
}
