import { AppWindow, ExternalLink, List, LoaderCircle, RotateCw, Unplug } from "lucide-react";
import { useEffect, useState } from "react";
import { Empty, Failed, Loading } from "../controls/Empty";
import { Form } from "../controls/Form";
import { IconButton } from "../controls/IconButton";
import { request } from "../gateway/connection";
import type { PortalInfo } from "../gateway/protocol";
import type { PaneProps } from "../layout/kinds";
import { useAppearance } from "../state/appearance";
import { useAttachedId, useEnvironmentNames } from "../state/environments";
import { usePortals } from "../state/portals";
import { report } from "../state/toasts";
import { WhenAvailable } from "./WhenAvailable";

// Its own origin is safe to allow, since that is never this page's. It may not navigate this page.
const SANDBOX =
  "allow-scripts allow-same-origin allow-forms allow-popups allow-modals allow-downloads";

export function Portal({ api, params: { sessionKey, portalId, environmentId } }: PaneProps) {
  const { portals, error } = usePortals();
  const narrow = useAppearance((state) => state.narrow);
  const nameOf = useEnvironmentNames();
  const show = (id?: string) => api.updateParameters({ portalId: id, environmentId: undefined });
  const choose = (
    <button type="button" onClick={() => show()}>
      Choose a portal
    </button>
  );

  // A frame that leaves the document reloads. Dockview's cure does not follow the phone's layout.
  useEffect(() => api.setRenderer(narrow ? "onlyWhenVisible" : "always"), [api, narrow]);

  if (!portalId && environmentId) {
    return (
      <WhenAvailable environmentId={environmentId} instead={choose}>
        {() => (
          <Empty icon={LoaderCircle} title="Waiting for the app">
            <p>It shows here once the agent has started it in {nameOf(environmentId)}.</p>
            {choose}
          </Empty>
        )}
      </WhenAvailable>
    );
  }
  if (!portals)
    return error ? <Failed title="The portals could not be listed" cause={error} /> : <Loading />;
  if (!portalId) return <Chooser sessionKey={sessionKey} portals={portals} show={show} />;
  const portal = portals.find(({ id }) => id === portalId);
  if (!portal) {
    return (
      <Empty icon={Unplug} title="This portal is closed">
        <p>Closing a portal leaves its app running.</p>
        {choose}
      </Empty>
    );
  }
  return <Frame key={portal.id} portal={portal} leave={() => show()} />;
}

function Frame({
  portal: { id, title, description, url, publicUrl },
  leave,
}: {
  portal: PortalInfo;
  leave: () => void;
}) {
  const [loads, setLoads] = useState(0);
  const nameOf = useEnvironmentNames();
  if (!url) return <Loading />;
  if (new URL(url).origin === location.origin) {
    return (
      <Failed title="This portal cannot be shown" cause="It has the Control UI's own origin." />
    );
  }
  return (
    <>
      <div className="toolbar">
        <IconButton icon={List} label="All portals" onClick={leave} />
        <IconButton icon={RotateCw} label="Reload" onClick={() => setLoads(loads + 1)} />
        <span className="address grow clipped">
          <strong>{title}</strong> in {nameOf(description)} · {publicUrl}
        </span>
        <a
          className="button icon"
          href={url}
          target="_blank"
          rel="noopener noreferrer"
          aria-label="Open in a new tab"
          title="Open in a new tab"
        >
          <ExternalLink />
        </a>
        <IconButton
          icon={Unplug}
          label="Close the portal"
          onClick={() => request("portal.close", { id }).catch(report)}
        />
      </div>
      <iframe
        key={loads}
        className="portal"
        title={`Portal: ${title}`}
        src={url}
        sandbox={SANDBOX}
      />
    </>
  );
}

function Chooser({
  sessionKey,
  portals,
  show,
}: {
  sessionKey: string;
  portals: PortalInfo[];
  show: (id: string) => void;
}) {
  const environmentId = useAttachedId(sessionKey);
  const nameOf = useEnvironmentNames();
  async function open(fields: FormData) {
    show((await request("portal.open", { port: Number(fields.get("port")), environmentId })).id);
  }
  return (
    <Empty icon={AppWindow} title="Show a web app">
      <p>
        A portal shows a web server that runs in the environment{" "}
        {environmentId && nameOf(environmentId)}.
      </p>
      {portals.length > 0 && (
        <ul className="rows" aria-label="Open portals">
          {portals.map(({ id, title, port, description }) => (
            <li key={id} className="row">
              <button type="button" className="link grow" onClick={() => show(id)}>
                <span className="clipped">{title}</span>
              </button>
              <small className="clipped">
                port {port} of {nameOf(description)}
              </small>
              <IconButton
                icon={Unplug}
                label={`Close ${title} in ${nameOf(description)}`}
                onClick={() => request("portal.close", { id }).catch(report)}
              />
            </li>
          ))}
        </ul>
      )}
      <Form className="row wrap centred" submit={open}>
        <input
          name="port"
          type="number"
          min={1}
          max={65535}
          aria-label="Port"
          placeholder="Port"
          required
        />
        <button type="submit" disabled={!environmentId}>
          Open a portal
        </button>
      </Form>
    </Empty>
  );
}
