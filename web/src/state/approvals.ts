import { create } from "zustand";
import { may, request, whenOnline } from "../gateway/connection";
import type { ApprovalInfo } from "../gateway/protocol";
import { on } from "../gateway/socket";
import { reportUnlessOffline } from "./toasts";

export const useApprovals = create(() => ({
  pending: [] as ApprovalInfo[],
  /** Sessions whose pane is in view, and so shows its own approvals. One entry for each pane. */
  inView: [] as { sessionKey: string }[],
}));
const { setState } = useApprovals;

export function claimApprovals(sessionKey: string) {
  const claim = { sessionKey };
  setState(({ inView }) => ({ inView: [...inView, claim] }));
  return () => setState(({ inView }) => ({ inView: inView.filter((each) => each !== claim) }));
}

const without = (all: ApprovalInfo[], { id }: ApprovalInfo) => all.filter((each) => each.id !== id);

on("approval.requested", ({ approval }) =>
  setState(({ pending }) => ({ pending: [...without(pending, approval), approval] })),
);
on("approval.resolved", ({ approval }) =>
  setState(({ pending }) => ({ pending: without(pending, approval) })),
);
whenOnline(
  () => {
    if (!may("approvals")) return setState({ pending: [] });
    request("approval.list").then(
      ({ approvals }) => setState({ pending: approvals }),
      reportUnlessOffline,
    );
  },
  () => true,
);
