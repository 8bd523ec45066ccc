import { FileText, Play } from "lucide-react";
import { useEffect, useId, useState } from "react";
import { Failed, Loading } from "../controls/Empty";
import { Field, Form } from "../controls/Form";
import { RoutineEditor } from "../controls/RoutineEditor";
import { request, useMay } from "../gateway/connection";
import type { RoutineInfo, RoutineText } from "../gateway/protocol";
import { on } from "../gateway/socket";
import { useAnswer } from "../gateway/useAnswer";
import { newSessionKey, usePanes } from "../layout/panes";
import { useAttachedId } from "../state/environments";
import { runRoutine } from "../state/routines";
import { report } from "../state/toasts";
import { Section } from "./Section";

export function Routines() {
  const { answer, error, refresh } = useAnswer("routines.list");
  const environmentId = useAttachedId(usePanes((state) => state.sessionKey));
  useEffect(() => on("routines.changed", refresh), [refresh]);
  if (error)
    return <Failed title="The routines could not be listed" cause={error} retry={refresh} />;
  if (!answer) return <Loading />;
  const where = environmentId ? `the environment ${environmentId}` : "the chat's environment";
  return (
    <div className="page">
      <Section
        title="Routines"
        about={`Work that is replayed with no model, in ${where}. To make one, save a task that succeeded in a chat.`}
      >
        <ul className="rows" aria-label="Routines">
          {answer.routines.map((routine) => (
            <Row key={JSON.stringify(routine)} routine={routine} />
          ))}
        </ul>
      </Section>
    </div>
  );
}

function Row({
  routine: { name, about, isExample, parameters, problem },
}: {
  routine: RoutineInfo;
}) {
  const sessionKey = usePanes((state) => state.sessionKey);
  const mayRun = useMay("write");
  const seesDesktop = useMay("admin");
  const [file, setFile] = useState<RoutineText>();

  async function run(fields: FormData, form: HTMLFormElement) {
    const values = Object.fromEntries([...fields].map(([key, value]) => [key, String(value)]));
    await runRoutine(name, values, sessionKey || newSessionKey(), seesDesktop);
    for (const field of form.querySelectorAll<HTMLInputElement>("[type=password]"))
      field.value = "";
  }
  const show = () => request("routines.get", { name }).then(setFile, report);

  return (
    <li aria-label={name}>
      <Form className="stack routine" submit={run}>
        <div className="row wrap">
          <div className="grow environment-facts">
            <strong>{name}</strong> {isExample && <span className="badge">Example</span>}
            <small>{about}</small>
          </div>
          <button type="button" onClick={show}>
            <FileText /> {mayRun ? "Edit" : "Show"}
          </button>
          <button type="submit" className="primary" disabled={!mayRun || !!problem}>
            <Play /> Run
          </button>
        </div>
        {problem && <p className="problem verbatim">{problem}</p>}
        {parameters.length > 0 && (
          <div className="schema-fields">
            {parameters.map((each) => (
              <Parameter key={each.name} {...each} />
            ))}
          </div>
        )}
      </Form>
      {file && <RoutineEditor title={name} {...file} close={() => setFile(undefined)} />}
    </li>
  );
}

function Parameter({ name, default: value, isPassword }: RoutineInfo["parameters"][number]) {
  const id = useId();
  const field = { name, defaultValue: value ?? "", required: value === null };
  // An input would drop its line breaks.
  if (!value?.includes("\n"))
    return <Field label={name} type={isPassword ? "password" : "text"} {...field} />;
  return (
    <div className="field">
      <label htmlFor={id}>{name}</label>
      <textarea id={id} {...field} />
    </div>
  );
}
