import { Field } from "../controls/Form";
import { Select } from "../controls/Select";
import { useAnswer } from "../gateway/useAnswer";
import { type Choice, DAYS, lacking, MONTH_DAYS, moment, REPEATS, timingOf } from "./timing";

const ZONES = [...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])].map(
  (zone) => [zone, zone.replaceAll("_", " ")] as const,
);

type Props = { choice: Choice; change: (changes: Partial<Choice>) => void };

export function TimingFields({ choice, change }: Props) {
  const { repeat, days } = choice;
  const text = (name: "date" | "time" | "minute" | "cron") => ({
    required: true,
    value: choice[name],
    onChange: ({ target }: { target: { value: string } }) => change({ [name]: target.value }),
  });
  const toggle = (day: number) =>
    change({ days: days.includes(day) ? days.filter((d) => d !== day) : [...days, day].sort() });

  return (
    <>
      <div className="schema-fields">
        <Select
          label="Repeat"
          value={repeat}
          options={Object.entries(REPEATS)}
          choose={(repeat) => change({ repeat })}
        />
        {repeat === "once" && <Field label="Date" type="date" {...text("date")} />}
        {repeat === "monthly" && (
          <Select
            label="Day"
            value={choice.monthDay}
            options={MONTH_DAYS.map((day) => [day, day === "L" ? "The last" : day])}
            choose={(monthDay) => change({ monthDay })}
          />
        )}
        {repeat === "hourly" ? (
          <Field label="Minutes past" type="number" min={0} max={59} {...text("minute")} />
        ) : repeat === "cron" ? (
          <Field label="Cron line" hint="Minute, hour, day, month, weekday" {...text("cron")} />
        ) : (
          <Field label="At" type="time" {...text("time")} />
        )}
        <Select
          label="Time zone"
          value={choice.timeZone}
          options={ZONES}
          choose={(timeZone) => change({ timeZone })}
        />
      </div>
      {repeat === "weekly" && (
        <fieldset className="row wrap" aria-label="Days">
          {DAYS.map((name, at) => (
            <label key={name} className="choice">
              <input
                type="checkbox"
                checked={days.includes(at + 1)}
                onChange={() => toggle(at + 1)}
              />
              {name}
            </label>
          ))}
        </fieldset>
      )}
      <NextTimes choice={choice} />
    </>
  );
}

/** By the code that will run it. */
function NextTimes({ choice }: { choice: Choice }) {
  const missing = lacking(choice);
  const { answer, error } = useAnswer("schedules.preview", missing ? null : timingOf(choice));
  const times = answer?.times.map((time) => moment(time, choice.timeZone));
  const never = choice.repeat === "once" ? "That time has passed." : "That time never comes.";
  return (
    <p className="muted next-times" role="status">
      {missing || error || (times && (times.length ? `Next: ${times.join(" · ")}` : never))}
    </p>
  );
}
