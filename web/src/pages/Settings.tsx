import { useEffect } from "react";
import { Failed, Loading } from "../controls/Empty";
import { request, useConnection, useMay } from "../gateway/connection";
import { levelOf, needsAccess } from "../gateway/levels";
import type { SetParams } from "../gateway/protocol";
import { on } from "../gateway/socket";
import { useAnswer } from "../gateway/useAnswer";
import { useWatched } from "../layout/inView";
import { setTheme, THEMES, useAppearance } from "../state/appearance";
import { ComputerUse } from "./ComputerUse";
import { Instructions } from "./Instructions";
import { ModelSettings } from "./ModelSettings";
import { Notifications } from "./Notifications";
import { People } from "./People";
import { Secrets } from "./Secrets";
import { Section } from "./Section";

export function Settings() {
  const mayWrite = useMay("write");
  const mayAct = useMay("approvals") || mayWrite;
  return (
    <div className="page">
      {useMay("admin") ? <GatewaySettings /> : <Access />}
      {mayWrite && <Instructions />}
      {mayWrite && <Secrets />}
      {mayAct && <Notifications />}
      <Appearance />
      <Section title="Licences" about="This page is built with other people's code and fonts.">
        <p>
          <a href="/licences.txt" target="_blank" rel="noopener">
            Read their licences
          </a>
        </p>
      </Section>
    </div>
  );
}

function GatewaySettings() {
  const { answer: settings, error, refresh } = useAnswer("settings.get");
  const watched = useWatched();
  useEffect(() => on("settings.changed", refresh), [refresh]);
  // "Always allow" and edits to the file change the settings too.
  useEffect(() => on("approval.resolved", refresh), [refresh]);
  useEffect(() => (watched ? refresh() : undefined), [watched, refresh]);
  if (error) return <Failed title="The settings could not be read" cause={error} retry={refresh} />;
  if (!settings) return <Loading />;
  const save = (changes: SetParams) => request("settings.set", changes).finally(refresh);
  return (
    <>
      <ModelSettings settings={settings} save={save} />
      <ComputerUse settings={settings} save={save} />
      <People />
    </>
  );
}

function Access() {
  const { scopes, model } = useConnection();
  return (
    <Section
      title="Your access"
      about={needsAccess("Changing the model, blocked apps and people", "admin")}
    >
      <p>You have “{levelOf(scopes)}” access.</p>
      <p>{model ? `The model is ${model}.` : "No model is set."}</p>
    </Section>
  );
}

function Appearance() {
  const chosen = useAppearance((state) => state.theme);
  return (
    <Section title="Appearance" about="For this browser only.">
      <div className="row wrap">
        {THEMES.map((theme) => (
          <label key={theme} className="choice capitalised">
            <input
              type="radio"
              name="theme"
              checked={theme === chosen}
              onChange={() => setTheme(theme)}
            />
            {theme}
          </label>
        ))}
      </div>
    </Section>
  );
}
