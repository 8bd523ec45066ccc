// Messages that the agent has not seen yet.
import { Clock, CornerDownRight, RotateCw, TriangleAlert, X } from "lucide-react";
import type { MouseEvent } from "react";
import { IconButton } from "../controls/IconButton";
import { request, useOnline } from "../gateway/connection";
import type { MessageInfo } from "../gateway/protocol";
import { discard, type Outgoing, postAgain, useOutbox } from "../state/outbox";
import { useChatRights } from "../state/sessions";
import { report } from "../state/toasts";
import { textOf } from "../state/transcripts";

const OBSTACLES = {
  "other-access": "Only people with the same access as whoever began this turn can steer it.",
  "other-tab": "This turn is steered and answered from its sender’s other tab, while that is open.",
};

export const isWaiting = ({ role, state }: MessageInfo) =>
  role === "user" && (state === "queued" || state === "steering");

export function Waiting({ sessionKey, messages }: { sessionKey: string; messages: MessageInfo[] }) {
  const stored = new Set(messages.map((message) => message.idempotencyKey));
  const unsent = useOutbox().filter(
    (each) => each.sessionKey === sessionKey && !stored.has(each.idempotencyKey),
  );
  const waiting = messages.filter(isWaiting);
  if (!waiting.length && !unsent.length) return null;
  return (
    <ul className="waiting" aria-label="Waiting messages">
      {waiting.map((message) => (
        <Accepted key={message.id} sessionKey={sessionKey} message={message} />
      ))}
      {unsent.map((outgoing) => (
        <Unsent key={outgoing.idempotencyKey} outgoing={outgoing} />
      ))}
    </ul>
  );
}

function Accepted({ sessionKey, message }: { sessionKey: string; message: MessageInfo }) {
  const queued = message.state === "queued";
  const { maySend } = useChatRights(sessionKey);
  function cancel({ detail: clicks }: MouseEvent) {
    // The second click of a double-click lands on the next message.
    if (clicks < 2) request("chat.abort", { sessionKey, messageId: message.id }).catch(report);
  }
  return (
    <li className={message.obstacle ? "row explained" : "row"}>
      {queued ? <Clock /> : <CornerDownRight />}
      <span className="clipped grow" title={textOf(message)}>
        {textOf(message)}
      </span>
      <small>
        {message.sender?.name} · {queued ? "Queued" : "Steering"}
      </small>
      {queued && maySend && <IconButton icon={X} label="Cancel this message" onClick={cancel} />}
      {message.obstacle && <p className="muted">{OBSTACLES[message.obstacle]}</p>}
    </li>
  );
}

function Unsent({ outgoing: { idempotencyKey, message, tried, refusal } }: { outgoing: Outgoing }) {
  const online = useOnline();
  return (
    <li className={refusal ? "row explained" : "row"}>
      {refusal ? <TriangleAlert /> : <Clock />}
      <span className="clipped grow" title={message}>
        {message}
      </span>
      {!refusal && <small>{online ? "Sending…" : "Sends when online"}</small>}
      {refusal && (
        <IconButton icon={RotateCw} label="Send again" onClick={() => postAgain(idempotencyKey)} />
      )}
      {(refusal || !tried) && (
        <IconButton icon={X} label="Discard this message" onClick={() => discard(idempotencyKey)} />
      )}
      {refusal && <p className="problem">Not sent. {refusal}</p>}
    </li>
  );
}
