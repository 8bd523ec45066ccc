// Standing instructions that were typed and not saved yet. An empty text is an edit too.
import { create } from "zustand";
import { recall, remember } from "./tabStorage";

export const useInstructionsDraft = create(() => ({
  draft: recall<string | undefined>("instructions", undefined),
}));

export function writeInstructionsDraft(draft: string | undefined) {
  remember("instructions", draft);
  useInstructionsDraft.setState({ draft });
}
