import { useState } from "react";
import { Field, Form } from "../controls/Form";
import type { SetParams, SettingsInfo } from "../gateway/protocol";
import { report } from "../state/toasts";
import { Section } from "./Section";

export type SettingsProps = { settings: SettingsInfo; save: (changes: SetParams) => Promise<void> };
type Edits = { model?: string; modelUrl?: string; modelKey?: string; textOnly?: boolean };

const FIXED = "A flag or variable of the Gateway fixes this.";

export function ModelSettings({ settings, save }: SettingsProps) {
  const [edits, setEdits] = useState<Edits>({});
  const [saved, setSaved] = useState(false);
  const fixed = (name: keyof Edits) => settings.overridden.includes(name);

  function edit(changes: Edits) {
    setEdits({ ...edits, ...changes });
    setSaved(false);
  }

  const text = (name: "model" | "modelUrl" | "modelKey", hint: string) => ({
    value: edits[name] ?? (name === "modelKey" ? "" : (settings[name] ?? "")),
    disabled: fixed(name),
    hint: fixed(name) ? FIXED : hint,
    onChange: ({ target }: { target: { value: string } }) => edit({ [name]: target.value }),
  });

  async function submit() {
    await save({ ...edits, modelKey: edits.modelKey || undefined });
    setEdits({});
    setSaved(true);
  }

  return (
    <Section title="Model" about="What the agent thinks with, in every chat.">
      <Form className="stack" submit={submit}>
        <Field
          label="Model name"
          {...text(
            "model",
            "anthropic:NAME, openai:NAME, google:NAME, or a name that your own server knows.",
          )}
        />
        <Field
          label="Server address"
          type="url"
          placeholder="http://localhost:11434/v1"
          {...text(
            "modelUrl",
            "Only for an OpenAI-compatible server. A new address drops the saved key.",
          )}
        />
        <Field
          label="API key"
          type="password"
          autoComplete="new-password"
          placeholder={settings.hasModelKey ? "Saved. Type to replace it." : ""}
          {...text("modelKey", "It stays on the Gateway, and is never shown again.")}
        />
        <label className="choice">
          <input
            type="checkbox"
            checked={edits.textOnly ?? settings.textOnly}
            disabled={fixed("textOnly")}
            onChange={({ target }) => edit({ textOnly: target.checked })}
          />
          This model cannot read images
        </label>
        {settings.model && settings.problem && <p className="problem">{settings.problem}</p>}
        <div className="row">
          <button type="submit" className="primary" disabled={!Object.keys(edits).length}>
            Save
          </button>
          {settings.hasModelKey && !fixed("modelKey") && (
            <button type="button" onClick={() => save({ modelKey: "" }).catch(report)}>
              Forget the key
            </button>
          )}
          <span className="muted" role="status">
            {saved && "Saved."}
          </span>
        </div>
      </Form>
    </Section>
  );
}
