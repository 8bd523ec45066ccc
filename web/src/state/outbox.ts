// Messages stay here until the Gateway has stored them. Sending one again is safe: its key is kept.
import { create } from "zustand";
import { request, useConnection, whenOnline } from "../gateway/connection";
import { randomKey } from "../gateway/keys";
import type { QueueMode } from "../gateway/protocol";
import { hasCode } from "../gateway/socket";
import { type Attached, release, withContent } from "./attachments";
import { recall, remember } from "./tabStorage";

export type Outgoing = {
  idempotencyKey: string;
  sessionKey: string;
  message: string;
  queueMode: QueueMode;
  attached?: Attached[];
  senderId?: string;
  /** It may have arrived, so it cannot be taken back. */
  tried?: boolean;
  refusal?: string;
};

export const useOutbox = create<Outgoing[]>(() => recall("outbox", []));
useOutbox.subscribe((all) => remember("outbox", all));
const edit = (change: (all: Outgoing[]) => Outgoing[]) => useOutbox.setState(change, true);
let flushing = false;

function amend(key: string, fields: Partial<Outgoing>) {
  edit((all) => all.map((each) => (each.idempotencyKey === key ? { ...each, ...fields } : each)));
}

export function discard(key: string) {
  const discarded = useOutbox.getState().find((each) => each.idempotencyKey === key);
  discarded?.attached?.forEach(release);
  edit((all) => all.filter((each) => each.idempotencyKey !== key));
}

/** However often it is posted under one key, it arrives once. */
export function post(
  sessionKey: string,
  message: string,
  queueMode: QueueMode,
  idempotencyKey = randomKey(),
  attached: Attached[] = [],
) {
  if (useOutbox.getState().some((each) => each.idempotencyKey === idempotencyKey)) return;
  const senderId = useConnection.getState().person?.id;
  edit((all) => [...all, { idempotencyKey, sessionKey, message, queueMode, attached, senderId }]);
  flush();
}

/** Returns how to stop listening. */
export const whenPosted = (sessionKey: string, handle: () => void) =>
  useOutbox.subscribe((now, before) => {
    if (now.length > before.length && now.at(-1)?.sessionKey === sessionKey) handle();
  });

export function postAgain(key: string) {
  amend(key, { refusal: undefined });
  flush();
}

/** One at a time, so that they arrive in order. */
async function flush() {
  const next = useOutbox.getState().find((each) => !each.refusal);
  if (flushing || !next || useConnection.getState().phase !== "online") return;
  const { idempotencyKey, sessionKey, message, queueMode, attached = [] } = next;
  flushing = true;
  amend(idempotencyKey, { tried: true });
  try {
    const attachments = await Promise.all(attached.map(withContent));
    await request("chat.send", { idempotencyKey, sessionKey, message, queueMode, attachments });
    discard(idempotencyKey);
  } catch (error) {
    if (!hasCode(error, "OFFLINE")) amend(idempotencyKey, { refusal: (error as Error).message });
  }
  flushing = false;
  flush();
}

whenOnline(() => {
  // Nobody's words go out under the name of the next person to sign in.
  const me = useConnection.getState().person?.id;
  for (const each of useOutbox.getState()) if (each.senderId !== me) discard(each.idempotencyKey);
  flush();
});
