// What a panel began, and goes on while that panel is out of view.
import { Hand, Upload } from "lucide-react";
import { showPanel } from "../layout/panes";
import { useEnvironmentNames } from "../state/environments";
import { handBack, useControls } from "./control";
import { useUploads } from "./transfers";
import { Uploads } from "./Uploads";

export function Unattended() {
  const nameOf = useEnvironmentNames();
  const controls = useControls().filter((each) => each.connected && !each.shownIn);
  const { uploads, inView } = useUploads();
  const places = new Set(uploads.map((each) => each.environmentId));
  for (const panel of inView) places.delete(panel.environmentId);
  return (
    <section className="unattended" aria-label="Under way" aria-live="polite">
      {controls.map(({ environmentId, sessionKey }) => (
        <div key={environmentId} className="banner">
          <Hand />
          <span className="grow">
            <strong>You still have control of {nameOf(environmentId)}.</strong> The agent waits.
          </span>
          <button type="button" onClick={() => showPanel("desktop", sessionKey, { environmentId })}>
            Show it
          </button>
          <button type="button" className="primary" onClick={() => handBack(environmentId)}>
            Hand back
          </button>
        </div>
      ))}
      {[...places].map((id) => (
        <div key={id} className="banner">
          <Upload />
          <strong>Uploading to {nameOf(id)}</strong>
          <Uploads uploads={uploads.filter((each) => each.environmentId === id)} />
        </div>
      ))}
    </section>
  );
}
