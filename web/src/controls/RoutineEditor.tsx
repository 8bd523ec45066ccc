import { useState } from "react";
import { request, useMay } from "../gateway/connection";
import { useAnswer } from "../gateway/useAnswer";
import { Dialog } from "./Dialog";
import { Field } from "./Form";

type Props = {
  title: string;
  name: string;
  text: string;
  notes?: string[];
  shared?: boolean;
  close: () => void;
  onSaved?: (name: string) => void;
};

/** A routine's file, to read, change and save. A name that is taken changes the button. */
export function RoutineEditor({ title, text, notes = [], close, onSaved, ...given }: Props) {
  const [name, setName] = useState(given.name);
  const { answer } = useAnswer("routines.list");
  const replace = !!answer?.routines.some((each) => each.name === name.trim());
  const mayWrite = useMay("write");

  async function run(fields: FormData) {
    await request("routines.save", {
      name: name.trim(),
      text: String(fields.get("text")),
      replace,
      shared: fields.has("shared"),
    });
    onSaved?.(name.trim());
  }

  const action = { label: replace ? `Replace ${name}` : "Save", destroys: replace, run };
  return (
    <Dialog title={title} close={close} action={mayWrite ? action : undefined}>
      {mayWrite && (
        <Field label="Name" required value={name} onChange={(e) => setName(e.target.value)} />
      )}
      <textarea
        name="text"
        className="routine-file"
        aria-label="The routine's file"
        rows={Math.min(text.split("\n").length + 1, 20)}
        defaultValue={text}
        readOnly={!mayWrite}
        spellCheck={false}
      />
      {mayWrite && (
        <label className="row">
          <input type="checkbox" name="shared" defaultChecked={given.shared} />
          Everyone may read and run it, with the values that it holds
        </label>
      )}
      {notes.map((note) => (
        <small key={note}>{note}</small>
      ))}
    </Dialog>
  );
}
