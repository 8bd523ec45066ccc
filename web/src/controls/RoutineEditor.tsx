import { useState } from "react";
import { request, useMay } from "../gateway/connection";
import type { RoutineText } from "../gateway/protocol";
import { hasCode } from "../gateway/socket";
import { useAnswer } from "../gateway/useAnswer";
import { Dialog } from "./Dialog";
import { Field } from "./Form";

type Props = {
  title: string;
  name: string;
  text: string;
  notes?: string[];
  shared?: boolean;
  /** Of the saved routine that the text was read from. */
  revision?: string;
  close: () => void;
  onSaved?: (name: string) => void;
};

/** A routine's file, to read, change and save. A name that is taken changes the button. */
export function RoutineEditor({ title, notes = [], close, onSaved, ...given }: Props) {
  const [typedName, setTypedName] = useState(given.name);
  const [text, setText] = useState(given.text);
  const [newer, setNewer] = useState<RoutineText>();
  const { answer, refresh } = useAnswer("routines.list");
  const mayWrite = useMay("write");
  const name = typedName.trim();
  const read = name === given.name ? given.revision : undefined;
  const theirs = newer?.name === name ? newer : undefined;
  const replace = !!read || !!answer?.routines.some((each) => each.name === name);

  async function run(fields: FormData) {
    const [revision, shared] = [theirs?.revision ?? read, fields.has("shared")];
    try {
      await request("routines.save", { name, text, replace, revision, shared });
    } catch (error) {
      refresh();
      if (!hasCode(error, "CONFLICT")) throw error;
      setNewer(await request("routines.get", { name }));
      throw new Error("It is not saved yet. Replace their version, or give yours another name.");
    }
    onSaved?.(name);
  }

  const label = theirs ? "Replace their version" : replace && !read ? `Replace ${name}` : "Save";
  return (
    <Dialog
      title={title}
      close={close}
      action={mayWrite ? { label, destroys: label !== "Save", run } : undefined}
      unsaved={text !== given.text}
    >
      {mayWrite && (
        <Field
          label="Name"
          required
          value={typedName}
          onChange={({ target }) => setTypedName(target.value)}
        />
      )}
      <textarea
        className="routine-file"
        aria-label="The routine's file"
        rows={rowsFor(given.text, theirs ? 10 : 20)}
        value={text}
        onChange={({ target }) => setText(target.value)}
        readOnly={!mayWrite}
        spellCheck={false}
      />
      {theirs && (
        <div className="card attention stack">
          <strong>Somebody else saved this while you were editing</strong>
          <textarea
            className="routine-file"
            aria-label="Their version"
            rows={rowsFor(theirs.text, 10)}
            value={theirs.text}
            readOnly
          />
          {theirs.shared !== given.shared && (
            <small>They made it {theirs.shared ? "everyone's to run" : "private"}.</small>
          )}
        </div>
      )}
      {mayWrite && (
        <label className="choice">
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

const rowsFor = (text: string, most: number) => Math.min(text.split("\n").length + 1, most);
