import { type ComponentProps, type ReactNode, useId, useState } from "react";
import { Explanation } from "./Explanation";

type Props = Omit<ComponentProps<"form">, "onSubmit" | "children"> & {
  submit: (fields: FormData, form: HTMLFormElement) => unknown;
  children: ReactNode;
  /** Buttons that stay in view, with any failure, while the rest scrolls. */
  foot?: ReactNode;
};

const reveal = (element: HTMLElement | null) => void element?.scrollIntoView({ block: "nearest" });

/** Submits once at a time, and shows why it failed. */
export function Form({ submit, children, foot, ...rest }: Props) {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState("");

  async function run(form: HTMLFormElement) {
    setBusy(true);
    setError("");
    try {
      await submit(new FormData(form), form);
    } catch (cause) {
      setError((cause as Error).message);
    }
    setBusy(false);
  }

  const failure = error && (
    <p ref={reveal} className="problem" role="alert">
      <Explanation text={error} />
    </p>
  );
  return (
    <form
      {...rest}
      aria-busy={busy}
      // The first click's answer can come before the second click.
      onClickCapture={(event) => {
        if (event.detail > 1 && (event.target as Element).closest("[type=submit]"))
          event.preventDefault();
      }}
      onSubmit={(event) => {
        event.preventDefault();
        if (!busy) run(event.currentTarget);
      }}
    >
      {children}
      {foot ? (
        <div className="stack form-foot">
          {failure}
          {foot}
        </div>
      ) : (
        failure
      )}
    </form>
  );
}

export function Field({
  label,
  hint,
  ...input
}: ComponentProps<"input"> & { label: string; hint?: ReactNode }) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        aria-describedby={hint ? `${id}-hint` : undefined}
        autoComplete="off"
        spellCheck={false}
        {...input}
      />
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function LongField({
  label,
  hint,
  ...area
}: ComponentProps<"textarea"> & { label: string; hint: string }) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <textarea id={id} aria-describedby={`${id}-hint`} {...area} />
      <small id={`${id}-hint`}>{hint}</small>
    </div>
  );
}
