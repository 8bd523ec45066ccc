import { useEffect, useState } from "react";
import { request, useOnline } from "./connection";
import type { NewPicture } from "./protocol";
import type { Asked } from "./socket";

type PictureMethod = "chat.preview" | "desktop.browser";

const PAUSE_MS = 300;
const IDLE_PAUSE_MS = 700;

/** Pulls a live picture while `wanted`, one request at a time. */
export function usePicture<Name extends PictureMethod>(
  method: Name,
  params: Asked<Name>,
  wanted: boolean,
) {
  const online = useOnline();
  const asked = JSON.stringify(params);
  const [last, setLast] = useState<{ asked: string; picture?: NewPicture; reason?: string }>();

  useEffect(() => {
    if (!wanted || !online) return;
    let stopped = false;
    let since: string | undefined;
    let timer: number;
    async function pull() {
      const answer = await request<PictureMethod>(method, { ...JSON.parse(asked), since }).catch(
        (error: Error) => ({ state: "none" as const, reason: error.message }),
      );
      if (stopped) return;
      if (answer.state === "new") {
        since = answer.version;
        setLast({ asked, picture: answer });
      } else if (answer.state === "none") {
        since = undefined;
        setLast({ asked, reason: answer.reason });
      }
      timer = setTimeout(pull, since === undefined ? IDLE_PAUSE_MS : PAUSE_MS);
    }
    pull();
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }, [method, asked, wanted, online]);

  const { picture, reason } = last?.asked === asked ? last : {};
  return { picture, reason };
}
