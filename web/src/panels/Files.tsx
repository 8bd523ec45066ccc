import { FolderPlus, RotateCw, Upload as UploadIcon } from "lucide-react";
import { type DragEvent, useEffect, useRef, useState } from "react";
import { ConfirmDialog } from "../controls/ConfirmDialog";
import { Failed, Loading } from "../controls/Empty";
import { IconButton } from "../controls/IconButton";
import { NameDialog } from "../controls/NameDialog";
import { request } from "../gateway/connection";
import type { FileInfo } from "../gateway/protocol";
import { useAnswer } from "../gateway/useAnswer";
import { useWatched } from "../layout/inView";
import type { PaneProps } from "../layout/kinds";
import { useAttachedId } from "../state/environments";
import { report } from "../state/toasts";
import { type Change, Listing } from "./Listing";
import { download, pathOf, upload, useUploads } from "./transfers";
import { Uploads } from "./Uploads";
import { WhenAvailable } from "./WhenAvailable";
import { legible } from "./wording";

const REFRESH_MS = 2000;

type Question = { is: "folder" } | Change;

export function Files({ params }: PaneProps) {
  return (
    <WhenAvailable environmentId={useAttachedId(params.sessionKey)}>
      {({ id }) => <Workspace environmentId={id} />}
    </WhenAvailable>
  );
}

/** Apps, commands and other people change it too, and none of them says so. */
function useFolder(environmentId: string, path: string) {
  const listing = useAnswer("files.list", { environmentId, path });
  const { answer, refresh } = listing;
  const watched = useWatched();
  useEffect(() => {
    if (!watched || !answer) return;
    const timer = setTimeout(refresh, REFRESH_MS);
    return () => clearTimeout(timer);
  }, [watched, answer, refresh]);
  useEffect(
    () => useUploads.subscribe((now, before) => now.arrived !== before.arrived && refresh()),
    [refresh],
  );
  return listing;
}

/** While they show here, they need no banner. */
function useUploadsTo(environmentId: string) {
  const watched = useWatched();
  useEffect(() => {
    if (!watched) return;
    const panel = { environmentId };
    useUploads.setState(({ inView }) => ({ inView: [...inView, panel] }));
    return () =>
      useUploads.setState(({ inView }) => ({ inView: inView.filter((each) => each !== panel) }));
  }, [watched, environmentId]);
  return useUploads(({ uploads }) => uploads).filter(
    (each) => each.environmentId === environmentId,
  );
}

function Workspace({ environmentId }: { environmentId: string }) {
  const [folder, setFolder] = useState<string[]>([]);
  const [hovering, setHovering] = useState(false);
  const [question, setQuestion] = useState<Question>();
  const { answer, error, refresh } = useFolder(environmentId, pathOf(...folder));
  const uploads = useUploadsTo(environmentId);
  const picker = useRef<HTMLInputElement>(null);

  function onDrag(event: DragEvent) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    setHovering(event.type === "dragover");
    if (event.type === "drop") upload(environmentId, folder, [...event.dataTransfer.files]);
  }

  function open({ name, kind }: FileInfo) {
    if (kind === "folder") setFolder([...folder, name]);
    else download(environmentId, pathOf(...folder, name)).catch(report);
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
              {legible(name)}
            </button>
          ))}
        </div>
        <IconButton icon={RotateCw} label="Refresh" onClick={refresh} />
        <IconButton
          icon={FolderPlus}
          label="New folder"
          onClick={() => setQuestion({ is: "folder" })}
        />
        <button type="button" onClick={() => picker.current?.click()}>
          <UploadIcon /> Upload
        </button>
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={({ target }) => {
            upload(environmentId, folder, [...(target.files ?? [])]);
            target.value = "";
          }}
        />
      </div>
      <Uploads uploads={uploads} />
      {error && <Failed title="This folder could not be read" cause={error} retry={refresh} />}
      {!error && (answer ? <Listing {...answer} open={open} ask={setQuestion} /> : <Loading />)}
      {question && (
        <Asking
          question={question}
          environmentId={environmentId}
          folder={folder}
          close={() => {
            setQuestion(undefined);
            refresh();
          }}
        />
      )}
    </section>
  );
}

type AskingProps = {
  question: Question;
  environmentId: string;
  folder: string[];
  close: () => void;
};

function Asking({ question, environmentId, folder, close }: AskingProps) {
  const at = (name: string) => ({ environmentId, path: pathOf(...folder, name) });
  if (question.is === "folder") {
    const make = (name: string) => request("files.makeFolder", at(name));
    return <NameDialog title="New folder" verb="Create" run={make} close={close} />;
  }
  const { name, kind } = question.entry;
  const shown = legible(name);
  if (question.is === "rename") {
    const move = (to: string) => request("files.move", { ...at(name), to: at(to).path });
    return (
      <NameDialog title={`Rename ${shown}`} verb="Rename" name={shown} run={move} close={close} />
    );
  }
  const remove = () => request("files.delete", at(name));
  return (
    <ConfirmDialog verb="Delete" what={shown} run={remove} close={close}>
      {kind === "folder" && "All that is in it goes too. "}This cannot be undone.
    </ConfirmDialog>
  );
}
