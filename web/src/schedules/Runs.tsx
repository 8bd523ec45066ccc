import type { ScheduleInfo, ScheduleRunInfo } from "../gateway/protocol";
import { enter, navigate } from "../layout/panes";
import { moment } from "./timing";

/** Each state's word, its dot, and what it means. */
const STATES: Record<ScheduleRunInfo["state"], [string, string, string?]> = {
  running: ["Running", "starting"],
  done: ["Finished", "available"],
  failed: ["Failed", "error"],
  stopped: ["Stopped", ""],
  interrupted: ["Interrupted", "error", "The Gateway stopped during it. It was not run again."],
  missed: ["Missed", "error", "The Gateway was not running then."],
  skipped: ["Skipped", "stopping", "The run before it had not ended."],
};
/** The Gateway counts no further. */
const MOST_COUNTED = 1000;
const SHOWN = 3;

export function Runs({ schedule: { runs, timeZone } }: { schedule: ScheduleInfo }) {
  const list = (some: ScheduleRunInfo[], label: string) => (
    <ul className="schedule-runs" aria-label={label}>
      {some.map((run) => (
        <Run key={run.dueAt} run={run} timeZone={timeZone} />
      ))}
    </ul>
  );
  return (
    <>
      {runs.length > 0 && list(runs.slice(0, SHOWN), "Latest runs")}
      {runs.length > SHOWN && (
        <details>
          <summary>Earlier runs</summary>
          {list(runs.slice(SHOWN), "Earlier runs")}
        </details>
      )}
    </>
  );
}

function Run({ run, timeZone }: { run: ScheduleRunInfo; timeZone: string }) {
  const { state, times, cause, sessionKey, dueAt } = run;
  const [word, dot, meaning] = STATES[state];
  const count = times > 1 && ` ${times}${times < MOST_COUNTED ? "" : " or more"} times, from`;
  return (
    <li className="row">
      <span className={`dot ${dot}`} />
      <p className="grow">
        <strong>{word}</strong>
        {count} {moment(dueAt, timeZone)}
        <small>{cause ?? meaning}</small>
      </p>
      {sessionKey && (
        <button type="button" className="link" onClick={() => enter(navigate(sessionKey))}>
          Open its chat
        </button>
      )}
    </li>
  );
}
