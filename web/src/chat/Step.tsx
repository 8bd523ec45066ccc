import { Check, ChevronRight, CircleSlash, Info, LoaderCircle, X } from "lucide-react";
import { useState } from "react";
import type { MessageInfo } from "../gateway/protocol";
import { textOf } from "../state/transcripts";
import { SaveRoutine } from "./SaveRoutine";

const MARKS = {
  running: [LoaderCircle, "Running"],
  done: [Check, "Done"],
  failed: [X, "Failed"],
  stopped: [CircleSlash, "Stopped"],
  noted: [Info, "Note"],
} as const;
const LATEST = 6;

/** One tool call as a line that unfolds. A task's latest steps show under it. */
export function Step({ step, steps = [] }: { step: MessageInfo; steps?: MessageInfo[] }) {
  const [open, setOpen] = useState(false);
  const [showsAll, setShowsAll] = useState(false);
  // News of the model, such as a retry, is no success.
  const state = step.name === "model" && step.state === "done" ? "noted" : step.state;
  const [Mark, meaning] = MARKS[state as keyof typeof MARKS] ?? MARKS.done;
  const earlier = showsAll || steps.length <= LATEST + 1 ? 0 : steps.length - LATEST;

  return (
    <div className={`step ${state}`}>
      <button
        type="button"
        className="step-line"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        <Mark className="mark" role="img" aria-label={meaning} />
        <span className="clipped">{step.summary || step.name}</span>
        <ChevronRight className="chevron" />
      </button>
      {open && (
        <div className="step-detail">
          <pre>
            <strong>{step.name}</strong> {JSON.stringify(step.args ?? {}, null, 2)}
          </pre>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard */}
          {textOf(step) && <pre tabIndex={0}>{textOf(step)}</pre>}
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
            <Step key={each.id} step={each} />
          ))}
        </div>
      )}
      <SaveRoutine step={step} />
    </div>
  );
}
