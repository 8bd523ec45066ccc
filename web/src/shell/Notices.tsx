// Errors, and approvals whose chat is out of view.
import { TriangleAlert, X } from "lucide-react";
import { ApprovalCard } from "../chat/ApprovalCard";
import { Explanation } from "../controls/Explanation";
import { IconButton } from "../controls/IconButton";
import { useApprovals } from "../state/approvals";
import { dismiss, useToasts } from "../state/toasts";

export function Notices() {
  const { pending, inView } = useApprovals();
  const unseen = pending.filter(
    (each) => !inView.some(({ sessionKey }) => sessionKey === each.sourceSessionKey),
  );
  return (
    <aside className="notices" aria-label="Notices" aria-live="polite">
      {unseen.map((approval) => (
        <ApprovalCard key={approval.id} approval={approval} namesChat />
      ))}
      <Toasts />
    </aside>
  );
}

export function Toasts() {
  return useToasts().map((text) => (
    <div key={text} className="toast row" role="alert">
      <TriangleAlert />
      <span className="grow">
        <Explanation text={text} />
      </span>
      <IconButton icon={X} label="Dismiss" onClick={() => dismiss(text)} />
    </div>
  ));
}
