// Signs in, and stays connected.
import { create } from "zustand";
import { recall, remember } from "../state/tabStorage";
import type { PersonInfo, Scope } from "./protocol";
import {
  type Answer,
  closeSocket,
  expectFrameWithin,
  type GatewayError,
  type Given,
  type Method,
  on,
  openSocket,
  refuseOffline,
  send,
} from "./socket";

const TOKEN = "deskhand.token";
const CLIENT = { id: "webchat-ui", version: "1", platform: "web", mode: "webchat" };

type Connection = {
  phase: "signed-out" | "connecting" | "online" | "offline";
  /** Why the last sign-in was refused. */
  problem?: string;
  person?: PersonInfo;
  scopes: string[];
  model: string | null;
};

export const useConnection = create<Connection>(() => ({
  phase: "signed-out",
  scopes: [],
  model: null,
}));
const { getState, setState } = useConnection;

export const useOnline = () => useConnection((state) => state.phase === "online");
export const useMay = (scope: Scope) =>
  useConnection((state) => state.scopes.includes(`operator.${scope}`));
export const may = (scope: Scope) => getState().scopes.includes(`operator.${scope}`);

/** A credential that the Gateway has not accepted yet. */
let offered: { token: string } | { bootstrapToken: string } | undefined;
let failures = 0;
let retry: number | undefined;
/** This tab's last connection, which the Gateway may take for open long after a cut. */
let lastId = recall("connection", "");

export function request<Name extends Method>(
  method: Name,
  ...params: Given<Name>
): Promise<Answer<Name>> {
  return getState().phase === "online" ? send(method, ...params) : refuseOffline();
}

/** Runs at each connection, and whenever the scopes change. By default, only for those who read. */
export function whenOnline(catchUp: () => void, isWanted = () => may("read")) {
  useConnection.subscribe((now, before) => {
    const changed = now.phase !== before.phase || now.scopes !== before.scopes;
    if (changed && now.phase === "online" && isWanted()) catchUp();
  });
}

export function signIn(credential: NonNullable<typeof offered>) {
  offered = credential;
  setState({ phase: "connecting", problem: undefined });
  reconnect();
}

export function signOut() {
  localStorage.removeItem(TOKEN);
  startAfresh();
}

/** Leaves nothing of the last person in this tab. */
function startAfresh() {
  addEventListener("pagehide", () => sessionStorage.clear());
  location.replace("/");
}

export function reconnect(delayMs = 0) {
  closeSocket();
  clearTimeout(retry);
  retry = setTimeout(() => openSocket(onClose), delayMs);
}

function onClose() {
  if (getState().phase === "signed-out") return;
  if (getState().phase === "online" || failures > 0) setState({ phase: "offline" });
  retry = setTimeout(reconnect, Math.min(250 * 2 ** failures++, 5000));
}

async function greet() {
  const auth = offered ?? { token: localStorage.getItem(TOKEN) ?? "" };
  const hello = await send("connect", {
    minProtocol: 4,
    maxProtocol: 4,
    client: CLIENT,
    scopes: ["operator.admin"],
    caps: ["ui-commands"],
    auth,
    replaces: lastId,
  });
  offered = undefined;
  lastId = hello.server.connId;
  const token = "token" in auth ? auth.token : hello.auth.deviceToken;
  if (token) localStorage.setItem(TOKEN, token);
  expectFrameWithin(hello.policy.tickIntervalMs * 2.5);
  setState({ scopes: hello.auth.scopes });
  const { profile, model } = await send(may("read") ? "users.self" : "approval.self");
  // The tab's drafts and layout outlast a reload, so whose they are must too.
  const before = getState().person?.id ?? recall("person", profile.id);
  if (before !== profile.id) return startAfresh();
  remember("person", profile.id);
  failures = 0;
  setState({ phase: "online", person: profile, model, problem: undefined });
}

function onRefusal(error: GatewayError) {
  if (error.code === "OFFLINE") return;
  const wasOffered = offered !== undefined;
  offered = undefined;
  if (!wasOffered && error.code === "UNAUTHORIZED") localStorage.removeItem(TOKEN);
  // A used link does not sign out someone who is signed in.
  if (localStorage.getItem(TOKEN)) {
    setState({ phase: getState().person ? "offline" : "connecting", problem: error.message });
    return reconnect(error.retryAfterMs || (wasOffered ? 0 : 5000));
  }
  setState({ phase: "signed-out", problem: error.message });
  clearTimeout(retry);
  closeSocket();
}

function takeSignInLink() {
  const code = /^#signin=(.+)/.exec(location.hash)?.[1];
  if (!code) return false;
  history.replaceState(null, "", "/");
  signIn({ bootstrapToken: code });
  return true;
}

export function startConnection() {
  on("connect.challenge", () => greet().catch(onRefusal));
  on("access.changed", ({ scopes }) => {
    const couldRead = may("read");
    setState({ scopes });
    // They heard of no change meanwhile, such as a new model.
    if (!couldRead && may("read")) reconnect();
  });
  on("settings.changed", ({ model }) => setState({ model }));
  // It is stored only during a reload: a duplicated tab copies the store, and replaces nothing.
  addEventListener("pagehide", () => remember("connection", lastId || undefined));
  addEventListener("pageshow", () => remember("connection", undefined));
  addEventListener("hashchange", takeSignInLink);
  addEventListener("online", () => getState().phase === "offline" && reconnect());
  addEventListener("storage", ({ key, newValue }) => {
    if (key !== TOKEN) return;
    if (!newValue && getState().phase !== "signed-out") startAfresh();
    else if (newValue && getState().phase === "signed-out") location.reload();
  });
  if (takeSignInLink() || !localStorage.getItem(TOKEN)) return;
  setState({ phase: "connecting" });
  reconnect();
}
