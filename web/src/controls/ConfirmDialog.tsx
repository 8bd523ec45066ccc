import type { ReactNode } from "react";
import { Dialog } from "./Dialog";

type Props = {
  verb: string;
  what: string;
  run: () => unknown;
  close: () => void;
  /** What follows from it. */
  children: ReactNode;
};

/** Asks before something is destroyed. */
export function ConfirmDialog({ verb, what, run, close, children }: Props) {
  return (
    <Dialog title={`${verb} ${what}?`} close={close} action={{ label: verb, destroys: true, run }}>
      <p>{children}</p>
    </Dialog>
  );
}
