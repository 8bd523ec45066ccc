import {
  Download,
  File as FileIcon,
  Folder,
  FolderOpen,
  RotateCw,
  Upload as UploadIcon,
  X,
} from "lucide-react";
import { type DragEvent, useEffect, useRef, useState } from "react";
import { Empty, Failed, Loading } from "../controls/Empty";
import { IconButton } from "../controls/IconButton";
import type { FileInfo } from "../gateway/protocol";
import { on } from "../gateway/socket";
import { useAnswer } from "../gateway/useAnswer";
import type { PaneProps } from "../layout/kinds";
import { useAttachedId } from "../state/environments";
import { report } from "../state/toasts";
import { download, type Upload, useUploads } from "./transfers";
import { WhenAvailable } from "./WhenAvailable";

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function sizeOf(bytes: number) {
  const power = Math.min(Math.floor(Math.log10(bytes || 1) / 3), 3);
  return `${Number((bytes / 1000 ** power).toFixed(1))} ${["B", "kB", "MB", "GB"][power]}`;
}

export function Files({ params }: PaneProps) {
  return (
    <WhenAvailable environmentId={useAttachedId(params.sessionKey)}>
      {({ id }) => <Workspace environmentId={id} />}
    </WhenAvailable>
  );
}

function Workspace({ environmentId }: { environmentId: string }) {
  const [folder, setFolder] = useState<string[]>([]);
  const [hovering, setHovering] = useState(false);
  const { answer, error, refresh } = useAnswer("files.list", {
    environmentId,
    path: folder.join("/") || undefined,
  });
  const { uploads, add, forget, replace } = useUploads(environmentId, refresh);
  const picker = useRef<HTMLInputElement>(null);
  // A turn that has ended may have left files.
  useEffect(() => on("chat", ({ state }) => state !== "delta" && refresh()), [refresh]);

  function onDrag(event: DragEvent) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    setHovering(event.type === "dragover");
    if (event.type === "drop") add(folder, [...event.dataTransfer.files]);
  }

  function open({ name, kind }: FileInfo) {
    if (kind === "folder") setFolder([...folder, name]);
    else download(environmentId, [...folder, name].join("/")).catch(report);
  }

  return (
    <section
      className={hovering ? "files hovering" : "files"}
      aria-label="Workspace files"
      onDragOver={onDrag}
      onDragLeave={onDrag}
      onDrop={onDrag}
    >
      <div className="toolbar">
        <div className="crumbs grow">
          {["Workspace", ...folder].map((name, depth) => (
            <button
              key={folder.slice(0, depth).join("/")}
              type="button"
              className="quiet"
              onClick={() => setFolder(folder.slice(0, depth))}
            >
              {name}
            </button>
          ))}
        </div>
        <IconButton icon={RotateCw} label="Refresh" onClick={refresh} />
        <button type="button" onClick={() => picker.current?.click()}>
          <UploadIcon /> Upload
        </button>
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={({ target }) => {
            add(folder, [...(target.files ?? [])]);
            target.value = "";
          }}
        />
      </div>
      <ul className="uploads" aria-label="Uploads">
        {uploads.map((upload) => (
          <Uploading
            key={upload.id}
            upload={upload}
            forget={() => forget(upload)}
            replace={() => replace(upload)}
          />
        ))}
      </ul>
      {error && <Failed title="This folder could not be read" cause={error} retry={refresh} />}
      {!error && (answer ? <Listing {...answer} open={open} /> : <Loading />)}
    </section>
  );
}

function Listing({
  entries,
  truncated,
  open,
}: {
  entries: FileInfo[];
  truncated: boolean;
  open: (entry: FileInfo) => void;
}) {
  if (!entries.length) {
    return (
      <Empty icon={FolderOpen} title="This folder is empty">
        <p>Drop files here to give them to the agent.</p>
      </Empty>
    );
  }
  return (
    <ul className="listing" aria-label="Files">
      {entries.map((entry) => (
        <li key={entry.name}>
          <button
            type="button"
            className="quiet"
            disabled={entry.kind === "other"}
            onClick={() => open(entry)}
          >
            {entry.kind === "folder" ? <Folder /> : <FileIcon />}
            <span className="unseen">{entry.kind === "folder" ? "Open" : "Download"}</span>
            <span className="grow clipped">{entry.name}</span>
            {entry.kind === "file" && <Download className="on-hover" />}
            <small className="size">{entry.kind === "file" && sizeOf(entry.size)}</small>
            <small className="modified">{when.format(entry.modifiedAt)}</small>
          </button>
        </li>
      ))}
      {truncated && <li className="muted">This folder holds more than can be listed.</li>}
    </ul>
  );
}

function Uploading({
  upload: { file, sent, exists, error },
  forget,
  replace,
}: {
  upload: Upload;
  forget: () => void;
  replace: () => void;
}) {
  return (
    <li className="row">
      <span className="grow clipped">{file.name}</span>
      {error && (
        <span className="problem" role="alert">
          {error}
        </span>
      )}
      {exists && (
        <>
          <span className="muted">is already there</span>
          <button type="button" onClick={replace}>
            Replace
          </button>
        </>
      )}
      {error || exists ? (
        <IconButton icon={X} label="Dismiss" onClick={forget} />
      ) : (
        <progress aria-label={`Uploading ${file.name}`} value={sent} max={file.size || 1} />
      )}
    </li>
  );
}
