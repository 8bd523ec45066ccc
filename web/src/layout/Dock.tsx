import {
  DockviewReact,
  type DockviewReadyEvent,
  type IDockviewHeaderActionsProps,
  type IDockviewPanelHeaderProps,
} from "dockview-react";
import { Columns2, Maximize2, MessageSquare, Minimize2, Rows2, X } from "lucide-react";
import { useEffect, useState, useSyncExternalStore } from "react";
import { Empty } from "../controls/Empty";
import { IconButton } from "../controls/IconButton";
import { on } from "../gateway/socket";
import { useAppearance } from "../state/appearance";
import { followAddress } from "./address";
import { obey } from "./commands";
import { keepFocus } from "./focus";
import { KINDS, type PaneParams } from "./kinds";
import { Pane } from "./Pane";
import { adoptDock, enter, newSessionKey, paramsOf, split, startChat } from "./panes";
import { listenForShortcuts } from "./shortcuts";

const THEME = { name: "deskhand", className: "dockview-theme-light dock" };
const COMPONENTS = { pane: Pane };

export function Dock() {
  const [ready, setReady] = useState(false);
  useEffect(() => {
    if (!ready) return;
    const stops = [on("ui.command", obey), followAddress(), listenForShortcuts(), keepFocus()];
    return () => {
      for (const stop of stops) stop();
    };
  }, [ready]);

  function onReady({ api }: DockviewReadyEvent) {
    adoptDock(api);
    setReady(true);
  }

  return (
    <DockviewReact
      theme={THEME}
      components={COMPONENTS}
      defaultTabComponent={Tab}
      rightHeaderActionsComponent={PaneActions}
      watermarkComponent={NoPanes}
      disableFloatingGroups
      disableTabsOverflowList
      onReady={onReady}
    />
  );
}

export function useTitle(api: IDockviewPanelHeaderProps["api"]) {
  return useSyncExternalStore(
    (changed) => {
      const listening = api.onDidTitleChange(changed);
      return () => listening.dispose();
    },
    () => api.title,
  );
}

function Tab({ api, params }: IDockviewPanelHeaderProps<PaneParams>) {
  const Icon = KINDS[params.kind].icon;
  const title = useTitle(api);
  return (
    <div className="tab" title={title}>
      <Icon />
      <span className="clipped">{title}</span>
      {/* A tab may hold no button. The keyboard has Delete, and the pane's own Close. */}
      <span
        className="tab-close"
        aria-hidden
        onPointerDown={(event) => event.preventDefault()}
        onClick={() => api.close()}
      >
        <X />
      </span>
    </div>
  );
}

function Enlarge({ api, containerApi }: IDockviewHeaderActionsProps) {
  const enlarged = useSyncExternalStore(
    (changed) => {
      const listening = containerApi.onDidMaximizedGroupChange(changed);
      return () => listening.dispose();
    },
    () => api.isMaximized(),
  );
  if (useAppearance((state) => state.narrow)) return null;
  return enlarged ? (
    <IconButton icon={Minimize2} label="Show all panes" onClick={() => api.exitMaximized()} />
  ) : (
    <IconButton icon={Maximize2} label="Enlarge pane" onClick={() => api.maximize()} />
  );
}

function PaneActions(props: IDockviewHeaderActionsProps) {
  const { activePanel } = props;
  if (!activePanel) return null;
  const splitHere = (direction: "right" | "down") => () => {
    activePanel.api.setActive();
    enter(split(direction, newSessionKey()));
  };
  return (
    <div className="pane-actions">
      {paramsOf(activePanel).kind === "chat" ? (
        <>
          <IconButton icon={Columns2} label="Split right" onClick={splitHere("right")} />
          <IconButton icon={Rows2} label="Split down" onClick={splitHere("down")} />
        </>
      ) : (
        <Enlarge {...props} />
      )}
      <IconButton icon={X} label="Close pane" onClick={() => activePanel.api.close()} />
    </div>
  );
}

function NoPanes() {
  return (
    <Empty icon={MessageSquare} title="No pane is open">
      <p>Choose a chat in the sidebar, or start one.</p>
      <button type="button" className="primary" onClick={startChat}>
        Start a chat
      </button>
    </Empty>
  );
}
