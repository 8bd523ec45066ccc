import { Check, Play, Square, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { create } from "zustand";
import { readableLine } from "../chat/readable";
import { Failed, Loading } from "../controls/Empty";
import { Form } from "../controls/Form";
import { request, useMay } from "../gateway/connection";
import { randomKey } from "../gateway/keys";
import { needsAccess } from "../gateway/levels";
import type { InvokeResult, ToolInfo, ToolStepped } from "../gateway/protocol";
import { cancel, on } from "../gateway/socket";
import { useAnswer } from "../gateway/useAnswer";
import { usePanes } from "../layout/panes";
import { useAttachedId, useEnvironmentNames } from "../state/environments";
import { useSession } from "../state/sessions";
import { SchemaFields, type Values } from "./SchemaFields";

type Run = {
  name?: string;
  steps: ToolStepped[];
  underWay?: Promise<unknown>;
  result?: Partial<InvokeResult>;
  milliseconds?: number;
};

/** It outlasts its form, since it may still need stopping and its reply holds the next one's IDs. */
const useRun = create<Run>(() => ({ steps: [] }));

async function invoke(name: string, args: Values, sessionKey?: string) {
  const [started, progressKey] = [performance.now(), randomKey()];
  const stopHearing = on("tools.step", (step) => {
    if (step.progressKey === progressKey)
      useRun.setState(({ steps }) => ({ steps: [...steps, step] }));
  });
  const underWay = request("tools.invoke", { name, args, sessionKey, progressKey });
  useRun.setState({ name, steps: [], underWay }, true);
  const result = await underWay.catch(({ code, message }) => ({ error: { code, message } }));
  stopHearing();
  const milliseconds = Math.round(performance.now() - started);
  useRun.setState({ underWay: undefined, result, milliseconds });
}

export function Tools() {
  const { answer, error, refresh } = useAnswer("tools.schemas");
  const [name, setName] = useState<string>();
  const work = useRef<HTMLDivElement>(null);
  if (error) return <Failed title="The tools could not be listed" cause={error} retry={refresh} />;
  const tool = answer?.tools.find((each) => each.name === name) ?? answer?.tools[0];
  if (!tool) return <Loading />;

  function choose(chosen: string) {
    setName(chosen);
    // The last reply may have pushed the form out of view.
    work.current?.scrollTo(0, 0);
  }

  return (
    <div className="tools">
      <ul className="tool-list" aria-label="Tools">
        {answer?.tools.map((each) => (
          <li key={each.name}>
            <button
              type="button"
              className="quiet"
              aria-current={each === tool}
              onClick={() => choose(each.name)}
            >
              {each.name}
            </button>
          </li>
        ))}
      </ul>
      <div ref={work} className="tool-work">
        <ToolForm key={tool.name} tool={tool} />
        <Output />
      </div>
    </div>
  );
}

function ToolForm({ tool }: { tool: ToolInfo }) {
  const [args, setArgs] = useState<Values>({});
  const current = usePanes((state) => state.sessionKey);
  const sessionKey = useSession(current)?.key;
  const environmentId = useAttachedId(current);
  const mayRun = useMay("write");
  const busy = useRun((run) => !!run.underWay);
  const nameOf = useEnvironmentNames();

  return (
    <Form className="stack" submit={() => busy || invoke(tool.name, args, sessionKey)}>
      <h2>{tool.name}</h2>
      <p className="muted verbatim">{tool.description}</p>
      <SchemaFields schema={tool.inputSchema} values={args} change={setArgs} />
      <div className="row">
        <button type="submit" className="primary" disabled={!mayRun} aria-disabled={busy}>
          <Play /> Run
        </button>
        <span className="muted">
          {mayRun
            ? environmentId && `In the environment ${nameOf(environmentId)}`
            : needsAccess("Running a tool", "write")}
        </span>
      </div>
    </Form>
  );
}

function Output() {
  const { name, steps, underWay, result, milliseconds } = useRun();
  const { output, error } = result ?? {};
  const section = useRef<HTMLElement>(null);
  // In a narrow pane it lies below the form.
  useEffect(() => {
    if (underWay || result) section.current?.scrollIntoView({ block: "nearest" });
  }, [underWay, result]);
  return (
    <section
      ref={section}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard
      tabIndex={0}
      className="stack tool-output"
      aria-label="What the model would see"
      aria-live="polite"
    >
      <div className="row">
        <h3 className="grow">What the model would see</h3>
        {result && (
          <small>
            {name} · {milliseconds} ms
          </small>
        )}
        {underWay && (
          <button type="button" className="stop" onClick={() => cancel(underWay)}>
            <Square /> Stop
          </button>
        )}
      </div>
      {!name && <p className="muted">Run a tool, and its reply shows here.</p>}
      {steps.length > 0 && (
        <ol className="progress" aria-label="Steps">
          {steps.map(({ summary, failed }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: steps are only added, at the end
            <li key={index} className="row">
              {failed ? <X role="img" aria-label="Failed" /> : <Check />} {readableLine(summary)}
            </li>
          ))}
        </ol>
      )}
      {underWay && <p className="muted">Running {name}…</p>}
      {error && (
        <pre className="problem">
          {error.code}: {error.message}
        </pre>
      )}
      {output?.content.map((part) =>
        part.type === "text" ? (
          <pre key={part.text}>{part.text}</pre>
        ) : (
          <img
            key={part.data}
            src={`data:${part.mimeType};base64,${part.data}`}
            alt="The tool's screenshot"
          />
        ),
      )}
    </section>
  );
}
