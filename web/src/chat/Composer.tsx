import { ArrowUp, Square } from "lucide-react";
import { type KeyboardEvent, useState } from "react";
import { IconButton } from "../controls/IconButton";
import { request, useMay } from "../gateway/connection";
import { needsAccess } from "../gateway/levels";
import type { QueueMode } from "../gateway/protocol";
import { isLost, takeAttachments, useAttachments } from "../state/attachments";
import { useDraft, writeDraft } from "../state/drafts";
import { post } from "../state/outbox";
import { useChatRights } from "../state/sessions";
import { report } from "../state/toasts";
import { AttachButton, Attachments } from "./Attachments";

const LONGEST = 100_000;
const MODES: Record<QueueMode, { label: string; hint: string }> = {
  steer: { label: "Steer", hint: "Steer the agent as it works…" },
  followup: { label: "Follow up", hint: "Queue a message for after this turn…" },
  collect: { label: "Collect", hint: "Add to one combined message for after this turn…" },
  interrupt: { label: "Interrupt", hint: "Stop this turn and say instead…" },
};

type Props = { sessionKey: string; running: boolean; asked: boolean };

export function Composer({ sessionKey, running, asked }: Props) {
  const draft = useDraft(sessionKey);
  const [mode, setMode] = useState<QueueMode>("steer");
  // Only a steering message answers a question.
  const choosing = running && !asked;
  const tooLong = draft.length > LONGEST;
  const attached = useAttachments(sessionKey);
  const text = draft.trim() || attached.map(({ fileName }) => fileName).join(", ");
  const sendable = text !== "" && !tooLong && !attached.some(isLost);
  const idleHint = asked ? "Answer the agent…" : "Ask the agent to do something…";

  const { maySend } = useChatRights(sessionKey);

  if (!useMay("write")) {
    return (
      <p className="read-only muted">
        You can read this chat. {needsAccess("Sending, or opening its panels,", "write")}
      </p>
    );
  }

  if (!maySend) {
    return (
      <p className="read-only muted">
        This chat is read-only for you. Its maker can add you as a member.
      </p>
    );
  }

  function send() {
    if (!sendable) return;
    post(sessionKey, text, choosing ? mode : "steer", undefined, attached);
    takeAttachments(sessionKey);
    writeDraft(sessionKey, "");
    // Left on, it would end the next turn too.
    if (mode === "interrupt") setMode("steer");
  }

  const stop = () => request("chat.abort", { sessionKey }).catch(report);

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Escape" && running) stop();
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    send();
  }

  return (
    <div className="composer">
      <Attachments sessionKey={sessionKey} />
      <textarea
        data-entry
        aria-label="Message"
        rows={2}
        placeholder={choosing ? MODES[mode].hint : idleHint}
        value={draft}
        onChange={(event) => writeDraft(sessionKey, event.target.value)}
        onKeyDown={onKeyDown}
      />
      <div className="row">
        <AttachButton sessionKey={sessionKey} />
        {choosing && (
          <select
            className="quiet"
            aria-label="While the agent works"
            value={mode}
            onChange={(event) => setMode(event.target.value as QueueMode)}
          >
            {Object.entries(MODES).map(([value, { label }]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
        )}
        <span className="grow problem">
          {tooLong && "A message holds at most 100,000 characters."}
        </span>
        {running && (
          <button type="button" className="stop" onClick={stop}>
            <Square /> Stop
          </button>
        )}
        <IconButton
          icon={ArrowUp}
          label="Send"
          className="primary"
          disabled={!sendable}
          onClick={send}
        />
      </div>
    </div>
  );
}
