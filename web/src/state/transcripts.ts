// The messages of each session that has a pane, kept up to date.
import { useEffect } from "react";
import { create } from "zustand";
import { may, request, whenOnline } from "../gateway/connection";
import type { Events, LiveText, MessageInfo } from "../gateway/protocol";
import { hasCode, on } from "../gateway/socket";
import { noteReach, noteSession } from "./sessions";
import { recall, remember } from "./tabStorage";
import { reportUnlessOffline } from "./toasts";

export type Transcript = {
  messages: MessageInfo[];
  live: LiveText | null;
  nextCursor: string | null;
  loaded: boolean;
  error?: string;
};

const PAGE = { limit: 100, wholeTasks: true };
const UNLOADED: Transcript = { messages: [], live: null, nextCursor: null, loaded: false };
const useTranscripts = create(() => new Map<string, Transcript>());
const paneCounts = new Map<string, number>();

function change(key: string, edit: (before: Transcript) => Partial<Transcript>) {
  if (!paneCounts.has(key)) return;
  useTranscripts.setState((all) => {
    const before = all.get(key) ?? UNLOADED;
    return new Map(all).set(key, { ...before, ...edit(before) });
  }, true);
}

function merge(older: MessageInfo[], newer: MessageInfo[]) {
  const byId = new Map([...older, ...newer].map((message) => [message.id, message]));
  return [...byId.values()].sort((a, b) => a.position - b.position);
}

export async function catchUp(key: string) {
  try {
    await request("sessions.messages.subscribe", { key });
    const { session, ...history } = await request("chat.history", { sessionKey: key, ...PAGE });
    noteSession(key, session);
    if (session) remember(`stored.${key}`, true);
    // The Gateway cannot tell a deleted chat from a new one, but this tab can.
    noteReach(key, !session && recall(`stored.${key}`, false) ? "deleted" : "open");
    change(key, () => ({ ...history, loaded: true, error: undefined }));
  } catch (error) {
    if (hasCode(error, "FORBIDDEN")) {
      noteReach(key, "closed");
      change(key, () => UNLOADED);
    } else if (!hasCode(error, "OFFLINE")) change(key, () => ({ error: (error as Error).message }));
  }
}

export async function loadOlder(key: string, cursor: string) {
  const page = await request("chat.history", { sessionKey: key, ...PAGE, cursor });
  change(key, ({ messages }) => ({
    messages: merge(page.messages, messages),
    nextCursor: page.nextCursor,
  }));
}

function watch(key: string) {
  paneCounts.set(key, (paneCounts.get(key) ?? 0) + 1);
  if (paneCounts.get(key) === 1) catchUp(key);
  return () => {
    const left = (paneCounts.get(key) ?? 1) - 1;
    if (left) return void paneCounts.set(key, left);
    change(key, () => UNLOADED);
    paneCounts.delete(key);
    if (may("read")) request("sessions.messages.unsubscribe", { key }).catch(reportUnlessOffline);
  };
}

export function useTranscript(key: string) {
  useEffect(() => watch(key), [key]);
  return useTranscripts((all) => all.get(key) ?? UNLOADED);
}

export const useHasSent = (key: string, idempotencyKey: string) =>
  useTranscripts(
    (all) => !!all.get(key)?.messages.some((each) => each.idempotencyKey === idempotencyKey),
  );

export const textOf = (message: MessageInfo) => message.content.map((part) => part.text).join("");

whenOnline(() => {
  for (const key of paneCounts.keys()) catchUp(key);
});

function receive({ sessionKey, message }: Events["session.message"]) {
  change(sessionKey, ({ messages, live }) => ({
    messages: merge(messages, [message]),
    live: message.role === "assistant" ? null : live,
  }));
}

on("session.message", receive);
on("agent", ({ data }) => receive(data));

on("chat", (event) =>
  change(event.sessionKey, ({ live }) => {
    const { runId } = event;
    const same = live?.runId === runId;
    if (event.state !== "delta") return same ? { live: null } : {};
    return { live: { runId, text: (same && !event.replace ? live.text : "") + event.deltaText } };
  }),
);

on("sessions.changed", ({ sessionKey, session }) => {
  if (!paneCounts.has(sessionKey)) return;
  remember(`stored.${sessionKey}`, true);
  if (session) return;
  // It was deleted, or is no longer shared.
  change(sessionKey, () => ({ ...UNLOADED, loaded: true }));
  noteReach(sessionKey, "unsure");
  catchUp(sessionKey);
});
