// The files of messages that the Gateway does not have yet.
import { create } from "zustand";
import { randomKey } from "../gateway/keys";
import { warnBeforeLeaving } from "./leaving";
import { recall, remember } from "./tabStorage";

export type Attached = { id: string; fileName: string; size: number };

const MOST_FILES = 10;
// In base64, they and the longest message fit one frame.
const MOST_BYTES = 18_000_000;
// The tab's storage is small, and drafts need it too.
const MOST_STORED_BYTES = 2_000_000;
const NONE: Attached[] = [];

const useAttached = create(() => new Map<string, Attached[]>(recall("attached", [])));
useAttached.subscribe((all) => remember("attached", [...all]));
/** Those that a reload would lose. */
const held = new Map<string, { content: Promise<string>; stopWarning: () => void }>();

export const useAttachments = (key: string) => useAttached((all) => all.get(key) ?? NONE);

function edit(key: string, change: (before: Attached[]) => Attached[]) {
  useAttached.setState((all) => {
    const next = new Map(all).set(key, change(all.get(key) ?? NONE));
    return new Map([...next].filter(([, files]) => files.length));
  }, true);
}

function inBase64(file: File) {
  return new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,?/, ""));
    reader.onerror = () => reject(new Error(`${file.name} is a folder, or cannot be read.`));
    reader.readAsDataURL(new Blob([file]));
  });
}

function storeIfSmall(id: string, content: string) {
  const stored = recall<Record<string, string>>("contents", {});
  const bytes = ([content, ...Object.values(stored)].join("").length * 3) / 4;
  if (bytes > MOST_STORED_BYTES || !held.has(id)) return;
  remember("contents", { ...stored, [id]: content });
  if (storedContent(id) !== undefined) letGo(id);
}

const storedContent = (id: string) =>
  recall<Record<string, string | undefined>>("contents", {})[id];

function letGo(id: string) {
  held.get(id)?.stopWarning();
  held.delete(id);
}

/** Rejects with why the file cannot go with the chat's next message. */
export async function attach(key: string, file: File) {
  const others = useAttached.getState().get(key) ?? NONE;
  const instead = `${file.name} was not attached. Upload it in the Files panel:`;
  if (others.length >= MOST_FILES)
    throw new Error(`${instead} a message holds ${MOST_FILES} files.`);
  if (others.reduce((sum, { size }) => sum + size, file.size) > MOST_BYTES) {
    throw new Error(`${instead} a message holds ${MOST_BYTES / 1e6} MB.`);
  }
  const attached = { id: randomKey(), fileName: file.name, size: file.size };
  const content = inBase64(file);
  held.set(attached.id, { content, stopWarning: warnBeforeLeaving() });
  edit(key, (before) => [...before, attached]);
  try {
    storeIfSmall(attached.id, await content);
  } catch (error) {
    detach(key, attached);
    throw error;
  }
}

export function detach(key: string, attached: Attached) {
  edit(key, (before) => before.filter(({ id }) => id !== attached.id));
  release(attached);
}

/** They go on in a message, which releases them. */
export const takeAttachments = (key: string) => edit(key, () => NONE);

export function moveAttachments(from: string, to: string) {
  edit(to, (before) => [...before, ...(useAttached.getState().get(from) ?? NONE)]);
  takeAttachments(from);
}

export function detachAll(key: string) {
  for (const each of useAttached.getState().get(key) ?? NONE) detach(key, each);
}

export function release({ id }: Attached) {
  letGo(id);
  remember("contents", { ...recall("contents", {}), [id]: undefined });
}

export const isLost = ({ id }: Attached) => !held.has(id) && storedContent(id) === undefined;

export async function withContent({ id, fileName }: Attached) {
  const content = storedContent(id) ?? (await held.get(id)?.content);
  if (content === undefined) throw new Error(`${fileName} was lost in a reload. Attach it again.`);
  return { fileName, content };
}
