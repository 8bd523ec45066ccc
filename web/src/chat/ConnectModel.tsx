import { useState } from "react";
import { Dialog } from "../controls/Dialog";
import { Field } from "../controls/Form";
import { Select } from "../controls/Select";
import { request } from "../gateway/connection";
import { chatOf, enter, usePanes } from "../layout/panes";

const OWN_SERVER = "";
const PROVIDERS: [string, string][] = [
  ["anthropic", "Anthropic"],
  ["openai", "OpenAI"],
  ["google", "Google"],
  ["openrouter", "OpenRouter"],
  ["ollama", "Ollama"],
  [OWN_SERVER, "An OpenAI-compatible server"],
];
const NAMES: Record<string, string> = {
  anthropic: "Such as claude-sonnet-5-5.",
  openrouter: "As MAKER/NAME, from its list of models.",
  ollama: "As the command ollama list gives it.",
};

/** The short way to a first model. Nothing is saved until the model has answered. */
export function ConnectModel() {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" className="primary" onClick={() => setOpen(true)}>
        Connect a model
      </button>
      {isOpen && <Questions close={() => setOpen(false)} />}
    </>
  );
}

function Questions({ close }: { close: () => void }) {
  const [provider, setProvider] = useState("anthropic");
  const [checking, setChecking] = useState(false);
  const isOwn = provider === OWN_SERVER;

  async function run(fields: FormData) {
    const typed = (name: string) => String(fields.get(name) ?? "").trim();
    const prefix = isOwn || typed("model").startsWith(`${provider}:`) ? "" : `${provider}:`;
    setChecking(true);
    await request("settings.set", {
      model: prefix + typed("model"),
      modelUrl: typed("address"),
      modelKey: typed("key") || undefined,
      mustAnswer: true,
    }).finally(() => setChecking(false));
    enter(chatOf(usePanes.getState().sessionKey));
  }

  return (
    <Dialog
      title="Connect a model"
      close={close}
      action={{ label: checking ? "Checking…" : "Check and save", run }}
    >
      <Select label="Provider" value={provider} options={PROVIDERS} choose={setProvider} />
      {isOwn && (
        <Field
          name="address"
          label="Server address"
          type="url"
          placeholder="http://localhost:8080/v1"
          required
        />
      )}
      <Field
        name="model"
        label="Model name"
        hint={`${NAMES[provider] ?? "As its list of models gives it."} It must support tool calls.`}
        required
      />
      {provider !== "ollama" && (
        <Field
          // One provider's key must never go to another.
          key={provider}
          name="key"
          label="API key"
          type="password"
          autoComplete="new-password"
          hint={`${isOwn ? "If it needs one. " : ""}It stays on the Gateway, and is never shown again.`}
        />
      )}
      <small>One small request checks this. Settings has more providers, and a cost cap.</small>
    </Dialog>
  );
}
