import { create } from "zustand";
import { hasCode } from "../gateway/socket";

export const useToasts = create<string[]>(() => []);
const timers = new Map<string, number>();

export function dismiss(text: string) {
  clearTimeout(timers.get(text));
  timers.delete(text);
  useToasts.setState((all) => all.filter((each) => each !== text), true);
}

/** Shows why something that the person asked for failed. */
export function report({ message }: Error) {
  dismiss(message);
  useToasts.setState((all) => [...all, message], true);
  timers.set(message, setTimeout(dismiss, 10_000, message));
}

/** For work that the next connection does again. */
export function reportUnlessOffline(error: Error) {
  if (!hasCode(error, "OFFLINE")) report(error);
}
