// Messages that the agent has not seen yet.
import { Clock, CornerDownRight, RotateCw, TriangleAlert, X } from "lucide-react";
import { IconButton } from "../controls/IconButton";
import { request, useOnline } from "../gateway/connection";
import type { MessageInfo } from "../gateway/protocol";
import { discard, type Outgoing, postAgain, useOutbox } from "../state/outbox";
import { useChatRights } from "../state/sessions";
import { report } from "../state/toasts";
import { textOf } from "../state/transcripts";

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
  const cancel = () => request("chat.abort", { sessionKey, runId: message.runId }).catch(report);
  return (
    <li className="row">
      {queued ? <Clock /> : <CornerDownRight />}
      <span className="clipped grow" title={textOf(message)}>
        {textOf(message)}
      </span>
      <small>
        {message.sender?.name} · {queued ? "Queued" : "Steering"}
      </small>
      {queued && maySend && <IconButton icon={X} label="Cancel this message" onClick={cancel} />}
    </li>
  );
}

function Unsent({ outgoing: { idempotencyKey, message, tried, refusal } }: { outgoing: Outgoing }) {
  const online = useOnline();
  return (
    <li className={refusal ? "row refused" : "row"}>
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
