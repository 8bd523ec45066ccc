import { Plus, Trash2 } from "lucide-react";
import { useEffect, useState } from "react";
import { ConfirmDialog } from "../controls/ConfirmDialog";
import { Failed, Loading } from "../controls/Empty";
import { Form } from "../controls/Form";
import { IconButton } from "../controls/IconButton";
import { request, useMay } from "../gateway/connection";
import { randomKey } from "../gateway/keys";
import { needsAccess } from "../gateway/levels";
import type { ScheduleInfo } from "../gateway/protocol";
import { on } from "../gateway/socket";
import { useAnswer } from "../gateway/useAnswer";
import { Section } from "../pages/Section";
import { report } from "../state/toasts";
import { Runs } from "./Runs";
import { ScheduleEditor } from "./ScheduleEditor";
import { inWords, moment } from "./timing";

export function Schedules() {
  // Not in the listing, which gives way to any error.
  const [editing, setEditing] = useState<{ schedule?: ScheduleInfo }>();
  return (
    <>
      <Listing edit={(schedule) => setEditing({ schedule })} />
      {editing && <ScheduleEditor {...editing} close={() => setEditing(undefined)} />}
    </>
  );
}

function Listing({ edit }: { edit: (schedule?: ScheduleInfo) => void }) {
  const { answer, error, refresh } = useAnswer("schedules.list");
  const mayWrite = useMay("write");
  useEffect(() => on("schedules.changed", refresh), [refresh]);
  // A run's chat may have been deleted.
  useEffect(() => on("sessions.changed", ({ session }) => session || refresh()), [refresh]);
  if (error)
    return <Failed title="The schedules could not be listed" cause={error} retry={refresh} />;
  if (!answer) return <Loading />;
  return (
    <div className="page">
      <Section
        title="Your schedules"
        about="Send a message or run a routine at set times, while the Gateway is running. Each run is a new chat of yours, with the access that you have then."
      >
        {answer.schedules.length > 0 && (
          <ul className="rows" aria-label="Schedules">
            {answer.schedules.map((schedule) => (
              <Row key={schedule.key} schedule={schedule} edit={() => edit(schedule)} />
            ))}
          </ul>
        )}
        {mayWrite ? (
          <div className="row">
            <button type="button" className="primary" onClick={() => edit()}>
              <Plus /> New schedule
            </button>
          </div>
        ) : (
          <p className="muted">{needsAccess("Making and running them", "write")}</p>
        )}
      </Section>
    </div>
  );
}

function Row({ schedule, edit }: { schedule: ScheduleInfo; edit: () => void }) {
  const { key, name, routine, message, paused, problem, nextAt, timeZone } = schedule;
  const [leaving, setLeaving] = useState(false);
  const mayWrite = useMay("write");
  const runNow = () => request("schedules.run", { key, idempotencyKey: randomKey() });
  const toggle = () => request("schedules.pause", { key, paused: !paused }).catch(report);

  return (
    <li aria-label={name} className="stack schedule">
      <Form className="row wrap" submit={runNow}>
        <div className="grow schedule-facts">
          <strong>{name}</strong> {paused && <span className="badge">Paused</span>}
          <small className="clipped">{routine ? `Runs the routine ${routine}` : message}</small>
          <small>{inWords(schedule)}</small>
          {nextAt && <small>Next: {moment(nextAt, timeZone)}</small>}
        </div>
        {mayWrite && (
          <div className="row">
            {!problem && <button type="submit">Run now</button>}
            {!problem && (paused || nextAt) && (
              <button type="button" onClick={toggle}>
                {paused ? "Resume" : "Pause"}
              </button>
            )}
            <button type="button" onClick={edit}>
              Edit
            </button>
            <IconButton icon={Trash2} label="Delete" onClick={() => setLeaving(true)} />
          </div>
        )}
      </Form>
      {problem && <p className="problem">{problem}</p>}
      <Runs schedule={schedule} />
      {leaving && (
        <ConfirmDialog
          verb="Delete"
          what={name}
          run={() => request("schedules.delete", { key })}
          close={() => setLeaving(false)}
        >
          It will not start again. Its chats stay, and a run that is under way goes on.
        </ConfirmDialog>
      )}
    </li>
  );
}
