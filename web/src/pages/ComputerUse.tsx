import { X } from "lucide-react";
import { Form } from "../controls/Form";
import { IconButton } from "../controls/IconButton";
import { report } from "../state/toasts";
import type { SettingsProps } from "./ModelSettings";
import { Section } from "./Section";

export function ComputerUse({ settings, save }: SettingsProps) {
  const list = (name: "blockedApps" | "unblockedApps" | "allowedApps") => ({
    apps: settings[name],
    change: (apps: string[]) => save({ [name]: apps }),
  });
  return (
    <Section title="Computer use" about="Which apps agents may touch, however they are asked.">
      <AppList
        title="Blocked apps"
        about="No tool opens, reads or controls these. Put commas between names. A name may hold * as a wildcard."
        adding="Block"
        removing="Unblock"
        {...list("blockedApps")}
      />
      {settings.blockingNothing.map((app) => (
        <p key={app} className="problem" role="status">
          “{app}” matches no app that is installed on this machine, so it blocks nothing yet.
        </p>
      ))}
      <details>
        <summary>Password managers and system prompts are blocked by default</summary>
        <div className="stack">
          <p className="muted">{settings.blockedByDefault.join(", ")}</p>
          <AppList
            title="Exceptions"
            about="These are taken off the default list."
            adding="Exempt"
            removing="Block again"
            {...list("unblockedApps")}
          />
        </div>
      </details>
      <AppList
        title="Remembered approvals"
        about="Apps that got “Always allow”. On the host and on unconfined desktops, the agent asks before it uses any other."
        removing="Revoke"
        {...list("allowedApps")}
      />
    </Section>
  );
}

type Props = {
  title: string;
  about: string;
  adding?: string;
  removing: string;
  apps: string[];
  change: (apps: string[]) => Promise<unknown>;
};

function AppList({ title, about, adding, removing, apps, change }: Props) {
  async function add(fields: FormData, form: HTMLFormElement) {
    await change([...new Set([...apps, String(fields.get("app")).trim()])]);
    form.reset();
  }
  return (
    <div className="app-list">
      <h3>{title}</h3>
      <small>{about}</small>
      <ul className="row wrap" aria-label={title}>
        {apps.map((app) => (
          <li key={app} className="chip">
            {app}
            <IconButton
              icon={X}
              label={`${removing} ${app}`}
              onClick={() => change(apps.filter((each) => each !== app)).catch(report)}
            />
          </li>
        ))}
        {!apps.length && <li className="muted">None.</li>}
      </ul>
      {adding && (
        <Form className="row wrap" submit={add}>
          <input
            name="app"
            className="grow"
            aria-label={`App to ${adding.toLowerCase()}`}
            placeholder="An app's name or ID"
            required
            autoComplete="off"
          />
          <button type="submit">{adding}</button>
        </Form>
      )}
    </div>
  );
}
