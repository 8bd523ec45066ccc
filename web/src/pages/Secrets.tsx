import { Trash2 } from "lucide-react";
import { useState } from "react";
import { ConfirmDialog } from "../controls/ConfirmDialog";
import { Field, Form } from "../controls/Form";
import { IconButton } from "../controls/IconButton";
import { request } from "../gateway/connection";
import { useAnswer } from "../gateway/useAnswer";
import { Section } from "./Section";

export function Secrets() {
  const { answer, error, refresh } = useAnswer("secrets.list");
  const [leaving, setLeaving] = useState<string>();

  async function save(fields: FormData, form: HTMLFormElement) {
    await request("secrets.set", {
      name: String(fields.get("name")).trim(),
      siteOrApp: String(fields.get("siteOrApp")),
      value: String(fields.get("value")),
    });
    form.reset();
    refresh();
  }

  return (
    <Section
      title="Your secrets"
      about="Passwords that your own tasks can enter by name. No model sees them, and they are never shown again."
    >
      {error && <p className="problem">{error}</p>}
      <ul className="rows">
        {answer?.secrets.map(({ name, siteOrApp }) => (
          <li key={name} className="row">
            <span className="clipped">{name}</span>
            <small className="grow clipped">{siteOrApp}</small>
            <IconButton
              icon={Trash2}
              label={`Remove the secret ${name}`}
              onClick={() => setLeaving(name)}
            />
          </li>
        ))}
      </ul>
      <Form className="stack" submit={save}>
        <Field name="name" label="Secret's name" hint="A name in use is replaced." required />
        <Field
          name="siteOrApp"
          label="Site or app"
          hint="It is entered only there. Such as example.org, or app:thunderbird."
          required
        />
        <Field name="value" label="Value" type="password" autoComplete="new-password" required />
        <div className="row">
          <button type="submit">Store secret</button>
        </div>
      </Form>
      {leaving && (
        <ConfirmDialog
          verb="Remove"
          what={leaving}
          run={() => request("secrets.remove", { name: leaving }).then(refresh)}
          close={() => setLeaving(undefined)}
        >
          Tasks and routines that use it can no longer sign in.
        </ConfirmDialog>
      )}
    </Section>
  );
}
