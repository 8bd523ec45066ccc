// An environment's live screen, watched or taken over.
import type RFB from "@novnc/novnc";
import { Eye, Hand } from "lucide-react";
import { type RefObject, use, useEffect, useRef, useState } from "react";
import { Failed, Loading } from "../controls/Empty";
import { useOnline } from "../gateway/connection";
import type { EnvironmentInfo } from "../gateway/protocol";
import { InView, useWatched } from "../layout/inView";
import { ClipboardTools } from "./ClipboardTools";
import { handBack, showControl, takeOver, useControls } from "./control";
import { openStream } from "./stream";

type Stage = RefObject<HTMLDivElement | null>;

const RETRY_MS = 1500;
const YOURS = (
  <>
    You have control. <span className="detail">The agent waits, and sees nothing.</span>
  </>
);

function useWatching(stage: Stage, environmentId: string, wanted: boolean) {
  const [connected, setConnected] = useState(false);
  const [error, setError] = useState("");

  useEffect(() => {
    if (!wanted) return;
    const element = document.createElement("div");
    stage.current?.append(element);
    let stream: RFB | undefined;
    let retry: number;
    let ended = false;

    function lost(cause: string) {
      if (ended) return;
      stream = undefined;
      setConnected(false);
      setError(cause);
      retry = setTimeout(connect, RETRY_MS);
    }

    async function connect() {
      try {
        stream = await openStream(element, environmentId, false);
      } catch (failure) {
        return lost((failure as Error).message);
      }
      if (ended) return stream.disconnect();
      stream.addEventListener("disconnect", () => lost("The stream ended."));
      stream.addEventListener("connect", () => {
        setConnected(true);
        setError("");
      });
    }

    connect();
    return () => {
      ended = true;
      clearTimeout(retry);
      stream?.disconnect();
      element.remove();
      setConnected(false);
    };
  }, [stage, environmentId, wanted]);

  return { connected, error };
}

/** This tab's control of the environment. Of several panels, the first in view shows it. */
function useControl(stage: Stage, environmentId: string) {
  const control = useControls((all) => all.find((each) => each.environmentId === environmentId));
  const { element, shownIn } = control ?? {};
  const isFree = !shownIn || shownIn === stage.current;
  const shows = use(InView) && !!control && isFree;
  useEffect(() => {
    if (shows && element && stage.current) return showControl(element, stage.current);
  }, [shows, element, stage]);
  return { control, shows };
}

type Props = { environment: EnvironmentInfo; sessionKey: string };

export default function Screen({ environment, sessionKey }: Props) {
  const { id, label, controller, confined } = environment;
  const stage = useRef<HTMLDivElement>(null);
  const { control, shows } = useControl(stage, id);
  const [watched, online] = [useWatched(), useOnline()];
  const watching = useWatching(stage, id, watched && online && !shows);
  const connected = shows ? !!control?.connected : watching.connected;
  const driving = shows && connected;
  const others = controller ? `${controller.name} has control` : "Watching";

  return (
    <>
      <div className={driving ? "toolbar driving" : "toolbar"}>
        <strong className="clipped">{label ?? id}</strong>
        {!confined && (
          <span className="badge" title="Its apps can reach the files of whoever runs the Gateway">
            Unconfined
          </span>
        )}
        <span className="grow clipped muted" role="status">
          {connected && (control ? YOURS : others)}
        </span>
        {driving && control && <ClipboardTools control={control} />}
        <button
          type="button"
          className={control ? "primary" : ""}
          disabled={!control && !connected}
          // A double click would take control and give it back.
          onClick={({ detail }) =>
            detail < 2 && (control ? handBack(id) : takeOver(id, sessionKey))
          }
        >
          {control ? <Eye /> : <Hand />} {control ? "Hand back" : "Take over"}
        </button>
      </div>
      <div className="stage">
        <div
          ref={stage}
          className="screen"
          role="application"
          aria-label={`The desktop of ${label ?? id}`}
          data-connected={connected}
        />
        {!connected &&
          (watching.error && !shows ? (
            <Failed title="Reconnecting to the desktop" cause={watching.error} />
          ) : (
            <Loading what="Connecting…" />
          ))}
      </div>
    </>
  );
}
