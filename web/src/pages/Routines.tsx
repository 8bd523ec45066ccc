import { FileText, Pencil, Play, Trash2 } from "lucide-react";
import { useEffect, useState } from "react";
import { ConfirmDialog } from "../controls/ConfirmDialog";
import { Failed, Loading } from "../controls/Empty";
import { Form } from "../controls/Form";
import { IconButton } from "../controls/IconButton";
import { NameDialog } from "../controls/NameDialog";
import { Parameter } from "../controls/Parameter";
import { RoutineEditor } from "../controls/RoutineEditor";
import { request, useMay } from "../gateway/connection";
import { needsAccess } from "../gateway/levels";
import type { RoutineInfo, RoutineText } from "../gateway/protocol";
import { on } from "../gateway/socket";
import { useAnswer } from "../gateway/useAnswer";
import { newSessionKey, usePanes } from "../layout/panes";
import { useAttachedId, useEnvironmentNames } from "../state/environments";
import { runRoutine } from "../state/routines";
import { report } from "../state/toasts";
import { Section } from "./Section";

export function Routines() {
  // Not in its row, which goes when somebody else renames or deletes the routine.
  const [file, setFile] = useState<RoutineText>();
  const edit = (name: string) => request("routines.get", { name }).then(setFile, report);
  return (
    <>
      <Listing edit={edit} />
      {file && <RoutineEditor title={file.name} {...file} close={() => setFile(undefined)} />}
    </>
  );
}

function Listing({ edit }: { edit: (name: string) => void }) {
  const nameOf = useEnvironmentNames();
  const mayRun = useMay("write");
  const { answer, error, refresh } = useAnswer("routines.list");
  const environmentId = useAttachedId(usePanes((state) => state.sessionKey));
  useEffect(() => on("routines.changed", refresh), [refresh]);
  if (error)
    return <Failed title="The routines could not be listed" cause={error} retry={refresh} />;
  if (!answer) return <Loading />;
  const where = environmentId
    ? `the environment ${nameOf(environmentId)}`
    : "the chat's environment";
  return (
    <div className="page">
      <Section
        title="Routines"
        about={`Work that is replayed with no model, in ${where}. To make one, save a task that succeeded in a chat.`}
      >
        <ul className="rows" aria-label="Routines">
          {answer.routines.map((routine) => (
            <Row key={routine.name} routine={routine} edit={() => edit(routine.name)} />
          ))}
        </ul>
        {!mayRun && <p className="muted">{needsAccess("Running and changing them", "write")}</p>}
      </Section>
    </div>
  );
}

function Row({
  routine: { name, about, isExample, mayManage, parameters, problem },
  edit,
}: {
  routine: RoutineInfo;
  edit: () => void;
}) {
  const sessionKey = usePanes((state) => state.sessionKey);
  const mayRun = useMay("write");
  const seesDesktop = useMay("admin");
  const [asking, setAsking] = useState<"rename" | "delete">();
  const close = () => setAsking(undefined);

  async function run(fields: FormData, form: HTMLFormElement) {
    const values = Object.fromEntries([...fields].map(([key, value]) => [key, String(value)]));
    await runRoutine(name, values, sessionKey || newSessionKey(), seesDesktop);
    for (const field of form.querySelectorAll<HTMLInputElement>("[type=password]"))
      field.value = "";
  }

  return (
    <li aria-label={name}>
      <Form className="stack routine" submit={run}>
        <div className="row wrap">
          <div className="grow facts">
            <strong>{name}</strong> {isExample && <span className="badge">Example</span>}
            <small>{about}</small>
          </div>
          {mayRun && mayManage && !isExample && (
            <>
              <IconButton icon={Pencil} label="Rename" onClick={() => setAsking("rename")} />
              <IconButton icon={Trash2} label="Delete" onClick={() => setAsking("delete")} />
            </>
          )}
          <button type="button" onClick={edit}>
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
              <Parameter key={JSON.stringify(each)} {...each} />
            ))}
          </div>
        )}
      </Form>
      {asking === "rename" && (
        <NameDialog
          title={`Rename ${name}`}
          verb="Rename"
          name={name}
          run={(to) => request("routines.rename", { name, to })}
          close={close}
        />
      )}
      {asking === "delete" && (
        <ConfirmDialog
          verb="Delete"
          what={name}
          run={() => request("routines.delete", { name })}
          close={close}
        >
          Its file is deleted, for everyone who uses it.
        </ConfirmDialog>
      )}
    </li>
  );
}
