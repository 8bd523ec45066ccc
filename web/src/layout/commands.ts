// What the agent's `screen` tool asks of this tab.
import type { Events } from "../gateway/protocol";
import { showSidebar } from "../state/appearance";
import {
  chatOf,
  enter,
  hidePanel,
  navigate,
  newSessionKey,
  showPanel,
  split,
  usePanes,
} from "./panes";

export function obey({ command, sessionKey }: Events["ui.command"]) {
  switch (command.kind) {
    case "split":
      return split(command.direction, command.sessionKey);
    case "close-pane":
      return chatOf(command.sessionKey)?.api.close();
    case "focus":
      return enter(navigate(command.sessionKey));
    case "navigate":
      return navigate(command.sessionKey);
    case "sidebar":
      return showSidebar(command.visible);
    case "panel": {
      const key = sessionKey || usePanes.getState().sessionKey || newSessionKey();
      return command.open ? showPanel(command.panel, key, command) : hidePanel(command.panel, key);
    }
  }
}
