// `#/chat/KEY` names the conversation in focus, so that it can be linked to.
import { chatOf, navigate, usePanes } from "./panes";

function linkedKey() {
  try {
    return decodeURIComponent(/^#\/chat\/(.+)/.exec(location.hash)?.[1] ?? "");
  } catch {
    return "";
  }
}

export const linkTo = (sessionKey: string) => `#/chat/${encodeURIComponent(sessionKey)}`;

/** Returns how to stop. */
export function followAddress() {
  const write = ({ sessionKey }: { sessionKey: string }) => {
    if (sessionKey !== linkedKey())
      history.replaceState(null, "", sessionKey ? linkTo(sessionKey) : "/");
  };
  const read = () => linkedKey() && navigate(linkedKey());
  if (!chatOf(linkedKey())) read();
  write(usePanes.getState());
  addEventListener("hashchange", read);
  const unsubscribe = usePanes.subscribe(
    (now, before) => now.sessionKey !== before.sessionKey && write(now),
  );
  return () => {
    removeEventListener("hashchange", read);
    unsubscribe();
  };
}
