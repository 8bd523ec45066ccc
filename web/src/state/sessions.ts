import { create } from "zustand";
import { request, useMay, whenOnline } from "../gateway/connection";
import type { SessionInfo } from "../gateway/protocol";
import { on } from "../gateway/socket";
import { reportUnlessOffline } from "./toasts";

const PAGE = 100;

/** The Gateway refused to open a chat, no longer has it, or has just taken it off the list. */
type Absence = "closed" | "deleted" | "unsure";

export const useSessions = create(() => ({
  byKey: {} as Record<string, SessionInfo | undefined>,
  outOfReach: new Map<string, Absence>(),
  loaded: false,
  hasMore: false,
}));
let nextCursor: string | null = null;

export function useSession(key: string) {
  return useSessions(({ byKey }) => (Object.hasOwn(byKey, key) ? byKey[key] : undefined));
}

/** A chat that is not stored yet will be this person's own. */
export function useChatRights(key: string) {
  const { sharingRole = "owner", visibility } = useSession(key) ?? {};
  const writes = useMay("write");
  const absence = useSessions(({ outOfReach }) => outOfReach.get(key));
  const isDeleted = absence === "deleted";
  const isClosed = isDeleted || absence === "closed";
  const may = writes && !isClosed;
  return {
    isClosed,
    isDeleted,
    maySend: may && (sharingRole !== "viewer" || visibility === "shared"),
    mayManage: may && (sharingRole === "owner" || sharingRole === "admin"),
  };
}

export function noteReach(key: string, reach: "open" | Absence) {
  const outOfReach = new Map(useSessions.getState().outOfReach);
  if (reach === "open") outOfReach.delete(key);
  else outOfReach.set(key, reach);
  useSessions.setState({ outOfReach });
}

export function noteSession(key: string, session: SessionInfo | null) {
  useSessions.setState(({ byKey }) => ({ byKey: { ...byKey, [key]: session ?? undefined } }));
}

export async function listSessions(cursor = nextCursor) {
  const { sessions, hasMore, ...rest } = await request("sessions.list", { limit: PAGE, cursor });
  nextCursor = rest.nextCursor;
  const page = Object.fromEntries(sessions.map((session) => [session.key, session]));
  useSessions.setState(({ byKey }) => ({
    byKey: cursor ? { ...byKey, ...page } : page,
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
  Promise.all([request("sessions.subscribe"), listSessions(null)]).catch(reportUnlessOffline),
);
