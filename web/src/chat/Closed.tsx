import { Lock, Trash2 } from "lucide-react";
import { Empty } from "../controls/Empty";
import { closeConversation, enter, navigate, newSessionKey } from "../layout/panes";
import { moveAttachments } from "../state/attachments";
import { useDraft, writeDraft } from "../state/drafts";
import { useChatRights } from "../state/sessions";

/** Stands in for a chat that cannot be opened, and for its panels. */
export function Closed({ sessionKey }: { sessionKey: string }) {
  const draft = useDraft(sessionKey);
  if (!useChatRights(sessionKey).isDeleted) {
    return (
      <Empty icon={Lock} title="This chat is not shared with you">
        <p>It opens here as soon as its maker shares it.</p>
      </Empty>
    );
  }

  function startAnew() {
    const key = newSessionKey();
    writeDraft(key, draft);
    writeDraft(sessionKey, "");
    moveAttachments(sessionKey, key);
    enter(navigate(key));
    closeConversation(sessionKey);
  }

  return (
    <Empty icon={Trash2} title="This chat was deleted">
      <p>Its environment and files are still there.{draft && " What you were typing is kept."}</p>
      <button type="button" className="primary" onClick={startAnew}>
        Start a new chat
      </button>
    </Empty>
  );
}
