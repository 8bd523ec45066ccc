import { type ReactNode, useEffect, useId, useRef } from "react";
import { createPortal } from "react-dom";
import { Form } from "./Form";

type Props = {
  title: string;
  close: () => void;
  children: ReactNode;
  /** Without one, the dialog only informs. */
  action?: { label: string; destroys?: boolean; run: (fields: FormData) => unknown };
};

export function Dialog({ title, close, children, action }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  // Closing the element, unlike removing it, gives the focus back.
  const finish = () => dialog.current?.close();
  useEffect(() => dialog.current?.showModal(), []);

  // Inside a row, it would count as that row for hovering and styles.
  return createPortal(
    <dialog ref={dialog} aria-labelledby={heading} onClose={close}>
      <Form
        className="stack"
        submit={async (fields) => {
          await action?.run(fields);
          finish();
        }}
      >
        <h2 id={heading}>{title}</h2>
        {children}
        <div className="row end">
          <button type="button" onClick={finish}>
            {action ? "Cancel" : "Close"}
          </button>
          {action && (
            <button type="submit" className={action.destroys ? "danger" : "primary"}>
              {action.label}
            </button>
          )}
        </div>
      </Form>
    </dialog>,
    document.body,
  );
}
