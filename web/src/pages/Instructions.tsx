import { useEffect, useState } from "react";
import { Form, LongField } from "../controls/Form";
import { request } from "../gateway/connection";
import { useAnswer } from "../gateway/useAnswer";
import { useWatched } from "../layout/inView";
import { useInstructionsDraft, writeInstructionsDraft } from "../state/instructions";
import { warnBeforeLeaving } from "../state/leaving";
import { Section } from "./Section";

export function Instructions() {
  const { answer, error, refresh } = useAnswer("instructions.get");
  const { draft } = useInstructionsDraft();
  const [saved, setSaved] = useState<string>();
  const watched = useWatched();
  // Another tab may have changed them.
  useEffect(() => (watched ? refresh() : undefined), [watched, refresh]);
  useEffect(() => {
    if (answer) setSaved((text) => (text === answer.text ? text : undefined));
  }, [answer]);
  const unsaved = draft !== undefined;
  useEffect(() => (unsaved ? warnBeforeLeaving() : undefined), [unsaved]);

  async function save() {
    if (draft === undefined) return;
    await request("instructions.set", { text: draft });
    setSaved(draft.trim());
    // More may have been typed meanwhile.
    if (useInstructionsDraft.getState().draft === draft) writeInstructionsDraft(undefined);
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
          value={draft ?? saved ?? answer?.text ?? ""}
          onChange={({ target }) => writeInstructionsDraft(target.value)}
        />
        <div className="row wrap">
          <button type="submit" disabled={!unsaved}>
            Save instructions
          </button>
          {unsaved && (
            <button type="button" onClick={() => writeInstructionsDraft(undefined)}>
              Discard changes
            </button>
          )}
          <span className="muted" role="status">
            {unsaved
              ? "Not saved yet."
              : saved !== undefined && "They apply from your next message."}
          </span>
        </div>
      </Form>
    </Section>
  );
}
