import { request } from "../gateway/connection";
import { randomKey } from "../gateway/keys";
import { navigate, showPanel } from "../layout/panes";

/** It runs as a turn of that chat, which comes to the front. */
export async function runRoutine(
  name: string,
  values: Record<string, string>,
  sessionKey: string,
  withDesktop: boolean,
  idempotencyKey = randomKey(),
) {
  await request("routines.run", { name, values, sessionKey, idempotencyKey });
  navigate(sessionKey);
  if (withDesktop) showPanel("desktop", sessionKey);
}
