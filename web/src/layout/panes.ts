// Every change to this tab's layout, whether a hand, a key or the agent asked for it.
import type { DockviewApi, IDockviewPanel } from "dockview-react";
import { create } from "zustand";
import { randomKey } from "../gateway/keys";
import type { Dock } from "../gateway/protocol";
import { recall, remember } from "../state/tabStorage";
import { KINDS, type Page, type Panel, type PaneParams, type Subject } from "./kinds";

export const usePanes = create(() => ({
  panes: [] as IDockviewPanel[],
  active: undefined as IDockviewPanel | undefined,
  /** The conversation that was last in focus. */
  sessionKey: "",
}));
let dock: DockviewApi;
let lastChatId: string | undefined;

export const paramsOf = (pane: IDockviewPanel) => pane.params as PaneParams;
export const newSessionKey = () => `chat-${randomKey()}`;
export const panelId = (panel: Panel, sessionKey: string) => `${panel}:${sessionKey}`;

const chats = () => dock.panels.filter((pane) => paramsOf(pane).kind === "chat");
const latestOf = (panes: IDockviewPanel[]) =>
  panes.find((pane) => pane.id === lastChatId) ?? panes.at(-1);
const panelsOf = (key: string) =>
  dock.panels.filter((pane) => paramsOf(pane).dock && paramsOf(pane).sessionKey === key);
export const chatOf = (key: string) =>
  latestOf(chats().filter((pane) => paramsOf(pane).sessionKey === key));

function add(id: string, params: PaneParams, placing: object = {}) {
  const { kind } = params;
  return dock.addPanel({ id, component: "pane", title: KINDS[kind].title, params, ...placing });
}

function publish() {
  const active = dock.activePanel;
  if (active && paramsOf(active).kind === "chat") lastChatId = active.id;
  const chat = latestOf(chats());
  usePanes.setState({
    panes: dock.panels,
    active,
    sessionKey: chat ? paramsOf(chat).sessionKey : "",
  });
}

export function adoptDock(api: DockviewApi) {
  dock = api;
  try {
    const saved = recall("layout", undefined);
    if (saved) dock.fromJSON(saved);
  } catch {
    // A layout from another version is not worth an error.
    dock.clear();
  }
  if (!dock.totalPanels) navigate(newSessionKey());
  dock.onDidActivePanelChange(publish);
  dock.onDidLayoutChange(() => {
    publish();
    remember("layout", dock.toJSON());
  });
  publish();
}

/** Shows a conversation in the current chat pane. Each conversation keeps its own panels. */
export function navigate(sessionKey: string) {
  const open = chatOf(sessionKey);
  if (open) return activate(open);
  let pane = latestOf(chats());
  if (pane) {
    const left = paramsOf(pane).sessionKey;
    pane.api.updateParameters({ sessionKey });
    if (!chatOf(left)) putPanelsAway(left);
  } else {
    const position = dock.totalPanels ? { direction: "left" } : undefined;
    pane = add(randomKey(), { kind: "chat", sessionKey }, { position });
  }
  for (const { kind, ...params } of recall<PaneParams[]>(`panels.${sessionKey}`, [])) {
    showPanel(kind as Panel, sessionKey, params);
  }
  remember(`panels.${sessionKey}`, undefined);
  return activate(pane);
}

export const startChat = () => enter(navigate(newSessionKey()));

function putPanelsAway(sessionKey: string) {
  const panels = panelsOf(sessionKey);
  if (panels.length) remember(`panels.${sessionKey}`, panels.map(paramsOf));
  for (const panel of panels) panel.api.close();
}

function activate(pane: IDockviewPanel) {
  pane.api.setActive();
  publish();
  return pane;
}

export function split(direction: "right" | "down", sessionKey: string) {
  const referencePanel = latestOf(chats()) ?? dock.activePanel;
  const position = referencePanel && {
    referencePanel,
    direction: direction === "down" ? "below" : "right",
  };
  return add(randomKey(), { kind: "chat", sessionKey }, { position });
}

export function showPanel(kind: Panel, sessionKey: string, wish: Subject & { dock?: Dock } = {}) {
  const chat = chatOf(sessionKey) ?? navigate(sessionKey);
  const id = panelId(kind, sessionKey);
  const open = dock.getPanel(id);
  const side =
    wish.dock ?? (open && paramsOf(open).dock) ?? (kind === "terminal" ? "bottom" : "right");
  const params = {
    kind,
    sessionKey,
    dock: side,
    environmentId: wish.environmentId,
    portalId: wish.portalId,
  };
  const group = panelsOf(sessionKey).find((pane) => paramsOf(pane).dock === side)?.group;
  if (!open) {
    const beside = { referencePanel: chat, direction: side === "bottom" ? "below" : "right" };
    const size = side === "bottom" ? { initialHeight: Math.round(chat.group.height * 0.38) } : {};
    return add(
      id,
      params,
      group ? { position: { referenceGroup: group } } : { position: beside, ...size },
    );
  }
  if (paramsOf(open).dock !== side)
    open.api.moveTo(group ? { group } : { group: chat.group, position: side });
  // "Show the portal", with none named, keeps the one that is there.
  const keeps = kind === "portal" && !wish.portalId && !wish.environmentId;
  open.api.updateParameters(keeps ? { dock: side } : params);
  return activate(open);
}

export function hidePanel(kind: Panel, sessionKey: string) {
  dock.getPanel(panelId(kind, sessionKey))?.api.close();
  const away = recall<PaneParams[]>(`panels.${sessionKey}`, []);
  if (away.length)
    remember(
      `panels.${sessionKey}`,
      away.filter((each) => each.kind !== kind),
    );
}

export function showPage(kind: Page) {
  const open = dock.getPanel(kind);
  if (open) return activate(open);
  const referencePanel = latestOf(chats());
  return add(kind, { kind, sessionKey: "" }, { position: referencePanel && { referencePanel } });
}

export function closeConversation(sessionKey: string) {
  remember(`panels.${sessionKey}`, undefined);
  for (const pane of dock.panels) if (paramsOf(pane).sessionKey === sessionKey) pane.api.close();
  if (!chats().length) navigate(newSessionKey());
}

export function nextPane(step: 1 | -1) {
  const { panels, activePanel } = dock;
  const next = activePanel && panels.at((panels.indexOf(activePanel) + step) % panels.length);
  return next && activate(next);
}

export function resizePane(wider: number, taller: number) {
  const group = dock.activeGroup;
  group?.api.setSize({ width: group.width + wider, height: group.height + taller });
}

export const bodyOf = (pane?: IDockviewPanel) => pane && document.getElementById(`pane-${pane.id}`);

/** Puts the caret in a pane, once it has been drawn. */
export function enter(pane: IDockviewPanel | undefined) {
  requestAnimationFrame(() => {
    const body = bodyOf(pane);
    (body?.querySelector<HTMLElement>("[data-entry], .xterm-helper-textarea") ?? body)?.focus();
  });
}
