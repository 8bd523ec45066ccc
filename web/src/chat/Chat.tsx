import { use, useEffect } from "react";
import { InView } from "../layout/inView";
import { KINDS, type PaneProps } from "../layout/kinds";
import { claimApprovals, useApprovals } from "../state/approvals";
import { useChatRights, useSession } from "../state/sessions";
import { useTranscript } from "../state/transcripts";
import { ApprovalCard } from "./ApprovalCard";
import { ChatBar } from "./ChatBar";
import { Closed } from "./Closed";
import { Composer } from "./Composer";
import { ModelNotice } from "./ModelNotice";
import { Preview } from "./Preview";
import { Transcript } from "./Transcript";
import { Waiting } from "./Waiting";

export function Chat({ api, params: { sessionKey } }: PaneProps) {
  const session = useSession(sessionKey);
  const transcript = useTranscript(sessionKey);
  const pending = useApprovals((state) => state.pending);
  const { isClosed, isDeleted } = useChatRights(sessionKey);
  const inView = use(InView);
  const running = session?.status === "running";
  const asked = transcript.messages.some(
    ({ role, state }) => role === "question" && state === "running",
  );
  const absence = isDeleted ? "Deleted chat" : "Private chat";
  const title = session?.displayName ?? (isClosed ? absence : KINDS.chat.title);

  useEffect(() => api.setTitle(title), [api, title]);
  useEffect(() => (inView ? claimApprovals(sessionKey) : undefined), [inView, sessionKey]);

  if (isClosed) return <Closed sessionKey={sessionKey} />;

  return (
    <>
      <ChatBar sessionKey={sessionKey} />
      <Transcript sessionKey={sessionKey} transcript={transcript} running={running}>
        {running && <Preview sessionKey={sessionKey} />}
      </Transcript>
      <div className="chat-foot">
        <div className="column">
          <div className="pending" aria-live="polite">
            {pending
              .filter((approval) => approval.sourceSessionKey === sessionKey)
              .map((approval) => (
                <ApprovalCard key={approval.id} approval={approval} />
              ))}
            <Waiting sessionKey={sessionKey} messages={transcript.messages} />
            <ModelNotice />
          </div>
          <Composer sessionKey={sessionKey} running={running} asked={asked} />
        </div>
      </div>
    </>
  );
}
