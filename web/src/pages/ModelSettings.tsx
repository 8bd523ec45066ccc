import { useState } from "react";
import { Field, Form } from "../controls/Form";
import type { SetParams, SettingsInfo } from "../gateway/protocol";
import { report } from "../state/toasts";
import { Section } from "./Section";

export type SettingsProps = {
  settings: SettingsInfo;
  save: (changes: SetParams) => Promise<SettingsInfo>;
};
type Edits = {
  model?: string;
  modelUrl?: string;
  modelKey?: string;
  maxCost?: string;
  textOnly?: boolean;
};

const FIXED = "A flag or variable of the Gateway fixes this.";

export function ModelSettings({ settings, save }: SettingsProps) {
  const [edits, setEdits] = useState<Edits>({});
  const [saved, setSaved] = useState(false);
  const [unchecked, setUnchecked] = useState<string | null>(null);
  const problem = settings.problem ?? (saved && unchecked);
  const isEdited = Object.keys(edits).length > 0;
  const fixed = (name: keyof Edits) => settings.overridden.includes(name);

  function edit(changes: Edits) {
    setEdits({ ...edits, ...changes });
    setSaved(false);
  }

  const text = (name: "model" | "modelUrl" | "modelKey" | "maxCost", hint: string) => ({
    value: edits[name] ?? (name === "modelKey" ? "" : String(settings[name] || "")),
    disabled: fixed(name),
    hint: fixed(name) ? FIXED : hint,
    onChange: ({ target }: { target: { value: string } }) => edit({ [name]: target.value }),
  });

  async function submit() {
    const maxCost = edits.maxCost === undefined ? undefined : Number(edits.maxCost);
    const answer = await save({ ...edits, maxCost, modelKey: edits.modelKey || undefined });
    setUnchecked(answer.problem ?? null);
    // The check takes seconds, and what was typed meanwhile is still to be saved.
    setEdits((now) =>
      Object.fromEntries(
        Object.entries(now).filter(([name, value]) => value !== edits[name as keyof Edits]),
      ),
    );
    setSaved(true);
  }

  return (
    <Section title="Model" about="What the agent thinks with, in every chat.">
      <Form className="stack" submit={submit}>
        <Field
          label="Model name"
          {...text(
            "model",
            "PROVIDER:NAME, with anthropic, openai, google, azure, bedrock, vertex, openrouter or ollama, or a name that your own server knows.",
          )}
        />
        <Field
          label="Server address"
          type="url"
          placeholder="http://localhost:11434/v1"
          {...text(
            "modelUrl",
            "Only for an OpenAI-compatible server. A new address or provider drops the saved key.",
          )}
        />
        <Field
          label="API key"
          type="password"
          autoComplete="new-password"
          placeholder={settings.hasModelKey ? "Saved. Type to replace it." : ""}
          {...text(
            "modelKey",
            "Saving tries it once. It stays on the Gateway, and is never shown again.",
          )}
        />
        <Field
          label="Most that one task may cost"
          type="number"
          min={0}
          step={0.01}
          placeholder="No cap"
          {...text(
            "maxCost",
            "In US dollars. With a cap, a task needs a model whose price is known.",
          )}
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
        {settings.model && problem && <p className="problem">{problem}</p>}
        <div className="row">
          <button type="submit" className="primary" disabled={!isEdited}>
            Save
          </button>
          {settings.hasModelKey && !fixed("modelKey") && (
            <button type="button" onClick={() => save({ modelKey: "" }).catch(report)}>
              Forget the key
            </button>
          )}
          <span className="muted" role="status">
            {saved && !isEdited && "Saved."}
          </span>
        </div>
      </Form>
    </Section>
  );
}
