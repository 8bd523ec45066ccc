// The pictures that steps keep of their windows.
import { ChevronLeft, ChevronRight, Images } from "lucide-react";
import { useState } from "react";
import { Dialog } from "../controls/Dialog";
import { Loading } from "../controls/Empty";
import { IconButton } from "../controls/IconButton";
import type { MessageInfo } from "../gateway/protocol";
import { useAnswer } from "../gateway/useAnswer";
import { stepLine } from "./readable";

export function StepPicture({ step, sessionKey }: { step: MessageInfo; sessionKey: string }) {
  const asked = step.window === undefined ? null : { sessionKey, messageId: step.id };
  const { answer, error } = useAnswer("chat.stepPicture", asked);
  if (!asked) return <p className="muted">This step has no picture.</p>;
  if (!answer) return error ? <p role="alert">{error}</p> : <Loading />;
  if (!answer.image) return <p className="muted">This step’s picture is no longer kept.</p>;
  return (
    <img src={`data:image/jpeg;base64,${answer.image}`} alt={`${step.window}, after this step`} />
  );
}

type Props = { steps: MessageInfo[]; sessionKey: string };

export function StepThrough(props: Props) {
  const [open, setOpen] = useState(false);
  if (!props.steps.some((step) => step.window !== undefined)) return null;
  return (
    <>
      <button type="button" className="quiet step-through" onClick={() => setOpen(true)}>
        <Images /> Step through
      </button>
      {open && <Slides {...props} close={() => setOpen(false)} />}
    </>
  );
}

function Slides({ steps, sessionKey, close }: Props & { close: () => void }) {
  const [index, setIndex] = useState(0);
  const step = steps[index];
  const move = (by: number) => setIndex(Math.max(0, Math.min(index + by, steps.length - 1)));
  if (!step) return null;
  return (
    <Dialog title="What the agent did" close={close}>
      <div className="row slides">
        <input
          type="range"
          className="grow"
          aria-label="Step"
          min={1}
          max={steps.length}
          value={index + 1}
          onChange={({ target }) => setIndex(target.valueAsNumber - 1)}
        />
        <span className="muted">
          {index + 1} of {steps.length}
        </span>
        <IconButton icon={ChevronLeft} label="Previous step" onClick={() => move(-1)} />
        <IconButton icon={ChevronRight} label="Next step" onClick={() => move(1)} />
      </div>
      <div className="viewer slide">
        <StepPicture step={step} sessionKey={sessionKey} />
      </div>
      <div className="slide-caption" aria-live="polite">
        <p className={step.state === "failed" ? "problem" : undefined}>{stepLine(step)}</p>
        <small>{step.window}</small>
      </div>
    </Dialog>
  );
}
