import { useEffect } from "react";
import { useConnection, useMay } from "../gateway/connection";
import { Dock } from "../layout/Dock";
import { usePanes } from "../layout/panes";
import { Unattended } from "../panels/Unattended";
import { showSidebar, useAppearance } from "../state/appearance";
import { useApprovals } from "../state/approvals";
import { useSession } from "../state/sessions";
import { Approver } from "./Approver";
import { OfflineBanner, PhoneBar, Rail } from "./Bars";
import { Notices } from "./Notices";
import { ShortcutList } from "./ShortcutList";
import { Sidebar } from "./Sidebar";
import { SignIn } from "./SignIn";

export function App() {
  const signedIn = useConnection(({ phase, person }) => phase !== "signed-out" && !!person);
  return signedIn ? <SignedIn /> : <SignIn />;
}

function SignedIn() {
  useDocumentTitle();
  return useMay("read") ? <Workspace /> : <Approver />;
}

function Workspace() {
  const { narrow, sidebar, shortcutList } = useAppearance();
  const covered = narrow && sidebar;
  return (
    <div className="workspace">
      {sidebar ? <Sidebar /> : !narrow && <Rail />}
      {covered && <div className="scrim" aria-hidden onClick={() => showSidebar(false)} />}
      <main inert={covered}>
        <h1 className="unseen">Deskhand</h1>
        {narrow && <PhoneBar />}
        <OfflineBanner />
        <Unattended />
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
