import { request } from "../gateway/connection";
import { ownAddress } from "../gateway/socket";

/** Draws an environment's screen in the element. The Gateway drops the input of one who watches. */
export async function openStream(element: HTMLElement, environmentId: string, control: boolean) {
  const { default: RFB } = await import("@novnc/novnc");
  const source = { kind: "environment" as const, environmentId };
  const { wsPath } = await request("desktop.observe", { source, control });
  const stream = new RFB(element, ownAddress(wsPath, "ws"));
  return Object.assign(stream, { viewOnly: !control, scaleViewport: true, background: "none" });
}
