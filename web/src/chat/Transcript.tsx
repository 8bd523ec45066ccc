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
import { type Part, Step } from "./Step";
import { useFollowing } from "./useFollowing";
import { isWaiting } from "./Waiting";
import { Welcome } from "./Welcome";

type Props = { sessionKey: string; transcript: Loaded; running: boolean; children: ReactNode };

type Row = { key: number; message: MessageInfo; part: Part };

/** Steps nest under their task. After a question or a message, it goes on in a new row. */
function nest(messages: MessageInfo[]) {
  const rows: Row[] = [];
  const latest = new Map<number | undefined, Row>();
  function add(row: Row) {
    rows.push(row);
    latest.set(row.message.id, row);
  }
  for (const message of messages.filter((each) => !isWaiting(each))) {
    const key = message.id;
    const task = latest.get(message.parentId);
    if (!task) add({ key, message, part: { steps: [], before: [] } });
    else if (task === rows.at(-1)) task.part.steps.push(message);
    else {
      const before = [...task.part.before, ...task.part.steps];
      task.part.goesOn = true;
      add({ key, message: task.message, part: { steps: [message], before, continues: true } });
    }
  }
  return rows;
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
          {nest(messages).map(({ key, message, part }) =>
            message.role === "tool" ? (
              <Step key={key} step={message} part={part} sessionKey={sessionKey} />
            ) : (
              <Entry key={key} message={message} sessionKey={sessionKey} />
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
