import { create } from "zustand";
import { request, whenOnline } from "../gateway/connection";
import type { SessionInfo } from "../gateway/protocol";
import { on } from "../gateway/socket";
import { reportUnlessOffline } from "./toasts";

const PAGE = 100;

export const useSessions = create(() => ({
  byKey: {} as Record<string, SessionInfo | undefined>,
  loaded: false,
  hasMore: false,
}));
let listed = 0;

export function useSession(key: string) {
  return useSessions(({ byKey }) => (Object.hasOwn(byKey, key) ? byKey[key] : undefined));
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
export async function attachEnvironment(key: string, environmentId: string) {
  if (!useSessions.getState().byKey[key]) await request("sessions.create", { key });
  await request("sessions.patch", { key, environmentId });
}

on("sessions.changed", ({ sessionKey, session }) => noteSession(sessionKey, session));
whenOnline(() =>
  Promise.all([request("sessions.subscribe"), listSessions(0)]).catch(reportUnlessOffline),
);
