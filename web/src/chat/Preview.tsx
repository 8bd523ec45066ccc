import { Maximize2, Minimize2 } from "lucide-react";
import { useState } from "react";
import { IconButton } from "../controls/IconButton";
import { WindowPicture } from "../controls/WindowPicture";
import { usePicture } from "../gateway/usePicture";
import { useWatched } from "../layout/inView";

export function Preview({ sessionKey }: { sessionKey: string }) {
  const { picture } = usePicture("chat.preview", { sessionKey }, useWatched());
  const [large, setLarge] = useState(false);
  if (!picture) return null;
  return (
    <figure className={large ? "preview large" : "preview"} aria-live="off">
      <figcaption className="row">
        <span className="dot available" />
        <span className="clipped grow">{picture.title || picture.app}</span>
        <IconButton
          icon={large ? Minimize2 : Maximize2}
          label={large ? "Shrink the preview" : "Enlarge the preview"}
          onClick={() => setLarge(!large)}
        />
      </figcaption>
      <WindowPicture picture={picture} />
    </figure>
  );
}
