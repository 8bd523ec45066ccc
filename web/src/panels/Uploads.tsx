import { X } from "lucide-react";
import { IconButton } from "../controls/IconButton";
import { forget, sendAgain, type Upload } from "./transfers";
import { legible } from "./wording";

export function Uploads({ uploads }: { uploads: Upload[] }) {
  return (
    <ul className="uploads" aria-label="Uploads">
      {uploads.map((upload) => (
        <Uploading key={upload.id} upload={upload} />
      ))}
    </ul>
  );
}

function Uploading({ upload }: { upload: Upload }) {
  const { file, sent, exists, error } = upload;
  const waits = exists || error;
  return (
    <li className="row wrap">
      <span className="clipped">{legible(file.name)}</span>
      {waits ? (
        <>
          <span className={error ? "problem" : "muted"} role="alert">
            {error ?? "is already there"}
          </span>
          <button type="button" onClick={() => sendAgain(upload)}>
            {exists ? "Replace" : "Try again"}
          </button>
        </>
      ) : (
        <progress aria-label={`Uploading ${file.name}`} value={sent} max={file.size || 1} />
      )}
      <IconButton icon={X} label={`Do not upload ${file.name}`} onClick={() => forget(upload)} />
    </li>
  );
}
