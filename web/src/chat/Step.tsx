import { Check, ChevronRight, CircleSlash, Info, LoaderCircle, X } from "lucide-react";
import { useState } from "react";
import type { MessageInfo } from "../gateway/protocol";
import { textOf } from "../state/transcripts";
import { readableReply, stepLine } from "./readable";
import { SaveRoutine } from "./SaveRoutine";
import { StepPicture, StepThrough } from "./StepPictures";

const MARKS = {
  running: [LoaderCircle, "Running"],
  done: [Check, "Done"],
  failed: [X, "Failed"],
  stopped: [CircleSlash, "Stopped"],
  noted: [Info, "Note"],
} as const;
const LATEST = 6;
// Their summaries and replies are not quoted screen text, so a backslash there is meant.
const JOBS = ["computer_use_task", "routine"];
const VERBATIM = ["workspace_read", "workspace_bash"];

/** Steps of a task with no message between them, and the task's steps before those. */
export type Part = {
  steps: MessageInfo[];
  before: MessageInfo[];
  continues?: boolean;
  goesOn?: boolean;
};

type Props = { step: MessageInfo; part?: Part; sessionKey: string };

/** One tool call as a line that unfolds. A task's latest steps show under it. */
export function Step({ step, part, sessionKey }: Props) {
  const { steps = [], before = [], continues, goesOn } = part ?? {};
  const [open, setOpen] = useState(false);
  const [showsAll, setShowsAll] = useState(false);
  // News of the model, such as a retry, is no success.
  const state = step.name === "model" && step.state === "done" ? "noted" : step.state;
  const [Mark, meaning] = MARKS[state as keyof typeof MARKS] ?? MARKS.done;
  const earlier = showsAll || steps.length <= LATEST + 1 ? 0 : steps.length - LATEST;
  const { name = "", summary = "" } = step;
  const line = (JOBS.includes(name) ? summary : stepLine(step)) || name;
  const reply = VERBATIM.includes(name) ? textOf(step) : readableReply(textOf(step));

  return (
    <div className={`step ${state}`}>
      <button
        type="button"
        className="step-line"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        <Mark className="mark" role="img" aria-label={meaning} />
        <span className="clipped" title={line}>
          {line}
        </span>
        {continues && <small className="continued">continued</small>}
        <ChevronRight className="chevron" />
      </button>
      {open && (
        <div className="step-detail">
          {step.window !== undefined && (
            <div className="step-picture">
              <StepPicture step={step} sessionKey={sessionKey} />
            </div>
          )}
          <pre>
            <strong>{step.name}</strong> {JSON.stringify(step.args ?? {}, null, 2)}
          </pre>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard */}
          {reply && <pre tabIndex={0}>{reply}</pre>}
        </div>
      )}
      {steps.length > 0 && (
        <div className="substeps">
          {earlier > 0 && (
            <button type="button" className="link" onClick={() => setShowsAll(true)}>
              Show {earlier} earlier steps
            </button>
          )}
          {steps.slice(earlier).map((each) => (
            <Step key={each.id} step={each} sessionKey={sessionKey} />
          ))}
          {step.state !== "running" && !goesOn && (
            <StepThrough steps={[...before, ...steps]} sessionKey={sessionKey} />
          )}
        </div>
      )}
      {!goesOn && <SaveRoutine step={step} />}
    </div>
  );
}
