// What a pane shows in place of its contents.
import { LoaderCircle, Lock, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { needsAccess } from "../gateway/levels";
import type { Scope } from "../gateway/protocol";
import { Explanation } from "./Explanation";

type Props = { icon: LucideIcon; title: string; failed?: boolean; children?: ReactNode };

export function Empty({ icon: Icon, title, failed, children }: Props) {
  return (
    <div className={failed ? "empty failed" : "empty"} role={failed ? "alert" : undefined}>
      <span className="empty-icon">
        <Icon />
      </span>
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Loading({ what = "Loading…" }: { what?: string }) {
  return (
    <div className="empty loading" role="status">
      <LoaderCircle />
      <p>{what}</p>
    </div>
  );
}

export function Failed({
  title,
  cause,
  retry,
}: {
  title: string;
  cause: string;
  retry?: () => void;
}) {
  return (
    <Empty icon={TriangleAlert} title={title} failed>
      <p className="cause">
        <Explanation text={cause} />
      </p>
      {retry && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </Empty>
  );
}

export function NotAllowed({ what, scope }: { what: string; scope: Scope }) {
  return (
    <Empty icon={Lock} title={`${what} needs more access`}>
      <p>{needsAccess("It", scope)}</p>
    </Empty>
  );
}
