import type { ReactNode } from "react";
import { readableLine } from "../chat/readable";
import { Dialog } from "../controls/Dialog";
import { useAnswer } from "../gateway/useAnswer";

type Props = {
  id: string;
  name: string;
  verb: "Stop" | "Destroy";
  run: () => unknown;
  close: () => void;
  children: ReactNode;
};

/** Asks before an environment ends. It cannot be confirmed until what is open there shows. */
export function EndEnvironment({ id, name, verb, run, close, children }: Props) {
  const { answer, error } = useAnswer("environments.work", { environmentId: id });
  const lines = error
    ? [`Any windows that it has, which could not be listed. ${error}`]
    : answer?.lines;
  return (
    <Dialog
      title={`${verb} ${name}?`}
      close={close}
      action={lines && { label: verb, destroys: true, run }}
    >
      <p>{children}</p>
      {!!answer?.sessions.length && (
        <>
          <p>
            These chats work in it. Their tools will fail until{" "}
            {verb === "Stop" ? "it is started again" : "another is attached"}.
          </p>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard */}
          <ul tabIndex={0} className="rows attached-chats" aria-label="Attached chats">
            {answer.sessions
              .toSorted((a, b) => Number(!a.activeRunId) - Number(!b.activeRunId))
              .map(({ key, displayName, activeRunId }) => (
                <li key={key} className="row">
                  <span className="grow clipped">{displayName}</span>
                  {activeRunId && <span className="badge accent">Working now</span>}
                </li>
              ))}
          </ul>
        </>
      )}
      {!lines && <p role="status">Looking for open windows…</p>}
      {lines?.length === 0 && <p className="muted">It has no open window and no job.</p>}
      {!!lines?.length && (
        <>
          <p>Deskhand cannot tell whether these are saved. What is unsaved in them will be lost.</p>
          <ul className="rows" aria-label="Open work">
            {lines.map((line, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: two windows may have one title
              <li key={index} className="row verbatim">
                {readableLine(line)}
              </li>
            ))}
          </ul>
        </>
      )}
    </Dialog>
  );
}
