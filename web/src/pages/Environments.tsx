import { Monitor, Pencil, Plus, Power, Trash2 } from "lucide-react";
import { useState } from "react";
import { Failed, Loading } from "../controls/Empty";
import { Explanation } from "../controls/Explanation";
import { Form } from "../controls/Form";
import { IconButton } from "../controls/IconButton";
import { NameDialog } from "../controls/NameDialog";
import { request, useConnection, useMay } from "../gateway/connection";
import { randomKey } from "../gateway/keys";
import { needsAccess } from "../gateway/levels";
import type { EnvironmentInfo } from "../gateway/protocol";
import { newSessionKey, showPanel, usePanes } from "../layout/panes";
import { StartButton } from "../panels/WhenAvailable";
import {
  listEnvironments,
  useAttachedId,
  useEnvironments,
  useMayAttach,
} from "../state/environments";
import { attachEnvironment, useChatRights } from "../state/sessions";
import { report } from "../state/toasts";
import { EndEnvironment } from "./EndEnvironment";
import { Section } from "./Section";

const STATUSES = {
  starting: "Starting",
  available: "Running",
  unavailable: "Stopped",
  stopping: "Stopping",
  error: "Failed",
};

export function Environments() {
  const { environments, profiles, defaultId, loaded, error } = useEnvironments();
  const isAdmin = useMay("admin");
  if (error)
    return (
      <Failed title="The environments could not be listed" cause={error} retry={listEnvironments} />
    );
  if (!loaded) return <Loading />;

  const create = (fields: FormData) =>
    request("environments.create", {
      profileId: String(fields.get("profile")),
      idempotencyKey: randomKey(),
    });

  return (
    <div className="page">
      <Section
        title="Environments"
        about="Each is a desktop with its own workspace folder. A chat works in the one attached to it."
      >
        <ul className="rows" aria-label="Environments">
          {environments.map((environment) => (
            <Row
              key={environment.id}
              environment={environment}
              isDefault={environment.id === defaultId}
            />
          ))}
        </ul>
        {isAdmin ? (
          <Form className="row wrap" submit={create}>
            <select name="profile" aria-label="Profile" hidden={profiles.length < 2}>
              {profiles.map((profile) => (
                <option key={profile}>{profile}</option>
              ))}
            </select>
            <button type="submit" className="primary">
              <Plus /> New environment
            </button>
          </Form>
        ) : (
          <p className="muted">{needsAccess("Creating and destroying them", "admin")}</p>
        )}
      </Section>
    </div>
  );
}

function Row({ environment, isDefault }: { environment: EnvironmentInfo; isDefault: boolean }) {
  const { id, status, confined, progress, error, controller, maker, startsAtUse } = environment;
  const sessionKey = usePanes((state) => state.sessionKey);
  const attached = useAttachedId(sessionKey) === id;
  const isAdmin = useMay("admin");
  const me = useConnection((state) => state.person?.id);
  const { mayManage } = useChatRights(sessionKey);
  const isManaged = useMayAttach()(environment);
  const mayRename = useMay("write") && isManaged;
  const mayAttach = isManaged && mayManage;
  const name = environment.label ?? id;
  const [renaming, setRenaming] = useState(false);
  const [ending, setEnding] = useState<"stop" | "destroy">();
  const facts = [
    name !== id && id,
    startsAtUse ? "Starts when first used" : STATUSES[status],
    maker ? maker.id !== me && `${maker.name}’s` : "Its maker was removed",
    status === "starting" && progress.at(-1),
    status === "available" && (confined ? "Confined" : "Unconfined"),
    controller && `${controller.name} has control`,
  ];

  return (
    <li className="row wrap" aria-label={name}>
      <span className={`dot ${status}`} />
      <div className="grow facts">
        <strong>{name}</strong> {isDefault && <span className="badge">Default</span>}{" "}
        {attached && sessionKey && <span className="badge accent">This chat</span>}
        <small>{facts.filter(Boolean).join(" · ")}</small>
        {error && (
          <p className="problem verbatim">
            <Explanation text={error} />
          </p>
        )}
      </div>
      <div className="row wrap">
        {(status === "unavailable" || status === "error") && <StartButton environmentId={id} />}
        {isAdmin && status !== "unavailable" && status !== "stopping" && (
          <button type="button" onClick={() => setEnding("stop")}>
            <Power /> Stop it
          </button>
        )}
        {mayAttach && sessionKey && !attached && (
          <button type="button" onClick={() => attachEnvironment(sessionKey, id).catch(report)}>
            Attach to this chat
          </button>
        )}
        <div className="row icons">
          {isAdmin && (
            <IconButton
              icon={Monitor}
              label="Show its desktop"
              onClick={() =>
                showPanel("desktop", sessionKey || newSessionKey(), { environmentId: id })
              }
            />
          )}
          {mayRename && (
            <IconButton icon={Pencil} label="Rename" onClick={() => setRenaming(true)} />
          )}
          {isAdmin && !isDefault && id !== "host" && (
            <IconButton icon={Trash2} label="Destroy" onClick={() => setEnding("destroy")} />
          )}
        </div>
      </div>
      {renaming && (
        <NameDialog
          title={`Rename ${name}`}
          verb="Rename"
          name={name}
          maxLength={80}
          run={(label) => request("environments.rename", { environmentId: id, label })}
          close={() => setRenaming(false)}
        />
      )}
      {ending === "stop" && (
        <EndEnvironment
          id={id}
          name={name}
          verb="Stop"
          run={() => request("environments.stop", { environmentId: id })}
          close={() => setEnding(undefined)}
        >
          Its apps, terminals and portals end. Its files are kept.
        </EndEnvironment>
      )}
      {ending === "destroy" && (
        <EndEnvironment
          id={id}
          name={name}
          verb="Destroy"
          run={() => request("environments.destroy", { environmentId: id })}
          close={() => setEnding(undefined)}
        >
          Its apps, terminals and portals end, and its files and sign-ins are deleted. Download what
          you want to keep first.
        </EndEnvironment>
      )}
    </li>
  );
}
