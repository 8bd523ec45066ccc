import { useEffect, useState } from "react";
import { Form, LongField } from "../controls/Form";
import { request } from "../gateway/connection";
import { useAnswer } from "../gateway/useAnswer";
import { useWatched } from "../layout/inView";
import { warnBeforeLeaving } from "../state/leaving";
import { Section } from "./Section";

export function Instructions() {
  const { answer, error, refresh } = useAnswer("instructions.get");
  const [edit, setEdit] = useState<{ text: string; saved?: boolean }>();
  const watched = useWatched();
  // Another tab may have changed them.
  useEffect(() => (watched ? refresh() : undefined), [watched, refresh]);
  useEffect(() => {
    if (answer) setEdit((edit) => (edit?.saved && edit.text !== answer.text ? undefined : edit));
  }, [answer]);
  const unsaved = !!edit && !edit.saved;
  useEffect(() => (unsaved ? warnBeforeLeaving() : undefined), [unsaved]);

  async function save() {
    if (!edit) return;
    await request("instructions.set", { text: edit.text });
    setEdit((now) => (now === edit ? { text: edit.text.trim(), saved: true } : now));
    refresh();
  }

  return (
    <Section
      title="Your standing instructions"
      about="The agent gets them with everything that you ask, in chats, tasks and schedules."
    >
      {error && <p className="problem">{error}</p>}
      <Form className="stack" submit={save}>
        <LongField
          label="What the agent should always know or do"
          hint="It may repeat them in a chat that you share. Keep passwords in your secrets."
          placeholder="Answer in German. Save spreadsheets as .xlsx, in the folder reports."
          rows={4}
          disabled={!answer}
          value={edit?.text ?? answer?.text ?? ""}
          onChange={({ target }) => setEdit({ text: target.value })}
        />
        <div className="row">
          <button type="submit" disabled={!unsaved}>
            Save instructions
          </button>
          <span className="muted" role="status">
            {edit?.saved && "They apply from your next message."}
          </span>
        </div>
      </Form>
    </Section>
  );
}
