import { create } from "zustand";
import { request, useMay, whenOnline } from "../gateway/connection";
import type { SessionInfo } from "../gateway/protocol";
import { on } from "../gateway/socket";
import { reportUnlessOffline } from "./toasts";

const PAGE = 100;

export const useSessions = create(() => ({
  byKey: {} as Record<string, SessionInfo | undefined>,
  /** Chats that the Gateway refused to open, or that have just left the list. */
  outOfReach: new Map<string, "closed" | "unsure">(),
  loaded: false,
  hasMore: false,
}));
let listed = 0;

export function useSession(key: string) {
  return useSessions(({ byKey }) => (Object.hasOwn(byKey, key) ? byKey[key] : undefined));
}

/** A chat that is not stored yet will be this person's own. */
export function useChatRights(key: string) {
  const { sharingRole = "owner", visibility } = useSession(key) ?? {};
  const writes = useMay("write");
  const isClosed = useSessions(({ outOfReach }) => outOfReach.get(key) === "closed");
  const may = writes && !isClosed;
  return {
    isClosed,
    maySend: may && (sharingRole !== "viewer" || visibility === "shared"),
    mayManage: may && (sharingRole === "owner" || sharingRole === "admin"),
  };
}

export function noteReach(key: string, reach: "open" | "closed" | "unsure") {
  const outOfReach = new Map(useSessions.getState().outOfReach);
  if (reach === "open") outOfReach.delete(key);
  else outOfReach.set(key, reach);
  useSessions.setState({ outOfReach });
}

export function noteSession(key: string, session: SessionInfo | null) {
  useSessions.setState(({ byKey }) => ({ byKey: { ...byKey, [key]: session ?? undefined } }));
}

export async function listSessions(offset = listed) {
  const { sessions, hasMore } = await request("sessions.list", { limit: PAGE, offset });
  listed = offset + sessions.length;
  const page = Object.fromEntries(sessions.map((session) => [session.key, session]));
  useSessions.setState(({ byKey }) => ({
    byKey: offset ? { ...byKey, ...page } : page,
    loaded: true,
    hasMore,
  }));
}

/** A new chat exists only in the browser until its first message. */
export async function storeSession(key: string) {
  if (!useSessions.getState().byKey[key]) await request("sessions.create", { key });
}

export async function attachEnvironment(key: string, environmentId: string) {
  await storeSession(key);
  await request("sessions.patch", { key, environmentId });
}

on("sessions.changed", ({ sessionKey, session }) => {
  noteSession(sessionKey, session);
  if (session && useSessions.getState().outOfReach.has(sessionKey)) noteReach(sessionKey, "open");
});
whenOnline(() =>
  Promise.all([request("sessions.subscribe"), listSessions(0)]).catch(reportUnlessOffline),
);
