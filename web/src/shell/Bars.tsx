// What stands in for the sidebar while it is hidden, and the banner for a lost connection.
import type { IDockviewPanel } from "dockview-react";
import { Menu, PanelLeftOpen, SquarePen, WifiOff, X } from "lucide-react";
import { IconButton } from "../controls/IconButton";
import { reconnect, useConnection, useMay } from "../gateway/connection";
import { useTitle } from "../layout/Dock";
import { KINDS, PAGES } from "../layout/kinds";
import { enter, paramsOf, showPage, startChat, usePanes } from "../layout/panes";
import { showSidebar } from "../state/appearance";

export function Rail() {
  return (
    <nav className="rail" aria-label="Shortcuts">
      <IconButton icon={PanelLeftOpen} label="Show sidebar" onClick={() => showSidebar(true)} />
      {useMay("write") && <IconButton icon={SquarePen} label="New chat" onClick={startChat} />}
      <span className="grow" />
      {PAGES.map((page) => (
        <IconButton
          key={page}
          icon={KINDS[page].icon}
          label={KINDS[page].title}
          onClick={() => enter(showPage(page))}
        />
      ))}
    </nav>
  );
}

/** A phone shows one pane at a time. */
export function PhoneBar() {
  const { panes, active } = usePanes();
  return (
    <nav className="phone-bar" aria-label="Panes">
      <IconButton icon={Menu} label="Show sidebar" onClick={() => showSidebar(true)} />
      <div className="row grow">
        {panes.map((pane) => (
          <PaneButton key={pane.id} pane={pane} current={pane === active} />
        ))}
      </div>
      {panes.length > 1 && (
        <IconButton icon={X} label="Close pane" onClick={() => active?.api.close()} />
      )}
    </nav>
  );
}

function PaneButton({ pane, current }: { pane: IDockviewPanel; current: boolean }) {
  const Icon = KINDS[paramsOf(pane).kind].icon;
  const title = useTitle(pane.api);
  return (
    <button
      type="button"
      className="quiet"
      aria-label={title}
      aria-current={current}
      onClick={() => pane.api.setActive()}
    >
      <Icon />
      {current && <span className="clipped">{title}</span>}
    </button>
  );
}

export function OfflineBanner() {
  const { phase, problem } = useConnection();
  if (phase === "online") return null;
  return (
    <div className="banner" role="status">
      <WifiOff />
      <span className="grow">
        <strong>Offline.</strong>{" "}
        {problem ?? "Messages that you send go out once the Gateway is back."}
      </span>
      <button type="button" onClick={() => reconnect()}>
        Retry now
      </button>
    </div>
  );
}
