import { useChoice } from "../controls/useChoice";
import { useConnection, useMay } from "../gateway/connection";
import { KINDS, PANELS, type Panel } from "../layout/kinds";
import { enter, hidePanel, panelId, showPanel, usePanes } from "../layout/panes";
import { useAppearance } from "../state/appearance";
import {
  useAttachedId,
  useEnvironment,
  useEnvironmentNames,
  useEnvironments,
  useMayAttach,
} from "../state/environments";
import { attachEnvironment, useChatRights, useSession } from "../state/sessions";
import { Share } from "./Share";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const dollars = (amount: number) => `$${amount.toFixed(amount < 0.1 ? 4 : 2)}`;

export function ChatBar({ sessionKey }: { sessionKey: string }) {
  const { inputTokens = 0, outputTokens = 0, cost } = useSession(sessionKey) ?? {};
  const model = useConnection((state) => state.model);
  return (
    <div className="toolbar">
      <EnvironmentChoice sessionKey={sessionKey} />
      <span className="grow clipped muted">
        {inputTokens + outputTokens > 0 && (
          <span
            title={`${inputTokens} in, ${outputTokens} out${model ? `. The model is ${model}.` : ""}`}
          >
            {compact.format(inputTokens + outputTokens)} tokens
            {cost ? `, about ${dollars(cost)}` : ""}
          </span>
        )}
      </span>
      <Share sessionKey={sessionKey} />
      {PANELS.map((panel) => (
        <PanelToggle key={panel} panel={panel} sessionKey={sessionKey} />
      ))}
    </div>
  );
}

function EnvironmentChoice({ sessionKey }: { sessionKey: string }) {
  const environments = useEnvironments((state) => state.environments);
  const attached = useAttachedId(sessionKey);
  const status = useEnvironment(attached)?.status ?? "unavailable";
  const { mayManage } = useChatRights(sessionKey);
  const attachable = environments.filter(useMayAttach());
  const { value, choose, keys, confirm } = useChoice(attached ?? "", (id) =>
    attachEnvironment(sessionKey, id),
  );
  const nameOf = useEnvironmentNames();
  if (!attached) return null;
  return (
    <span
      className="environment-choice"
      title={`This chat works in the environment ${nameOf(attached)}`}
    >
      <span className={`dot ${status}`} />
      <select
        className="quiet"
        aria-label="Environment"
        value={value}
        disabled={!mayManage}
        onChange={(event) => choose(event.target.value)}
        {...keys}
      >
        {[...new Set([...attachable.map(({ id }) => id), attached])].map((id) => (
          <option key={id} value={id}>
            {nameOf(id)}
          </option>
        ))}
      </select>
      {confirm}
    </span>
  );
}

function PanelToggle({ panel, sessionKey }: { panel: Panel; sessionKey: string }) {
  const { icon: Icon, title, scope } = KINDS[panel];
  const pane = usePanes(({ panes }) => panes.find(({ id }) => id === panelId(panel, sessionKey)));
  const { maySend } = useChatRights(sessionKey);
  if (!useMay(scope) || !maySend) return null;
  function toggle() {
    const inFront = pane?.api.isVisible && !useAppearance.getState().narrow;
    if (inFront) hidePanel(panel, sessionKey);
    else if (pane) pane.api.setActive();
    else enter(showPanel(panel, sessionKey));
  }
  return (
    <button
      type="button"
      className="quiet panel-toggle"
      title={title}
      aria-label={title}
      aria-pressed={!!pane}
      onClick={toggle}
    >
      <Icon />
      <span>{title}</span>
    </button>
  );
}
