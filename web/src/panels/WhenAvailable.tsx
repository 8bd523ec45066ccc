import { Check, CircleHelp, LoaderCircle, Power, TriangleAlert } from "lucide-react";
import { Fragment, type ReactNode, useEffect } from "react";
import { Empty, Failed, Loading } from "../controls/Empty";
import { Explanation } from "../controls/Explanation";
import { request, useMay } from "../gateway/connection";
import type { EnvironmentInfo } from "../gateway/protocol";
import { listEnvironments, useEnvironment, useEnvironments } from "../state/environments";
import { report } from "../state/toasts";

type Props = {
  environmentId?: string;
  /** The way on if it is gone, for a panel that does not follow its chat. */
  instead?: ReactNode;
  children: (environment: EnvironmentInfo) => ReactNode;
};

/** Shows how exactly this environment is doing, until it can be used. */
export function WhenAvailable({ environmentId: id, instead, children }: Props) {
  const environment = useEnvironment(id);
  const { loaded, error } = useEnvironments();
  const name = environment?.label ?? id;
  const unused = environment?.startsAtUse;
  const mayWrite = useMay("write");
  useEffect(() => {
    if (id && unused && mayWrite)
      request("environments.start", { environmentId: id }).catch(report);
  }, [id, unused, mayWrite]);
  if (error && !loaded)
    return (
      <Failed title="The environments could not be listed" cause={error} retry={listEnvironments} />
    );
  if (!id || !loaded) return <Loading />;

  const cause = environment?.error && (
    <p className="cause">
      <Explanation text={environment.error} />
    </p>
  );
  switch (environment?.status) {
    case "available":
      return <Fragment key={id}>{children(environment)}</Fragment>;
    case "starting":
      return (
        <Empty icon={LoaderCircle} title={`Starting ${name}`}>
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
      return <Loading what={`Stopping ${name}…`} />;
    case "error":
      return (
        <Empty icon={TriangleAlert} title={`${name} failed`} failed>
          {cause}
          <StartButton environmentId={id} />
        </Empty>
      );
    case "unavailable":
      return (
        <Empty icon={Power} title={`${name} is not running`}>
          {cause}
          <StartButton environmentId={id} />
        </Empty>
      );
    default:
      return (
        <Empty icon={CircleHelp} title={`There is no environment ${id}`}>
          <p>
            It was destroyed, or is not shared with you.{" "}
            {!instead && "Choose another at the top of the chat."}
          </p>
          {instead}
        </Empty>
      );
  }
}

export function StartButton({ environmentId }: { environmentId: string }) {
  const isOwnDefault = useEnvironments(({ defaultId }) => defaultId === environmentId);
  if (!useMay("admin") && !isOwnDefault) return <small>An admin can start it.</small>;
  return (
    <button
      type="button"
      onClick={() => request("environments.start", { environmentId }).catch(report)}
    >
      Start
    </button>
  );
}
