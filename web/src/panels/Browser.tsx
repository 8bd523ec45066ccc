import { Globe } from "lucide-react";
import { CopyButton } from "../controls/CopyButton";
import { Empty } from "../controls/Empty";
import { WindowPicture } from "../controls/WindowPicture";
import { usePicture } from "../gateway/usePicture";
import { useWatched } from "../layout/inView";
import type { PaneProps } from "../layout/kinds";
import { useAttachedId } from "../state/environments";
import { WhenAvailable } from "./WhenAvailable";

export function Browser({ params }: PaneProps) {
  return (
    <WhenAvailable environmentId={useAttachedId(params.sessionKey)}>
      {({ id }) => <LiveBrowser environmentId={id} />}
    </WhenAvailable>
  );
}

function LiveBrowser({ environmentId }: { environmentId: string }) {
  const { picture, reason } = usePicture("desktop.browser", { environmentId }, useWatched());
  if (!picture) {
    return (
      <Empty icon={Globe} title="No page to show">
        <p>{reason || "When the agent opens a page, it shows here."}</p>
      </Empty>
    );
  }
  const address = picture.address || picture.title;
  return (
    <>
      <div className="toolbar">
        <input className="address grow" aria-label="Address" readOnly value={address} />
        <CopyButton label="Copy the address" text={() => address} />
      </div>
      <div className="stage">
        <WindowPicture picture={picture} />
      </div>
    </>
  );
}
