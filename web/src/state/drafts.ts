// What has been typed into each chat, and not sent yet.
import { create } from "zustand";
import { recall, remember } from "./tabStorage";

const useDrafts = create(() => new Map<string, string>());

export const useDraft = (sessionKey: string) =>
  useDrafts((drafts) => drafts.get(sessionKey) ?? recall(`draft.${sessionKey}`, ""));

export function writeDraft(sessionKey: string, text: string) {
  remember(`draft.${sessionKey}`, text || undefined);
  useDrafts.setState((drafts) => new Map(drafts).set(sessionKey, text), true);
}
