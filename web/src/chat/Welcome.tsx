import { Calculator, Globe, MessageSquare, Monitor, Play } from "lucide-react";
import { Empty } from "../controls/Empty";
import { useConnection, useMay } from "../gateway/connection";
import { chatOf, enter } from "../layout/panes";
import { writeDraft } from "../state/drafts";
import { runRoutine } from "../state/routines";
import { useChatRights } from "../state/sessions";
import { report } from "../state/toasts";
import { ConnectModel } from "./ConnectModel";

const EXAMPLES = [
  [Calculator, "Work out 17% of 2340, and save it in tip.txt"],
  [Monitor, "Show me the desktop, with a terminal below"],
  [Globe, "Make a small web page and show it to me"],
] as const;

export function Welcome({ sessionKey }: { sessionKey: string }) {
  const isAdmin = useMay("admin");
  const isFirstStart = useConnection((state) => !state.model) && isAdmin;
  if (!useChatRights(sessionKey).maySend)
    return <Empty icon={MessageSquare} title="No messages yet" />;

  // Only an admin may open the desktop and a terminal.
  const examples = EXAMPLES.filter(([icon]) => isAdmin || icon !== Monitor);

  function choose(example: string) {
    writeDraft(sessionKey, example);
    enter(chatOf(sessionKey));
  }

  // With one key for each chat, a second click starts nothing.
  const watch = () =>
    runRoutine("calculate-and-note", {}, sessionKey, isAdmin, "example").catch(report);

  return (
    <Empty
      icon={MessageSquare}
      title={isFirstStart ? "Welcome to Deskhand" : "What should the agent do?"}
    >
      <p>It works real desktop apps while you watch, steer or stop it.</p>
      {isFirstStart ? (
        <FirstSteps />
      ) : (
        <div className="examples">
          {examples.map(([Icon, example]) => (
            <button key={example} type="button" onClick={() => choose(example)}>
              <Icon /> {example}
            </button>
          ))}
        </div>
      )}
      <button type="button" className="demonstration" onClick={watch}>
        <Play /> Watch an example
      </button>
      <small>It replays a routine, and needs no model.</small>
    </Empty>
  );
}

function FirstSteps() {
  return (
    <ol className="card stack first-start">
      <li>
        <strong>1. Give the agent a model</strong>
        <small>No model is set. You need a provider's API key, or a server of your own.</small>
        <ConnectModel />
      </li>
      <li>
        <strong>2. Give it a first task</strong>
        <small>Some to try will show here.</small>
      </li>
    </ol>
  );
}
