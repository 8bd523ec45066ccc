// Moves files to and from a workspace, through addresses that work once.
import { useState } from "react";
import { request } from "../gateway/connection";
import { randomKey } from "../gateway/keys";
import { GatewayError, hasCode, ownAddress } from "../gateway/socket";

export type Upload = {
  id: string;
  file: File;
  path: string;
  sent: number;
  exists?: boolean;
  error?: string;
};

export async function download(environmentId: string, path: string) {
  const { url } = await request("files.download", { environmentId, path });
  Object.assign(document.createElement("a"), { href: ownAddress(url), download: "" }).click();
}

/** `fetch` reports no progress of an upload. */
function put(url: string, file: File, onProgress: (sent: number) => void) {
  return new Promise<void>((resolve, reject) => {
    const http = new XMLHttpRequest();
    http.open("PUT", ownAddress(url));
    http.upload.onprogress = ({ loaded }) => onProgress(loaded);
    http.onerror = () => reject(new Error("The upload was cut off, or this is not a file."));
    http.onload = () =>
      http.status < 300
        ? resolve()
        : reject(new GatewayError(String(http.status), http.responseText));
    http.send(file);
  });
}

export function useUploads(environmentId: string, onDone: () => void) {
  const [uploads, setUploads] = useState<Upload[]>([]);
  const forget = ({ id }: Upload) => setUploads((all) => all.filter((each) => each.id !== id));

  async function send(upload: Upload, replace: boolean) {
    const amend = (fields: Partial<Upload>) =>
      setUploads((all) =>
        all.map((each) => (each.id === upload.id ? { ...each, ...fields } : each)),
      );
    amend({ exists: false, sent: 0 });
    try {
      const { url } = await request("files.upload", { environmentId, path: upload.path, replace });
      await put(url, upload.file, (sent) => amend({ sent }));
      forget(upload);
      onDone();
    } catch (error) {
      amend(hasCode(error, "409") ? { exists: true } : { error: (error as Error).message });
    }
  }

  /** One after another: an address would expire while the browser queued its request. */
  async function add(folder: string[], files: File[]) {
    const added = files.map((file) => ({
      id: randomKey(),
      file,
      path: [...folder, file.name].join("/"),
      sent: 0,
    }));
    setUploads((all) => [...all, ...added]);
    for (const upload of added) await send(upload, false);
  }

  return { uploads, add, forget, replace: (upload: Upload) => send(upload, true) };
}
