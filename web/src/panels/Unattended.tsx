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
    <>
      {controls.map(({ environmentId, sessionKey }) => (
        <div key={environmentId} className="card attention stack">
          <p className="card-title">
            <Hand /> You still have control of {nameOf(environmentId)}
          </p>
          <div className="row wrap">
            <span className="grow">The agent waits, and sees nothing.</span>
            <button
              type="button"
              onClick={() => showPanel("desktop", sessionKey, { environmentId })}
            >
              Show it
            </button>
            <button type="button" className="primary" onClick={() => handBack(environmentId)}>
              Hand back
            </button>
          </div>
        </div>
      ))}
      {[...places].map((id) => (
        <div key={id} className="card stack">
          <p className="card-title">
            <Upload /> Uploading to {nameOf(id)}
          </p>
          <Uploads uploads={uploads.filter((each) => each.environmentId === id)} />
        </div>
      ))}
    </>
  );
}
