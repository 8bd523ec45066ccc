import { ArrowDown, Hourglass } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Failed, Loading } from "../controls/Empty";
import { IconButton } from "../controls/IconButton";
import type { MessageInfo } from "../gateway/protocol";
import { useApprovals } from "../state/approvals";
import { whenPosted } from "../state/outbox";
import { useSession } from "../state/sessions";
import { report } from "../state/toasts";
import { catchUp, type Transcript as Loaded, loadOlder } from "../state/transcripts";
import { Entry } from "./Entry";
import { Markdown } from "./Markdown";
import { Step } from "./Step";
import { useFollowing } from "./useFollowing";
import { isWaiting } from "./Waiting";
import { Welcome } from "./Welcome";

type Props = { sessionKey: string; transcript: Loaded; running: boolean; children: ReactNode };

function nest(messages: MessageInfo[]) {
  const top = new Map<number, { message: MessageInfo; steps: MessageInfo[] }>();
  for (const message of messages) {
    const task = message.role === "tool" && message.parentId && top.get(message.parentId);
    if (task) task.steps.push(message);
    else if (!isWaiting(message)) top.set(message.id, { message, steps: [] });
  }
  return [...top.values()];
}

export function Transcript({ sessionKey, transcript, running, children }: Props) {
  const { messages, live, nextCursor, loaded, error } = transcript;
  const { scroller, content, following, follow, keepPlace } = useFollowing();
  const streamed = live?.text ?? "";
  const busy = streamed || messages.some(({ state }) => state === "running");
  const session = useSession(sessionKey);
  const hasCard = useApprovals(({ pending }) =>
    pending.some((each) => each.sourceSessionKey === sessionKey),
  );
  const delay = !hasCard && session?.delay;

  useEffect(() => whenPosted(sessionKey, follow), [sessionKey, follow]);

  function showOlder(cursor: string) {
    keepPlace();
    loadOlder(sessionKey, cursor).catch(report);
  }

  return (
    <div className="transcript-frame">
      <div
        ref={scroller}
        className="transcript"
        role="log"
        aria-label="Messages"
        aria-busy={!!streamed}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard
        tabIndex={0}
      >
        <div ref={content} className="column">
          {error && (
            <Failed
              title="This chat could not be loaded"
              cause={error}
              retry={() => catchUp(sessionKey)}
            />
          )}
          {!loaded && !error && <Loading />}
          {loaded && !messages.length && <Welcome sessionKey={sessionKey} />}
          {nextCursor && (
            <button type="button" className="older" onClick={() => showOlder(nextCursor)}>
              Show older messages
            </button>
          )}
          {nest(messages).map(({ message, steps }) =>
            message.role === "tool" ? (
              <Step key={message.id} step={message} steps={steps} sessionKey={sessionKey} />
            ) : (
              <Entry key={message.id} message={message} sessionKey={sessionKey} />
            ),
          )}
          {streamed && (
            <div className="entry assistant streaming">
              <Markdown text={streamed} />
            </div>
          )}
          {delay && (
            <p className="entry notice delay" role="status">
              <Hourglass /> {delay}
            </p>
          )}
          {running && !busy && !delay && <p className="thinking">Thinking…</p>}
          {children}
        </div>
      </div>
      {!following && (
        <IconButton icon={ArrowDown} label="Jump to the latest" className="jump" onClick={follow} />
      )}
    </div>
  );
}
