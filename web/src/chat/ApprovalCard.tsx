import { ShieldQuestion } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { request } from "../gateway/connection";
import type { ApprovalInfo, Decision } from "../gateway/protocol";
import { navigate } from "../layout/panes";
import { useSession } from "../state/sessions";
import { report } from "../state/toasts";
import { withMarksShown } from "./readable";

const CHOICES: [Decision, string][] = [
  ["deny", "Deny"],
  ["allow-always", "Always allow"],
  ["allow-once", "Allow once"],
];

export function ApprovalCard({
  approval,
  namesChat,
}: {
  approval: ApprovalInfo;
  namesChat?: boolean;
}) {
  const { id, presentation: asked, sourceSessionKey } = approval;
  const session = useSession(sourceSessionKey ?? "");
  const title =
    asked.kind === "exec" ? `Run this command on ${asked.host}?` : withMarksShown(asked.title);
  const onceLabel = asked.kind === "plugin" && asked.toolName === "reach" && "Allow until it stops";
  // The second click of a double-click would land on the next card.
  const decide = (decision: Decision, clicks: number) =>
    clicks < 2 && request("approval.resolve", { id, decision }).catch(report);

  return (
    <fieldset className="approval card attention" aria-label={`Approval: ${title}`}>
      <div className="card-title">
        <ShieldQuestion /> {title}
      </div>
      {asked.kind === "exec" ? (
        <Command text={withMarksShown(asked.commandText)} />
      ) : (
        <p className="verbatim">{asked.description}</p>
      )}
      {namesChat && session && (
        <button type="button" className="link" onClick={() => navigate(session.key)}>
          <span className="clipped">From “{session.displayName}”</span>
        </button>
      )}
      <div className="row end">
        {CHOICES.filter(([decision]) => asked.allowedDecisions.includes(decision)).map(
          ([decision, label]) => (
            <button
              key={decision}
              type="button"
              className={decision === "allow-once" ? "primary" : ""}
              onClick={({ detail }) => decide(decision, detail)}
            >
              {(decision === "allow-once" && onceLabel) || label}
            </button>
          ),
        )}
      </div>
    </fieldset>
  );
}

/** Nobody should approve a command while taking its top for all of it. */
function Command({ text }: { text: string }) {
  const box = useRef<HTMLPreElement>(null);
  const [overflows, setOverflows] = useState(false);
  useEffect(() => {
    const pre = box.current;
    if (!pre) return;
    const observer = new ResizeObserver(() => setOverflows(pre.scrollHeight > pre.clientHeight));
    observer.observe(pre);
    return () => observer.disconnect();
  }, []);
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard */}
      <pre ref={box} tabIndex={0}>
        {text}
      </pre>
      {overflows && <strong>There is more. Scroll the command to read all of it.</strong>}
    </>
  );
}
