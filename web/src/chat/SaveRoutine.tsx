import { Repeat } from "lucide-react";
import { useState } from "react";
import { RoutineEditor } from "../controls/RoutineEditor";
import { useMay } from "../gateway/connection";
import type { MessageInfo } from "../gateway/protocol";

/** Offers what a task did, or a mended routine. Nothing is saved until the person says so. */
export function SaveRoutine({ step: { draft, name, args } }: { step: MessageInfo }) {
  const [open, setOpen] = useState(false);
  const [saved, setSaved] = useState("");
  if (!useMay("write") || !draft) return null;
  if (!draft.text) return <small className="save-routine">{draft.notes.join(" ")}</small>;
  const mended = name === "routine" ? String(args?.name) : "";
  const title = mended ? "Save the mended routine" : "Save as a routine";
  return (
    <>
      <button type="button" className="save-routine" onClick={() => setOpen(true)}>
        <Repeat /> {saved ? `Saved as ${saved}` : title}
      </button>
      {open && (
        <RoutineEditor
          title={title}
          name={mended}
          text={draft.text}
          notes={draft.notes}
          close={() => setOpen(false)}
          onSaved={setSaved}
        />
      )}
    </>
  );
}
