import { create } from "zustand";
import { request, useMay, whenOnline } from "../gateway/connection";
import type { SessionInfo } from "../gateway/protocol";
import { on } from "../gateway/socket";
import { reportUnlessOffline } from "./toasts";

const PAGE = 100;

export const useSessions = create(() => ({
  byKey: {} as Record<string, SessionInfo | undefined>,
  /** Keys of other people's chats, which the Gateway has refused to open. */
  closed: [] as string[],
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
  const isClosed = useSessions(({ closed }) => closed.includes(key));
  const may = writes && !isClosed;
  return {
    isClosed,
    maySend: may && (sharingRole !== "viewer" || visibility === "shared"),
    mayManage: may && (sharingRole === "owner" || sharingRole === "admin"),
  };
}

export function noteClosed(key: string, isClosed: boolean) {
  useSessions.setState(({ closed }) => ({
    closed: [...closed.filter((each) => each !== key), ...(isClosed ? [key] : [])],
  }));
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

on("sessions.changed", ({ sessionKey, session }) => noteSession(sessionKey, session));
whenOnline(() =>
  Promise.all([request("sessions.subscribe"), listSessions(0)]).catch(reportUnlessOffline),
);
