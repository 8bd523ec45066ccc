import { Download, File as FileIcon, Folder, FolderOpen, Pencil, Trash2 } from "lucide-react";
import { Empty } from "../controls/Empty";
import { IconButton } from "../controls/IconButton";
import type { FileInfo } from "../gateway/protocol";
import { dateAndTime, legible, sizeOf } from "./wording";

export type Change = { is: "rename" | "delete"; entry: FileInfo };

export function Listing({
  entries,
  truncated,
  open,
  ask,
}: {
  entries: FileInfo[];
  truncated: boolean;
  open: (entry: FileInfo) => void;
  ask: (change: Change) => void;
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
            <span className="grow clipped" title={legible(entry.name)}>
              {legible(entry.name)}
            </span>
            {entry.kind === "file" && <Download className="on-hover" />}
            <small className="size">{entry.kind === "file" && sizeOf(entry.size)}</small>
            <small className="modified">{dateAndTime(entry.modifiedAt)}</small>
          </button>
          <IconButton
            icon={Pencil}
            label={`Rename ${legible(entry.name)}`}
            onClick={() => ask({ is: "rename", entry })}
          />
          <IconButton
            icon={Trash2}
            label={`Delete ${legible(entry.name)}`}
            onClick={() => ask({ is: "delete", entry })}
          />
        </li>
      ))}
      {truncated && <li className="muted">This folder holds more than can be listed.</li>}
    </ul>
  );
}
