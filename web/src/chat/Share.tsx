// Who can see a chat, and who can take part in it.
import { Eye, Lock, UserRound, Users } from "lucide-react";
import { useState } from "react";
import { Dialog } from "../controls/Dialog";
import { useChoice } from "../controls/useChoice";
import { request } from "../gateway/connection";
import type { SessionInfo } from "../gateway/protocol";
import { useAnswer } from "../gateway/useAnswer";
import { useAttachedId, useEnvironmentNames } from "../state/environments";
import { storeSession, useChatRights, useSession } from "../state/sessions";
import { report } from "../state/toasts";

type Visibility = SessionInfo["visibility"];

const VISIBILITIES = {
  draft: { icon: Lock, label: "Private", about: "Only its maker, its members and admins see it." },
  "read-only": { icon: Eye, label: "Read-only", about: "Everyone can read it and watch it work." },
  shared: { icon: Users, label: "Shared", about: "Everyone can read it and take part." },
};

/** One's own private chats are the rule, and go unmarked in the list. */
export function sharingOf({ visibility, memberCount, sharingRole }: Partial<SessionInfo> = {}) {
  if (visibility && visibility !== "draft") return { ...VISIBILITIES[visibility], isMarked: true };
  if (memberCount) return { icon: UserRound, label: "Members only", isMarked: true };
  const isMarked = sharingRole === "admin";
  return { icon: Lock, label: isMarked ? "Another’s private chat" : "Private", isMarked };
}

export function Share({ sessionKey }: { sessionKey: string }) {
  const session = useSession(sessionKey);
  const { mayManage } = useChatRights(sessionKey);
  const [open, setOpen] = useState(false);
  const { icon: Icon, label } = sharingOf(session);
  if (!session && !mayManage) return null;
  return (
    <>
      <button
        type="button"
        className="quiet panel-toggle"
        title={`Sharing: ${label}`}
        aria-label={`Sharing: ${label}`}
        aria-haspopup="dialog"
        onClick={() => storeSession(sessionKey).then(() => setOpen(true), report)}
      >
        <Icon />
        <span>{label}</span>
      </button>
      {open && session && <SharingDialog session={session} close={() => setOpen(false)} />}
    </>
  );
}

function SharingDialog({ session, close }: { session: SessionInfo; close: () => void }) {
  const sessionKey = session.key;
  const { mayManage } = useChatRights(sessionKey);
  const environmentId = useAttachedId(sessionKey);
  const nameOf = useEnvironmentNames();
  const { answer, error, refresh } = useAnswer("session.members.list", { sessionKey });
  const [problem, setProblem] = useState<Error>();
  const others = answer?.identities.filter(({ id }) => id !== answer.owner?.id) ?? [];
  const members = new Set(answer?.members.map(({ identityId }) => identityId));

  function settle() {
    setProblem(undefined);
    refresh();
  }

  const visibility = useChoice(session.visibility, (chosen) =>
    request("session.visibility.set", { sessionKey, visibility: chosen }).then(settle, setProblem),
  );
  const admit = (identityId: string, isMember: boolean) =>
    request(isMember ? "session.members.add" : "session.members.remove", {
      sessionKey,
      identityId,
    }).then(settle, setProblem);

  return (
    <Dialog title="Sharing" close={close}>
      {answer?.owner && session.sharingRole !== "owner" && (
        <p className="muted">This chat is {answer.owner.label}’s.</p>
      )}
      <fieldset className="choices" disabled={!mayManage} {...visibility.keys}>
        <legend>Who can see it</legend>
        {Object.entries(VISIBILITIES).map(([value, { icon: Icon, label, about }]) => (
          <label key={value} className="row">
            <input
              type="radio"
              name="visibility"
              checked={visibility.value === value}
              onChange={() => visibility.choose(value as Visibility)}
            />
            <Icon />
            <span className="grow">
              {label} <small>{about}</small>
            </span>
          </label>
        ))}
        {visibility.confirm}
      </fieldset>
      <fieldset className="choices members" disabled={!mayManage}>
        <legend>Members, who can always take part</legend>
        {others.map(({ id, label }) => (
          <label key={id} className="row">
            <input
              type="checkbox"
              checked={members.has(id)}
              onChange={(event) => admit(id, event.target.checked)}
            />
            {label}
          </label>
        ))}
        {answer && !others.length && (
          <small>{mayManage ? "Nobody else has access to this Gateway." : "None."}</small>
        )}
      </fieldset>
      {!mayManage && <p className="muted">Only its maker or an admin can change this.</p>}
      <p className="muted">
        Whoever takes part can use the environment{" "}
        <strong>{environmentId && nameOf(environmentId)}</strong>, with all its files and sign-ins.
      </p>
      {(problem || error) && (
        <p className="problem" role="alert">
          {problem?.message ?? error}
        </p>
      )}
    </Dialog>
  );
}
