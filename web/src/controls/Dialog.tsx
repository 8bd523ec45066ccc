import { type ReactNode, type SyntheticEvent, useEffect, useId, useRef, useState } from "react";
import { createPortal } from "react-dom";
import { warnBeforeLeaving } from "../state/leaving";
import { Form } from "./Form";

type Props = {
  title: string;
  close: () => void;
  children: ReactNode;
  /** Without one, the dialog only informs. */
  action?: { label: string; destroys?: boolean; run: (fields: FormData) => unknown };
  /** It holds changes, so it asks before it closes without them. */
  unsaved?: boolean;
  dismissal?: string;
};

export function Dialog({
  title,
  close,
  children,
  action,
  unsaved,
  dismissal = action ? "Cancel" : "Close",
}: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  // Closing the element, unlike removing it, gives the focus back.
  const finish = () => dialog.current?.close();
  useEffect(() => dialog.current?.showModal(), []);
  const [asking, setAsking] = useState(false);
  useEffect(() => (unsaved ? warnBeforeLeaving() : undefined), [unsaved]);

  function hold(event: SyntheticEvent) {
    if (!unsaved) return;
    event.preventDefault();
    setAsking(true);
  }

  const buttons = (
    <div className="row end wrap">
      {asking && unsaved && (
        <>
          <span className="unsaved" role="alert">
            Your changes are not saved.
          </span>
          <button type="button" onClick={finish}>
            Discard them
          </button>
        </>
      )}
      <button type="button" onClick={unsaved ? () => setAsking(!asking) : finish}>
        {asking && unsaved ? "Keep editing" : dismissal}
      </button>
      {action && (
        <button type="submit" className={action.destroys ? "danger" : "primary"}>
          {action.label}
        </button>
      )}
    </div>
  );

  // Inside a row, it would count as that row for hovering and styles.
  return createPortal(
    <dialog
      ref={dialog}
      aria-labelledby={heading}
      onClose={close}
      onCancel={hold}
      // A browser lets only every other cancel event be refused.
      onKeyDown={(event) => event.key === "Escape" && hold(event)}
    >
      <Form
        className="stack"
        foot={buttons}
        submit={async (fields) => {
          await action?.run(fields);
          finish();
        }}
      >
        <h2 id={heading}>{title}</h2>
        {children}
      </Form>
    </dialog>,
    document.body,
  );
}
