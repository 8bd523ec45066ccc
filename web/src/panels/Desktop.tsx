import { Monitor } from "lucide-react";
import { lazy, useEffect } from "react";
import { Empty } from "../controls/Empty";
import { WindowPicture } from "../controls/WindowPicture";
import { usePicture } from "../gateway/usePicture";
import { useWatched } from "../layout/inView";
import type { PaneProps } from "../layout/kinds";
import { useAttachedId, useEnvironmentNames } from "../state/environments";
import { useSession } from "../state/sessions";
import { WhenAvailable } from "./WhenAvailable";

const Screen = lazy(() => import("./Screen"));

export function Desktop({ api, params: { sessionKey, environmentId } }: PaneProps) {
  const attached = useAttachedId(sessionKey);
  const id = environmentId ?? attached;
  const nameOf = useEnvironmentNames();
  // Once it shows the chat's own, it goes where the chat goes.
  useEffect(() => {
    if (environmentId && environmentId === attached)
      api.updateParameters({ environmentId: undefined });
  }, [api, environmentId, attached]);
  return (
    <>
      {attached && id !== attached && (
        <div className="toolbar elsewhere">
          <span className="grow clipped">This chat works in {nameOf(attached)}.</span>
          <button type="button" onClick={() => api.updateParameters({ environmentId: undefined })}>
            Show this chat's desktop
          </button>
        </div>
      )}
      {id === "host" ? (
        <HostWindow sessionKey={sessionKey} attached={attached === id} />
      ) : (
        <WhenAvailable environmentId={id}>
          {(environment) => <Screen environment={environment} sessionKey={sessionKey} />}
        </WhenAvailable>
      )}
    </>
  );
}

function HostWindow({ sessionKey, attached }: { sessionKey: string; attached: boolean }) {
  const working = useSession(sessionKey)?.status === "running" && attached;
  const { picture, reason } = usePicture("chat.preview", { sessionKey }, useWatched() && working);
  if (!working || !picture) {
    return (
      <Empty icon={Monitor} title="The host's screen stays private">
        <p>
          {(working && reason) ||
            "While the agent works there in this chat, its window shows here."}
        </p>
      </Empty>
    );
  }
  return (
    <div className="stage">
      <WindowPicture picture={picture} />
    </div>
  );
}
