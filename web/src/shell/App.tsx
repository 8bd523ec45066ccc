import { WifiOff } from "lucide-react";
import { useEffect } from "react";
import { reconnect, useConnection } from "../gateway/connection";
import { Dock } from "../layout/Dock";
import { usePanes } from "../layout/panes";
import { showSidebar, useAppearance } from "../state/appearance";
import { useApprovals } from "../state/approvals";
import { useSession } from "../state/sessions";
import { PhoneBar, Rail } from "./Bars";
import { Notices } from "./Notices";
import { ShortcutList } from "./ShortcutList";
import { Sidebar } from "./Sidebar";
import { SignIn } from "./SignIn";

export function App() {
  const signedIn = useConnection(({ phase, person }) => phase !== "signed-out" && !!person);
  return signedIn ? <Workspace /> : <SignIn />;
}

function Workspace() {
  const { narrow, sidebar, shortcutList } = useAppearance();
  const covered = narrow && sidebar;
  useDocumentTitle();
  return (
    <div className="workspace">
      {sidebar ? <Sidebar /> : !narrow && <Rail />}
      {covered && <div className="scrim" aria-hidden onClick={() => showSidebar(false)} />}
      <main inert={covered}>
        <h1 className="unseen">Deskhand</h1>
        {narrow && <PhoneBar />}
        <OfflineBanner />
        <div className="dock-area">
          <Dock />
        </div>
      </main>
      <Notices />
      {shortcutList && <ShortcutList />}
    </div>
  );
}

/** The mark comes first, where no cut of a long title can lose it: the block list looks for it. */
function useDocumentTitle() {
  const name = useSession(usePanes((state) => state.sessionKey))?.displayName;
  const asking = useApprovals((state) => state.pending.length);
  useEffect(() => {
    document.title = `${asking ? `(${asking}) ` : ""}Deskhand · Control${name ? ` – ${name}` : ""}`;
    return () => {
      document.title = "Deskhand · Control";
    };
  }, [name, asking]);
}

function OfflineBanner() {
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
