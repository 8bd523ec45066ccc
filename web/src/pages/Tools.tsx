import { Play } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { Failed, Loading } from "../controls/Empty";
import { Form } from "../controls/Form";
import { request, useMay } from "../gateway/connection";
import type { InvokeResult, ToolInfo } from "../gateway/protocol";
import { useAnswer } from "../gateway/useAnswer";
import { usePanes } from "../layout/panes";
import { useAttachedId } from "../state/environments";
import { useSession } from "../state/sessions";
import { SchemaFields, type Values } from "./SchemaFields";

type Run = { name: string; result: InvokeResult; milliseconds: number };

export function Tools() {
  const { answer, error, refresh } = useAnswer("tools.schemas");
  const [name, setName] = useState<string>();
  // Kept across tools, since one's reply holds the IDs that the next one takes.
  const [run, setRun] = useState<Run>();
  if (error) return <Failed title="The tools could not be listed" cause={error} retry={refresh} />;
  const tool = answer?.tools.find((each) => each.name === name) ?? answer?.tools[0];
  if (!tool) return <Loading />;

  return (
    <div className="tools">
      <ul className="tool-list" aria-label="Tools">
        {answer?.tools.map((each) => (
          <li key={each.name}>
            <button
              type="button"
              className="quiet"
              aria-current={each === tool}
              onClick={() => setName(each.name)}
            >
              {each.name}
            </button>
          </li>
        ))}
      </ul>
      <div className="tool-work">
        <ToolForm key={tool.name} tool={tool} onRun={setRun} />
        <Output run={run} />
      </div>
    </div>
  );
}

function ToolForm({ tool, onRun }: { tool: ToolInfo; onRun: (run: Run) => void }) {
  const [args, setArgs] = useState<Values>({});
  const current = usePanes((state) => state.sessionKey);
  const sessionKey = useSession(current)?.key;
  const environmentId = useAttachedId(current);
  const mayRun = useMay("write");

  async function invoke() {
    const started = performance.now();
    const result = await request("tools.invoke", { name: tool.name, args, sessionKey });
    onRun({ name: tool.name, result, milliseconds: Math.round(performance.now() - started) });
  }

  return (
    <Form className="stack" submit={invoke}>
      <h2>{tool.name}</h2>
      <p className="muted verbatim">{tool.description}</p>
      <SchemaFields schema={tool.inputSchema} values={args} change={setArgs} />
      <div className="row">
        <button type="submit" className="primary" disabled={!mayRun}>
          <Play /> Run
        </button>
        <span className="muted">
          {mayRun
            ? environmentId && `In the environment ${environmentId}`
            : "Running a tool needs the operator.write scope."}
        </span>
      </div>
    </Form>
  );
}

function Output({ run }: { run?: Run }) {
  const { output, error } = run?.result ?? {};
  const section = useRef<HTMLElement>(null);
  // In a narrow pane it lies below the form.
  useEffect(() => {
    if (run) section.current?.scrollIntoView({ block: "nearest" });
  }, [run]);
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
        {run && (
          <small>
            {run.name} · {run.milliseconds} ms
          </small>
        )}
      </div>
      {!run && <p className="muted">Run a tool, and its reply shows here.</p>}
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
