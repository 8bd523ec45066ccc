import { useState } from "react";
import { Dialog } from "../controls/Dialog";
import { Field, LongField } from "../controls/Form";
import { Parameter } from "../controls/Parameter";
import { Select } from "../controls/Select";
import { request } from "../gateway/connection";
import { randomKey } from "../gateway/keys";
import type { ScheduleInfo } from "../gateway/protocol";
import { useAnswer } from "../gateway/useAnswer";
import { useEnvironmentNames, useEnvironments, useMayAttach } from "../state/environments";
import { TimingFields } from "./TimingFields";
import { choiceOf, lacking, timingOf } from "./timing";

export function ScheduleEditor({
  schedule,
  close,
}: {
  schedule?: ScheduleInfo;
  close: () => void;
}) {
  const { environments, defaultId } = useEnvironments();
  const nameOf = useEnvironmentNames();
  const places = environments.filter(useMayAttach());
  const routines = useAnswer("routines.list").answer?.routines ?? [];
  const [first] = useState(() => ({
    // Made here, so that saving again after a lost answer makes no second schedule.
    key: schedule?.key ?? randomKey(),
    name: schedule?.name ?? "",
    message: schedule?.message ?? "",
    routine: schedule?.routine ?? "",
    environmentId: schedule?.environmentId ?? "",
    choice: choiceOf(schedule),
  }));
  const [draft, setDraft] = useState(first);
  const change = (changes: Partial<typeof draft>) => setDraft({ ...draft, ...changes });
  const { key, name, message, routine, environmentId, choice } = draft;
  const parameters = routines.find((each) => each.name === routine)?.parameters;
  const saved = new Map(Object.entries(routine === schedule?.routine ? schedule.values : {}));

  function run(fields: FormData) {
    if (lacking(choice)) throw new Error(lacking(choice));
    // Only the routine's parameters have names. Until they are listed, the saved ones stand.
    const values = Object.fromEntries(parameters ? fields : saved) as Record<string, string>;
    return request("schedules.save", {
      key,
      name,
      environmentId: environmentId || undefined,
      ...(routine ? { routine, values } : { message }),
      ...timingOf(choice),
    });
  }

  return (
    <Dialog
      title={schedule ? "Edit the schedule" : "New schedule"}
      close={close}
      action={{ label: "Save", run }}
      unsaved={draft !== first}
    >
      <div className="stack schedule-editor">
        <Field
          label="Name"
          required
          maxLength={80}
          value={name}
          onChange={({ target }) => change({ name: target.value })}
        />
        <Select
          label="What to do"
          value={routine}
          options={[
            ["", "Send the agent a message"],
            ...routines.map(({ name }) => [name, `Run the routine ${name}`] as const),
          ]}
          choose={(routine) => change({ routine })}
        />
        {!routine && (
          <LongField
            label="Message"
            hint="Each run starts a new chat, so say all that it needs."
            required
            rows={3}
            value={message}
            onChange={({ target }) => change({ message: target.value })}
          />
        )}
        {!!parameters?.length && (
          // The fields hold their own values, so the draft only notes that they changed.
          <div key={routine} className="schema-fields" onChange={() => change({})}>
            {parameters
              .filter((each) => !each.isPassword)
              .map((each) => (
                <Parameter
                  key={each.name}
                  {...each}
                  default={saved.get(each.name) ?? each.default}
                />
              ))}
          </div>
        )}
        {(places.length > 1 || (environmentId && environmentId !== defaultId)) && (
          <Select
            label="Environment"
            value={environmentId || (defaultId ?? "")}
            options={places.map((each) => [each.id, nameOf(each.id)])}
            choose={(environmentId) => change({ environmentId })}
          />
        )}
        <TimingFields
          choice={choice}
          change={(changes) => change({ choice: { ...choice, ...changes } })}
        />
      </div>
    </Dialog>
  );
}
