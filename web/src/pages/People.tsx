import { Trash2 } from "lucide-react";
import { type ComponentProps, useState } from "react";
import { CopyButton } from "../controls/CopyButton";
import { Dialog } from "../controls/Dialog";
import { Form } from "../controls/Form";
import { IconButton } from "../controls/IconButton";
import { request } from "../gateway/connection";
import type { ListedPerson } from "../gateway/protocol";
import { useAnswer } from "../gateway/useAnswer";
import { report } from "../state/toasts";
import { Section } from "./Section";

/** Every different thing that a set of scopes can allow, from the most to the least. */
const LEVELS = {
  Admin: ["operator.admin"],
  "Chat and approve": ["operator.write", "operator.approvals"],
  Chat: ["operator.write"],
  "Read and approve": ["operator.read", "operator.approvals"],
  "Approve only": ["operator.approvals"],
  "Read only": ["operator.read"],
};
type Level = keyof typeof LEVELS;
const NAMES = Object.keys(LEVELS) as Level[];

const levelOf = ({ scopes }: ListedPerson) =>
  NAMES.find((name) => LEVELS[name].every((scope) => scopes.includes(scope)));

export function People() {
  const { answer, error, refresh } = useAnswer("users.list");
  const [added, setAdded] = useState<{ name: string; token: string }>();
  const [leaving, setLeaving] = useState<ListedPerson>();

  async function add(fields: FormData, form: HTMLFormElement) {
    const scopes = LEVELS[fields.get("level") as Level];
    setAdded(await request("users.add", { name: String(fields.get("name")).trim(), scopes }));
    form.reset();
    refresh();
  }

  const setLevel = ({ name }: ListedPerson, level: string) =>
    request("users.setScopes", { name, scopes: LEVELS[level as Level] }).then(refresh, report);

  return (
    <Section
      title="People"
      about="Everyone sees every chat. Admins also get desktops, terminals and these settings."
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
                <LevelChoice
                  aria-label={`Access of ${person.name}`}
                  value={levelOf(person)}
                  onChange={({ target }) => setLevel(person, target.value)}
                />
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
            <input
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
        <Dialog
          title={`Remove ${leaving.name}?`}
          close={() => setLeaving(undefined)}
          action={{
            label: "Remove",
            destroys: true,
            run: () => request("users.remove", { name: leaving.name }).then(refresh),
          }}
        >
          <p>Their token stops working at once. Their messages stay.</p>
        </Dialog>
      )}
    </Section>
  );
}

function LevelChoice(props: ComponentProps<"select">) {
  return (
    <select {...props}>
      {NAMES.map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}
