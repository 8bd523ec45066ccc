import { Trash2 } from "lucide-react";
import { type ComponentProps, useEffect, useState } from "react";
import { ConfirmDialog } from "../controls/ConfirmDialog";
import { CopyButton } from "../controls/CopyButton";
import { Dialog } from "../controls/Dialog";
import { Form } from "../controls/Form";
import { IconButton } from "../controls/IconButton";
import { useChoice } from "../controls/useChoice";
import { request } from "../gateway/connection";
import { LEVEL_NAMES, LEVELS, type Level, levelOf } from "../gateway/levels";
import type { ListedPerson } from "../gateway/protocol";
import { on } from "../gateway/socket";
import { useAnswer } from "../gateway/useAnswer";
import { Section } from "./Section";

export function People() {
  const { answer, error, refresh } = useAnswer("users.list");
  const [added, setAdded] = useState<{ name: string; token: string }>();
  const [leaving, setLeaving] = useState<ListedPerson>();
  useEffect(() => on("users.changed", refresh), [refresh]);

  async function add(fields: FormData, form: HTMLFormElement) {
    const scopes = LEVELS[fields.get("level") as Level];
    setAdded(await request("users.add", { name: String(fields.get("name")).trim(), scopes }));
    form.reset();
  }

  return (
    <Section
      title="People"
      about="Each sees their own chats, and those shared with them. Admins see all, and get desktops, terminals and these settings."
    >
      {error && <p className="problem">{error}</p>}
      <ul className="rows">
        {answer?.users.map((person) => (
          <li key={person.id} className="row">
            <span className="grow clipped">{person.name}</span>
            {person.isOwner ? (
              <span className="badge">Owner</span>
            ) : (
              <>
                <AccessOf person={person} />
                <IconButton
                  icon={Trash2}
                  label={`Remove ${person.name}`}
                  onClick={() => setLeaving(person)}
                />
              </>
            )}
          </li>
        ))}
      </ul>
      <Form className="row wrap" submit={add}>
        <input
          name="name"
          className="grow"
          aria-label="New person's name"
          placeholder="Name"
          required
          autoComplete="off"
        />
        <LevelChoice name="level" aria-label="New person's access" defaultValue="Chat" />
        <button type="submit">Add person</button>
      </Form>
      {added && (
        <Dialog title={`The token for ${added.name}`} close={() => setAdded(undefined)}>
          <p>They paste it on this page to sign in. It is shown only now.</p>
          <div className="row">
            <textarea
              rows={2}
              className="grow token"
              aria-label="Token"
              readOnly
              value={added.token}
              onFocus={({ target }) => target.select()}
            />
            <CopyButton label="Copy the token" text={() => added.token} />
          </div>
        </Dialog>
      )}
      {leaving && (
        <ConfirmDialog
          verb="Remove"
          what={leaving.name}
          run={() => request("users.remove", { name: leaving.name })}
          close={() => setLeaving(undefined)}
        >
          Their token stops working at once. Their messages stay.
        </ConfirmDialog>
      )}
    </Section>
  );
}

function AccessOf({ person: { name, scopes } }: { person: ListedPerson }) {
  const { value, choose, keys, confirm } = useChoice(levelOf(scopes), (level) =>
    request("users.setScopes", { name, scopes: LEVELS[level] }),
  );
  return (
    <>
      <LevelChoice
        aria-label={`Access of ${name}`}
        value={value}
        onChange={({ target }) => choose(target.value as Level)}
        {...keys}
      />
      {confirm}
    </>
  );
}

function LevelChoice(props: ComponentProps<"select">) {
  return (
    <select {...props}>
      {LEVEL_NAMES.map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}
