import { Columns2, LoaderCircle, Pencil, Trash2 } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, useState } from "react";
import { sharingOf } from "../chat/Share";
import { ConfirmDialog } from "../controls/ConfirmDialog";
import { IconButton } from "../controls/IconButton";
import { NameDialog } from "../controls/NameDialog";
import { request } from "../gateway/connection";
import type { SessionInfo } from "../gateway/protocol";
import { useAnswer } from "../gateway/useAnswer";
import { linkTo } from "../layout/address";
import { closeConversation, enter, navigate, split, usePanes } from "../layout/panes";
import { leaveSidebar } from "../state/appearance";
import { detachAll } from "../state/attachments";
import { listSessions, useChatRights, useSessions } from "../state/sessions";
import { report } from "../state/toasts";

const DAY = 86_400_000;

function periodOf({ updatedAt }: SessionInfo) {
  const midnight = new Date().setHours(0, 0, 0, 0);
  if (updatedAt >= midnight) return "Today";
  return updatedAt >= midnight - 7 * DAY ? "Past week" : "Earlier";
}

/** The list is one stop for Tab, and these keys move within it. */
function moveByKey(event: KeyboardEvent) {
  const links = [...event.currentTarget.querySelectorAll("a")];
  const at = links.findIndex((link) => link.parentElement?.contains(event.target as Node));
  const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: links.length - 1 }[event.key];
  if (at < 0 || to === undefined) return;
  event.preventDefault();
  links[to]?.focus();
}

export function SessionList({ search }: { search: string }) {
  const { byKey, loaded, hasMore } = useSessions();
  const { answer: found, error } = useAnswer("sessions.list", search ? { search } : null);
  const current = search
    ? found?.sessions.map((each) => (each.key in byKey ? byKey[each.key] : each))
    : Object.values(byKey);
  const sessions = (current ?? [])
    .filter((each) => !!each)
    .sort((a, b) => b.updatedAt - a.updatedAt);
  const none = search ? "No chat matches." : "Your chats will be listed here.";
  const [focused, setFocused] = useState<string>();
  const shown = usePanes((state) => state.sessionKey);
  const keys = sessions.map(({ key }) => key);
  const tabStop = [focused, shown].find((key) => key && keys.includes(key)) ?? keys[0];

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys come from its links
    <div className="sessions" onKeyDown={moveByKey}>
      {!sessions.length && (
        <p className="muted">{error ?? (loaded && current ? none : "Loading…")}</p>
      )}
      {[...new Set(sessions.map(periodOf))].map((period) => (
        <section key={period}>
          <h2>{period}</h2>
          <ul>
            {sessions
              .filter((session) => periodOf(session) === period)
              .map((session) => (
                <Row
                  key={session.key}
                  session={session}
                  tabIndex={session.key === tabStop ? 0 : -1}
                  onFocus={() => setFocused(session.key)}
                />
              ))}
          </ul>
        </section>
      ))}
      {found?.hasMore && <p className="muted">Older chats match too. Narrow the search.</p>}
      {hasMore && !search && (
        <button type="button" className="quiet" onClick={() => listSessions().catch(report)}>
          Show more
        </button>
      )}
    </div>
  );
}

type RowProps = { session: SessionInfo; tabIndex: number; onFocus: () => void };

function Row({ session, tabIndex, onFocus }: RowProps) {
  const { key, displayName } = session;
  const current = usePanes((state) => state.sessionKey === key);
  const { maySend, mayManage } = useChatRights(key);
  const sharing = sharingOf(session);
  const [asking, setAsking] = useState<"rename" | "delete">();
  const close = () => setAsking(undefined);

  function open(event: MouseEvent) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    leaveSidebar();
    enter(navigate(key));
  }

  const rename = (label: string) => request("sessions.patch", { key, label });

  async function remove() {
    await request("sessions.delete", { key });
    detachAll(key);
    closeConversation(key);
  }

  return (
    <li className="session" onFocus={onFocus}>
      <a
        href={linkTo(key)}
        aria-current={current}
        title={displayName}
        tabIndex={tabIndex}
        onClick={open}
      >
        <span className="clipped grow">{displayName}</span>
        {sharing.isMarked && (
          <span
            className="sharing-mark"
            role="img"
            aria-label={sharing.label}
            title={sharing.label}
          >
            <sharing.icon />
          </span>
        )}
        {session.status === "running" && <LoaderCircle role="img" aria-label="Running" />}
      </a>
      <span className="session-actions">
        <IconButton
          icon={Columns2}
          label="Open beside"
          tabIndex={tabIndex}
          onClick={() => enter(split("right", key))}
        />
        {maySend && (
          <IconButton
            icon={Pencil}
            label="Rename"
            tabIndex={tabIndex}
            onClick={() => setAsking("rename")}
          />
        )}
        {mayManage && (
          <IconButton
            icon={Trash2}
            label="Delete"
            tabIndex={tabIndex}
            onClick={() => setAsking("delete")}
          />
        )}
      </span>
      {asking === "rename" && (
        <NameDialog
          title="Rename chat"
          verb="Rename"
          name={displayName}
          run={rename}
          close={close}
        />
      )}
      {asking === "delete" && (
        <ConfirmDialog verb="Delete" what="this chat" run={remove} close={close}>
          “{displayName}” and its messages are deleted for everyone. Its environment and files stay.
        </ConfirmDialog>
      )}
    </li>
  );
}
