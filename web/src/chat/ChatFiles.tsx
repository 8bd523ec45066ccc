// The workspace files that a message holds. A file's content is only ever shown as plain data.
import { Download, File as FileIcon } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Dialog } from "../controls/Dialog";
import { Loading } from "../controls/Empty";
import { IconButton } from "../controls/IconButton";
import { request } from "../gateway/connection";
import type { ChatFile, ChatFileParams, FilePreview, MessageInfo } from "../gateway/protocol";
import { useAnswer } from "../gateway/useAnswer";
import { save } from "../panels/transfers";
import { legible, sizeOf } from "../panels/wording";
import { report } from "../state/toasts";

const FIRST = 8;
const CHANGED = "This file has changed since that message, and this is how it is now.";

const nameOf = ({ path }: ChatFile) => legible(path);

async function download(which: ChatFileParams) {
  const { url, hasChanged } = await request("chat.file.download", which);
  save(url);
  if (hasChanged) report(new Error(CHANGED));
}

export function ChatFiles({ message, sessionKey }: { message: MessageInfo; sessionKey: string }) {
  const { files = [], moreFiles } = message;
  const [showsAll, setShowsAll] = useState(false);
  if (!files.length) return null;
  const folded = !showsAll && files.length > FIRST + 1;
  return (
    <ul className="chat-files" aria-label="Files">
      {files.slice(0, folded ? FIRST : undefined).map((file, index) => {
        const which = { sessionKey, messageId: message.id, index };
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: that is how a file is named
          <li key={index}>
            <OpenFile file={file} which={which} className="chat-file">
              <FileIcon />
              <span className="clipped">{nameOf(file)}</span>
              <small>{sizeOf(file.size)}</small>
            </OpenFile>
            <IconButton
              icon={Download}
              label={`Download ${nameOf(file)}`}
              onClick={() => download(which).catch(report)}
            />
          </li>
        );
      })}
      {(folded || moreFiles) && (
        <li className="more muted">
          {folded ? (
            <button type="button" className="link" onClick={() => setShowsAll(true)}>
              Show {files.length - FIRST} more
            </button>
          ) : (
            `${moreFiles} more are in the workspace`
          )}
        </li>
      )}
    </ul>
  );
}

type Props = { file: ChatFile; which: ChatFileParams };

export function OpenFile({
  className,
  children,
  ...props
}: Props & { className: string; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  const title = `Preview ${nameOf(props.file)}`;
  return (
    <>
      <button type="button" className={className} title={title} onClick={() => setOpen(true)}>
        {children}
      </button>
      {open && <FileDialog {...props} close={() => setOpen(false)} />}
    </>
  );
}

function FileDialog({ file, which, close }: Props & { close: () => void }) {
  const { answer, error } = useAnswer("chat.file.preview", which);
  return (
    <Dialog
      title={nameOf(file)}
      close={close}
      dismissal="Close"
      action={{ label: "Download", run: () => download(which) }}
    >
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard */}
      <section className="viewer" aria-label="Preview" tabIndex={0}>
        {answer ? <Content preview={answer} /> : error ? <p role="alert">{error}</p> : <Loading />}
      </section>
      {answer?.isPartial && <p className="muted">This is only its first part.</p>}
      {answer?.hasChanged && <p className="muted">{CHANGED}</p>}
    </Dialog>
  );
}

function Content({ preview: { image, text, rows } }: { preview: FilePreview }) {
  if (image) {
    const kind = image.startsWith("/9j/") ? "jpeg" : "png";
    return <img src={`data:image/${kind};base64,${image}`} alt="The file's content" />;
  }
  if (text) return <pre>{text}</pre>;
  if (text === "") return <p>This file is empty.</p>;
  if (!rows.length) return <p>There is no preview of this file. Download it to open it.</p>;
  return (
    <table>
      <tbody>
        {[...rows.entries()].map(([row, cells]) => (
          <tr key={row}>
            <th scope="row">{row + 1}</th>
            {[...cells.entries()].map(([column, cell]) => (
              <td key={column}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
