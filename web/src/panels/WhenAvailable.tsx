import { Check, CircleHelp, LoaderCircle, Power, TriangleAlert } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { Empty, Failed, Loading } from "../controls/Empty";
import { request, useMay } from "../gateway/connection";
import type { Environment } from "../gateway/protocol";
import { listEnvironments, useEnvironment, useEnvironments } from "../state/environments";
import { report } from "../state/toasts";

type Props = { environmentId?: string; children: (environment: Environment) => ReactNode };

/** Shows how exactly this environment is doing, until it can be used. */
export function WhenAvailable({ environmentId: id, children }: Props) {
  const environment = useEnvironment(id);
  const { defaultId, error } = useEnvironments();
  if (error && !defaultId)
    return (
      <Failed title="The environments could not be listed" cause={error} retry={listEnvironments} />
    );
  if (!id || !defaultId) return <Loading />;

  switch (environment?.status) {
    case "available":
      return <Fragment key={id}>{children(environment)}</Fragment>;
    case "starting":
      return (
        <Empty icon={LoaderCircle} title={`Starting ${id}`}>
          <ol className="progress" aria-label="Progress" aria-live="polite">
            {[...new Set(environment.progress)].map((line, index, lines) => (
              <li key={line} className="row">
                {index < lines.length - 1 ? <Check /> : <LoaderCircle />} {line}
              </li>
            ))}
          </ol>
        </Empty>
      );
    case "stopping":
      return <Loading what={`Stopping ${id}…`} />;
    case "error":
      return (
        <Empty icon={TriangleAlert} title={`${id} failed`} failed>
          <p className="cause">{environment.error}</p>
          <StartButton environmentId={id} />
        </Empty>
      );
    case "unavailable":
      return (
        <Empty icon={Power} title={`${id} is not running`}>
          {environment.error && <p className="cause">{environment.error}</p>}
          <StartButton environmentId={id} />
        </Empty>
      );
    default:
      return (
        <Empty icon={CircleHelp} title={`There is no environment ${id}`}>
          <p>It may have been destroyed. Choose another at the top of the chat.</p>
        </Empty>
      );
  }
}

export function StartButton({ environmentId }: { environmentId: string }) {
  if (!useMay("admin")) return <small>An admin can start it.</small>;
  return (
    <button
      type="button"
      onClick={() => request("environments.start", { environmentId }).catch(report)}
    >
      Start
    </button>
  );
}
