// Moves files to and from a workspace, through addresses that work once.
import { create } from "zustand";
import { request } from "../gateway/connection";
import { randomKey } from "../gateway/keys";
import { GatewayError, hasCode, ownAddress } from "../gateway/socket";
import { warnBeforeLeaving } from "../state/leaving";

export type Upload = {
  id: string;
  environmentId: string;
  file: File;
  path: string;
  sent: number;
  replace?: boolean;
  exists?: boolean;
  error?: string;
};

/** Uploads belong to the tab, so they go on whichever panes are open. */
export const useUploads = create(() => ({
  uploads: [] as Upload[],
  /** How many have arrived. */
  arrived: 0,
  /** The environment of each Files panel that is in view. */
  inView: [] as { environmentId: string }[],
}));
let sending: { id: string; http: XMLHttpRequest } | undefined;

/** The Gateway takes a path that begins with `~/` to count from the desktop's home. */
export const pathOf = (...names: string[]) => names.join("/").replace(/^~\//, "./~/");

export async function download(environmentId: string, path: string) {
  save((await request("files.download", { environmentId, path })).url);
}

export function save(url: string) {
  Object.assign(document.createElement("a"), { href: ownAddress(url), download: "" }).click();
}

const edit = (change: (all: Upload[]) => Upload[]) =>
  useUploads.setState(({ uploads }) => ({ uploads: change(uploads) }));
const amend = (id: string, fields: Partial<Upload>) =>
  edit((all) => all.map((each) => (each.id === id ? { ...each, ...fields } : each)));

export function upload(environmentId: string, folder: string[], files: File[]) {
  const added = files.map((file) => ({
    id: randomKey(),
    environmentId,
    file,
    path: pathOf(...folder, file.name),
    sent: 0,
  }));
  edit((all) => [...all, ...added]);
  sendNext();
}

export function sendAgain({ id, exists, replace }: Upload) {
  amend(id, { replace: replace || exists, exists: false, error: undefined, sent: 0 });
  sendNext();
}

export function forget({ id }: Upload) {
  edit((all) => all.filter((each) => each.id !== id));
  if (sending?.id === id) sending.http.abort();
}

/** `fetch` reports no progress of an upload. */
function put(http: XMLHttpRequest, url: string, { id, file }: Upload) {
  return new Promise<void>((resolve, reject) => {
    http.open("PUT", ownAddress(url));
    http.upload.onprogress = ({ loaded }) => amend(id, { sent: loaded });
    http.onerror = http.onabort = () =>
      reject(new Error("The upload was cut off, or this is not a file."));
    http.onload = () =>
      http.status < 300
        ? resolve()
        : reject(new GatewayError(String(http.status), http.responseText));
    http.send(file);
  });
}

/** One after another: an address would expire while the browser queued its request. */
async function sendNext() {
  const next = useUploads.getState().uploads.find((each) => !each.exists && !each.error);
  if (sending || !next) return;
  const { id, environmentId, path, replace } = next;
  const [http, stopWarning] = [new XMLHttpRequest(), warnBeforeLeaving()];
  sending = { id, http };
  try {
    const { url } = await request("files.upload", { environmentId, path, replace });
    if (useUploads.getState().uploads.some((each) => each.id === id)) await put(http, url, next);
    forget(next);
    useUploads.setState(({ arrived }) => ({ arrived: arrived + 1 }));
  } catch (error) {
    amend(id, hasCode(error, "409") ? { exists: true } : { error: (error as Error).message });
  }
  stopWarning();
  sending = undefined;
  sendNext();
}
