import { ShieldQuestion } from "lucide-react";
import { request } from "../gateway/connection";
import type { ApprovalInfo, Decision } from "../gateway/protocol";
import { navigate } from "../layout/panes";
import { useSession } from "../state/sessions";
import { report } from "../state/toasts";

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
  const title = asked.kind === "exec" ? `Run this command on ${asked.host}?` : asked.title;
  const onceLabel = asked.kind === "plugin" && asked.toolName === "reach" && "Allow until it stops";
  const decide = (decision: Decision) =>
    request("approval.resolve", { id, decision }).catch(report);

  return (
    <fieldset className="approval card attention" aria-label={`Approval: ${title}`}>
      <div className="card-title">
        <ShieldQuestion /> {title}
      </div>
      {asked.kind === "exec" ? (
        <pre>{asked.commandText}</pre>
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
              onClick={() => decide(decision)}
            >
              {(decision === "allow-once" && onceLabel) || label}
            </button>
          ),
        )}
      </div>
    </fieldset>
  );
}
