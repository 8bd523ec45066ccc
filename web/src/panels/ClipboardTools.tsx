// Text into and out of a desktop, for the person in control.
import { ClipboardPaste, Copy } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { CopyButton } from "../controls/CopyButton";
import { Dialog } from "../controls/Dialog";
import { IconButton } from "../controls/IconButton";
import { request } from "../gateway/connection";
import { cancel } from "../gateway/socket";
import { report } from "../state/toasts";
import { shareClipboard } from "./clipboardKeys";
import type { Control } from "./control";

export function ClipboardTools({ control }: { control: Control }) {
  const { environmentId, element, stream } = control;
  const [pasting, setPasting] = useState(false);
  const [copied, setCopied] = useState<string | null>();
  const underWay = useRef<Promise<unknown>>(undefined);
  const selected = async () => (await request("desktop.copy", { environmentId })).text;

  function paste(text: string, asKeys: boolean) {
    underWay.current = request("desktop.paste", { environmentId, text, asKeys });
    return underWay.current;
  }

  async function copy() {
    const text = await selected();
    try {
      if (text) await navigator.clipboard.writeText(text);
    } catch {
      // There is no clipboard on plain HTTP beyond loopback, and a browser may refuse it.
      setCopied(text);
    }
    return text;
  }

  const share = useEffectEvent((screen: HTMLElement) => shareClipboard(screen, { copy, paste }));
  useEffect(() => share(element), [element]);

  // A dialog gives the focus back as it closes, and the next key is meant for the desktop.
  const fromDesktop = (open: () => void) => () => {
    stream?.focus();
    open();
  };

  function stopPasting() {
    cancel(underWay.current);
    setPasting(false);
  }

  return (
    <>
      <IconButton
        icon={Copy}
        label="Copy text"
        onClick={fromDesktop(() => selected().then(setCopied, report))}
      />
      <IconButton
        icon={ClipboardPaste}
        label="Paste text"
        onClick={fromDesktop(() => setPasting(true))}
      />
      {pasting && (
        <Dialog
          title="Paste into the desktop"
          close={stopPasting}
          action={{ label: "Paste", run: (fields) => paste(String(fields.get("text")), true) }}
        >
          <textarea
            name="text"
            aria-label="Text to paste"
            rows={4}
            required
            autoComplete="off"
            spellCheck={false}
          />
          <small>It is typed where the desktop's caret is. Cancel stops the typing.</small>
        </Dialog>
      )}
      {copied !== undefined && (
        <Dialog title="Copy from the desktop" close={() => setCopied(undefined)}>
          {copied ? (
            <div className="row">
              <textarea
                className="grow"
                aria-label="Selected text"
                rows={6}
                value={copied}
                readOnly
              />
              <CopyButton label="Copy" text={() => copied} />
            </div>
          ) : (
            <p>The app gave no text. Select some in the desktop first.</p>
          )}
        </Dialog>
      )}
    </>
  );
}
