// One WebSocket to the page's own origin: requests with their answers, and events.
import { needsAccess } from "./levels";
import type { Events, Methods } from "./protocol";

export type Method = keyof Methods;
export type Asked<Name extends Method> = Methods[Name]["params"];
export type Answer<Name extends Method> = Methods[Name]["result"];
/** A method's parameters, which can be left out if it needs none. */
export type Given<Name extends Method, Other = never> =
  Record<never, never> extends Asked<Name>
    ? [params?: Asked<Name> | Other]
    : [params: Asked<Name> | Other];

export class GatewayError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly retryAfterMs = 0,
  ) {
    super(message);
  }
}

type Waiting = { resolve: (payload: never) => void; reject: (error: GatewayError) => void };

const events = new EventTarget();
const waiting = new Map<string, Waiting>();
const requestIds = new WeakMap<Promise<unknown>, string>();
let current: { socket: WebSocket; onClose: () => void } | undefined;
let lastId = 0;
let silence: number | undefined;
let patienceMs = 0;

const offline = () => new GatewayError("OFFLINE", "The Gateway cannot be reached.");
export const hasCode = (error: unknown, code: string) =>
  error instanceof GatewayError && error.code === code;

/** A path that the Gateway gave, on this origin whatever it says. */
export function ownAddress(path: string, scheme: "http" | "ws" = "http") {
  const { pathname, search } = new URL(path, location.origin);
  return location.origin.replace("http", scheme) + pathname + search;
}

export function openSocket(onClose: () => void) {
  const socket = new WebSocket(ownAddress("/", "ws"));
  current = { socket, onClose };
  socket.onclose = closeSocket;
  socket.onmessage = ({ data }) => {
    expectFrameWithin(patienceMs);
    const frame = JSON.parse(data);
    if (frame.type === "event") {
      events.dispatchEvent(new CustomEvent(frame.event, { detail: frame.payload }));
      return;
    }
    const asker = waiting.get(frame.id);
    waiting.delete(frame.id);
    const { error } = frame;
    if (frame.ok) return asker?.resolve(frame.payload as never);
    const lacking = error.details?.missingScope?.replace("operator.", "");
    const message = lacking ? needsAccess("This", lacking) : error.message;
    asker?.reject(new GatewayError(error.code, message, error.retryAfterMs));
  };
  expectFrameWithin(15_000);
}

/** A link that died silently never closes by itself. */
export function expectFrameWithin(milliseconds: number) {
  patienceMs = milliseconds;
  clearTimeout(silence);
  silence = setTimeout(closeSocket, milliseconds);
}

export function closeSocket() {
  if (!current) return;
  const { socket, onClose } = current;
  current = undefined;
  clearTimeout(silence);
  socket.onclose = socket.onmessage = null;
  socket.close();
  for (const asker of waiting.values()) asker.reject(offline());
  waiting.clear();
  onClose();
}

export function send<Name extends Method>(method: Name, ...[params]: Given<Name>) {
  const id = String(++lastId);
  const asked = new Promise<Answer<Name>>((resolve, reject) => {
    if (current?.socket.readyState !== WebSocket.OPEN) return reject(offline());
    waiting.set(id, { resolve, reject });
    current.socket.send(JSON.stringify({ type: "req", id, method, params: params ?? {} }));
  });
  requestIds.set(asked, id);
  return asked;
}

/** Unless it has been answered, the request then fails with CANCELLED. */
export function cancel(asked: Promise<unknown> | undefined) {
  const requestId = asked && requestIds.get(asked);
  // Going offline ends it too.
  if (requestId && waiting.has(requestId)) send("request.cancel", { requestId }).catch(() => {});
}

export const refuseOffline = () => Promise.reject(offline());

/** Returns how to stop listening. */
export function on<Name extends keyof Events>(name: Name, handle: (payload: Events[Name]) => void) {
  const listener = (event: Event) => handle((event as CustomEvent).detail);
  events.addEventListener(name, listener);
  return () => events.removeEventListener(name, listener);
}
