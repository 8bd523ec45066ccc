import { Check, CircleSlash, MessageCircleQuestion, TriangleAlert } from "lucide-react";
import { memo, type ReactNode } from "react";
import { Explanation } from "../controls/Explanation";
import { useConnection, useMay } from "../gateway/connection";
import type { MessageInfo } from "../gateway/protocol";
import { showPanel } from "../layout/panes";
import { post } from "../state/outbox";
import { useChatRights } from "../state/sessions";
import { textOf, useHasSent } from "../state/transcripts";
import { ChatFiles } from "./ChatFiles";
import { Markdown } from "./Markdown";
import { readableReply } from "./readable";

type Props = { message: MessageInfo; sessionKey: string };

const NOTICE_MARKS: Record<string, ReactNode> = { stopped: <CircleSlash />, done: <Check /> };
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

export const Entry = memo(function Entry({ message, sessionKey }: Props) {
  switch (message.role) {
    case "user":
      return <Said message={message} sessionKey={sessionKey} />;
    case "question":
      return <Question message={message} sessionKey={sessionKey} />;
    case "notice":
      return (
        <div className={`entry notice ${message.state}`}>
          {NOTICE_MARKS[message.state] ?? <TriangleAlert />}
          <div className="notice-body">
            <span className="verbatim">
              <Explanation text={readableReply(textOf(message))} />
            </span>
            <ChatFiles message={message} sessionKey={sessionKey} />
          </div>
        </div>
      );
    default:
      return (
        <div className="entry assistant">
          <Markdown text={textOf(message)} message={message} sessionKey={sessionKey} />
          <ChatFiles message={message} sessionKey={sessionKey} />
        </div>
      );
  }
});

function Said({ message, sessionKey }: Props) {
  const mine = useConnection((state) => state.person?.id === message.sender?.id);
  const dropped = message.state === "dropped";
  const sent = new Date(message.timestamp);
  return (
    <div className={`entry user ${message.state}`}>
      <div className="byline">
        <strong>{message.sender?.name}</strong>
        <time dateTime={sent.toISOString()} title={sent.toLocaleString()}>
          {clock.format(sent)}
        </time>
        {dropped && <span>The agent never saw this</span>}
        {dropped && mine && <SendAgain message={message} sessionKey={sessionKey} />}
      </div>
      <p className="verbatim">{textOf(message)}</p>
      <ChatFiles message={message} sessionKey={sessionKey} />
    </div>
  );
}

function SendAgain({ message, sessionKey }: Props) {
  const key = `again-${message.id}`;
  const { maySend } = useChatRights(sessionKey);
  if (useHasSent(sessionKey, key)) return <span>Sent again</span>;
  if (!maySend) return null;
  // Its files are in the workspace already.
  const paths = (message.files ?? []).map(({ workspace, path }) => `${workspace}/${path}`);
  return (
    <button
      type="button"
      className="link"
      onClick={() => post(sessionKey, [textOf(message), ...paths].join("\n"), "steer", key)}
    >
      Send again
    </button>
  );
}

function Question({ message, sessionKey }: Props) {
  const open = message.state === "running";
  const mayTakeOver = useMay("admin");
  return (
    <div className={open ? "entry question card attention" : "entry question card"}>
      <div className="card-title">
        <MessageCircleQuestion /> {open ? "The agent is waiting for you" : "The agent asked"}
      </div>
      <p className="verbatim">{textOf(message)}</p>
      {open && (
        <div className="row">
          <span className="muted grow">
            Answer below{mayTakeOver && ", or take over the desktop and hand it back"}.
          </span>
          {mayTakeOver && (
            <button type="button" onClick={() => showPanel("desktop", sessionKey)}>
              Show the desktop
            </button>
          )}
        </div>
      )}
    </div>
  );
}
