// An environment's live screen. The Gateway, not this page, keeps a viewer from giving input.
import RFB from "@novnc/novnc";
import { ClipboardPaste, Eye, Hand } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { Dialog } from "../controls/Dialog";
import { Failed, Loading } from "../controls/Empty";
import { request, useOnline } from "../gateway/connection";
import type { EnvironmentInfo } from "../gateway/protocol";
import { ownAddress } from "../gateway/socket";
import { useWatched } from "../layout/inView";
import { report } from "../state/toasts";

const RETRY_MS = 1500;

function useStream(environmentId: string) {
  const stage = useRef<HTMLDivElement>(null);
  const [control, setControl] = useState(false);
  const [connected, setConnected] = useState(false);
  const [error, setError] = useState("");
  const online = useOnline();
  // Control lasts while the person fetches a code from another window.
  const wanted = (useWatched() || control) && online;

  useEffect(() => {
    if (!wanted) return setControl(false);
    let stream: RFB | undefined;
    let retry: number;
    let ended = false;

    function lost(cause: string) {
      if (ended) return;
      stream = undefined;
      setConnected(false);
      // Control is never taken again without the person asking.
      if (control) {
        report(new Error(`You do not have control. ${cause}`));
        return setControl(false);
      }
      setError(cause);
      retry = setTimeout(connect, RETRY_MS);
    }

    async function connect() {
      const source = { kind: "environment" as const, environmentId };
      const ticket = await request("desktop.observe", { source, control }).catch((failure) =>
        lost(failure.message),
      );
      if (ended || !ticket || !stage.current) return;
      stream = new RFB(stage.current, ownAddress(ticket.wsPath, "ws"));
      Object.assign(stream, { viewOnly: !control, scaleViewport: true, background: "none" });
      stream.addEventListener("disconnect", () => lost("The stream ended."));
      stream.addEventListener("connect", () => {
        setConnected(true);
        setError("");
        if (control) stream?.focus();
      });
    }

    connect();
    return () => {
      ended = true;
      clearTimeout(retry);
      stream?.disconnect();
      setConnected(false);
    };
  }, [environmentId, control, wanted]);

  return { stage, control, setControl, connected, error };
}

export default function Screen({
  environment: { id, controller, confined },
}: {
  environment: EnvironmentInfo;
}) {
  const { stage, control, setControl, connected, error } = useStream(id);
  const [pasting, setPasting] = useState(false);
  const driving = control && connected;
  const others = controller && !control ? `${controller.name} has control` : "Watching";
  const paste = (fields: FormData) =>
    request("desktop.paste", { environmentId: id, text: String(fields.get("text")) });

  function beginPasting() {
    // The dialog gives the focus back as it closes, and the next key is meant for the desktop.
    stage.current?.querySelector("canvas")?.focus();
    setPasting(true);
  }

  return (
    <>
      <div className={driving ? "toolbar driving" : "toolbar"}>
        <strong className="clipped">{id}</strong>
        {!confined && (
          <span className="badge" title="Its apps can reach the files of whoever runs the Gateway">
            Unconfined
          </span>
        )}
        <span className="grow clipped muted" role="status">
          {connected && (control ? "You have control. The agent waits, and sees nothing." : others)}
        </span>
        {driving && (
          <button type="button" onClick={beginPasting}>
            <ClipboardPaste /> Paste text
          </button>
        )}
        <button
          type="button"
          className={control ? "primary" : ""}
          disabled={!control && !connected}
          onClick={() => setControl(!control)}
        >
          {control ? <Eye /> : <Hand />} {control ? "Hand back" : "Take over"}
        </button>
      </div>
      <div className="stage">
        <div
          ref={stage}
          className="screen"
          role="application"
          aria-label={`The desktop of ${id}`}
          data-connected={connected}
        />
        {!connected &&
          (error ? (
            <Failed title="Reconnecting to the desktop" cause={error} />
          ) : (
            <Loading what="Connecting…" />
          ))}
      </div>
      {pasting && (
        <Dialog
          title="Paste into the desktop"
          close={() => setPasting(false)}
          action={{ label: "Paste", run: paste }}
        >
          <textarea
            name="text"
            aria-label="Text to paste"
            rows={4}
            required
            autoComplete="off"
            spellCheck={false}
          />
          <small>It goes where the desktop's caret is.</small>
        </Dialog>
      )}
    </>
  );
}
