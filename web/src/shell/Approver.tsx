// All that someone sees who may answer approvals, and read nothing.
import { ShieldCheck } from "lucide-react";
import { ApprovalCard } from "../chat/ApprovalCard";
import { Empty } from "../controls/Empty";
import { signOut, useConnection } from "../gateway/connection";
import logo from "../logo.svg";
import { useApprovals } from "../state/approvals";
import { OfflineBanner } from "./Bars";
import { Toasts } from "./Notices";

export function Approver() {
  const name = useConnection((state) => state.person?.name);
  const pending = useApprovals((state) => state.pending);
  return (
    <main className="approver">
      <div className="row">
        <img src={logo} alt="" width={22} height={22} />
        <h1 className="grow">Approvals</h1>
        <span className="clipped muted">{name}</span>
        <button type="button" onClick={signOut}>
          Sign out
        </button>
      </div>
      <OfflineBanner />
      <div className="stack" aria-live="polite">
        {pending.map((approval) => (
          <ApprovalCard key={approval.id} approval={approval} />
        ))}
        <Toasts />
      </div>
      {!pending.length && (
        <Empty icon={ShieldCheck} title="Nothing waits for you">
          <p>
            You have “Approve only” access. While this page is open, it shows the requests from
            chats that are shared with everyone, or that have you as a member.
          </p>
        </Empty>
      )}
    </main>
  );
}
