// The files that will go with the next message, and the three ways to add one.
import { File as FileIcon, Paperclip, TriangleAlert, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { IconButton } from "../controls/IconButton";
import { sizeOf } from "../panels/wording";
import { attach, detach, isLost, useAttachments } from "../state/attachments";
import { report } from "../state/toasts";

type Props = { sessionKey: string };

function attachAll(sessionKey: string, files: Iterable<File>) {
  for (const file of files) attach(sessionKey, file).catch(report);
}

/** Its whole pane also takes files that are dropped or pasted. */
export function AttachButton({ sessionKey }: Props) {
  const chooser = useRef<HTMLInputElement>(null);
  const [hovering, setHovering] = useState(false);

  useEffect(() => {
    const pane = chooser.current?.closest<HTMLElement>(".pane");
    const listening = new AbortController();
    const options = { signal: listening.signal };
    function onDrag(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setHovering(event.type === "dragover");
      if (event.type === "drop") attachAll(sessionKey, event.dataTransfer.files);
    }
    function onPaste(event: ClipboardEvent) {
      const { files = [], types = [] as readonly string[] } = event.clipboardData ?? {};
      // Cells copied from a spreadsheet come with a picture of themselves.
      if (!files.length || (types.includes("text/plain") && types.includes("text/html"))) return;
      event.preventDefault();
      attachAll(sessionKey, files);
    }
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      pane?.addEventListener(type, onDrag, options);
    }
    pane?.addEventListener("paste", onPaste, options);
    return () => listening.abort();
  }, [sessionKey]);

  return (
    <>
      <IconButton icon={Paperclip} label="Attach files" onClick={() => chooser.current?.click()} />
      <input
        ref={chooser}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          attachAll(sessionKey, target.files ?? []);
          target.value = "";
        }}
      />
      {hovering && <span className="drop-hint">Drop to attach</span>}
    </>
  );
}

export function Attachments({ sessionKey }: Props) {
  const attached = useAttachments(sessionKey);
  if (!attached.length) return null;
  return (
    <ul className="chat-files" aria-label="Attachments">
      {attached.map((each) => (
        <li key={each.id}>
          <span className="chat-file">
            {isLost(each) ? <TriangleAlert /> : <FileIcon />}
            <span className="clipped">{each.fileName}</span>
            <small>{isLost(each) ? "Lost in a reload" : sizeOf(each.size)}</small>
          </span>
          <IconButton
            icon={X}
            label={`Remove ${each.fileName}`}
            onClick={({ currentTarget }) => {
              currentTarget.closest(".composer")?.querySelector("textarea")?.focus();
              detach(sessionKey, each);
            }}
          />
        </li>
      ))}
    </ul>
  );
}
