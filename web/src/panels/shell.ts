// Joins an xterm.js terminal to a shell that outlives the page.
import type { Terminal } from "@xterm/xterm";
import { request } from "../gateway/connection";
import { hasCode, on } from "../gateway/socket";
import { recall, remember } from "../state/tabStorage";
import { reportUnlessOffline } from "../state/toasts";

export type ShellState =
  | { is: "connecting" | "choosing" }
  | { is: "running"; sessionId: string }
  | { is: "ended"; why: string };

/** In a slot, it asks for a new shell although others run. */
export const NEW_SHELL = "new";

/** `slot` names where this tab keeps the shell's ID. Returns how to let go, leaving it running. */
export function joinShell(
  terminal: Terminal,
  slot: string,
  sessionKey: string | undefined,
  tell: (state: ShellState) => void,
) {
  let sessionId: string | undefined;
  let left = false;
  let replaying = false;
  let unsent = "";
  let sending = false;
  /** A new shell's first output can overtake the answer that names it. */
  let early: { sessionId: string; data: string }[] | undefined;

  /** One request at a time, so that input keeps its order. */
  async function sendInput() {
    if (sending || !unsent || !sessionId) return;
    const data = unsent;
    unsent = "";
    sending = true;
    await request("terminal.input", { sessionId, data }).catch(reportUnlessOffline);
    sending = false;
    sendInput();
  }

  function sendSize() {
    const { cols, rows } = terminal;
    if (sessionId) request("terminal.resize", { sessionId, cols, rows }).catch(reportUnlessOffline);
  }

  async function reattach(id: string) {
    const { buffer } = await request("terminal.attach", { sessionId: id });
    if (left) return id;
    terminal.reset();
    // The terminal answers queries in the old output, and the shell would take that for typing.
    replaying = true;
    terminal.write(buffer, () => {
      replaying = false;
    });
    return id;
  }

  async function open() {
    early = [];
    const { sessionId: id } = await request("terminal.open", {
      sessionKey,
      cols: terminal.cols,
      rows: terminal.rows,
    });
    remember(slot, id);
    if (left) return id;
    terminal.reset();
    for (const output of early) if (output.sessionId === id) terminal.write(output.data);
    early = undefined;
    return id;
  }

  async function openUnlessOthersRun() {
    const { sessions } = await request("terminal.list", { sessionKey });
    return sessions.length || left ? undefined : open();
  }

  function find(known: string) {
    if (known === NEW_SHELL) return open();
    if (!known) return openUnlessOthersRun();
    return reattach(known).catch((error) =>
      hasCode(error, "NOT_FOUND") ? openUnlessOthersRun() : Promise.reject(error),
    );
  }

  async function join() {
    const id = await find(recall(slot, ""));
    if (left) return;
    if (!id) return tell({ is: "choosing" });
    sessionId = id;
    tell({ is: "running", sessionId });
    sendSize();
    sendInput();
  }

  const typing = terminal.onData((data) => {
    if (!replaying) unsent += data;
    sendInput();
  });
  const resizing = terminal.onResize(sendSize);
  const stopOutput = on("terminal.data", (output) => {
    if (output.sessionId === sessionId) terminal.write(output.data);
    else early?.push(output);
  });
  const stopExit = on("terminal.exit", (exit) => {
    if (exit.sessionId !== sessionId) return;
    sessionId = undefined;
    remember(slot, undefined);
    tell({
      is: "ended",
      why: exit.exitCode ? `The shell ended with status ${exit.exitCode}.` : "The shell ended.",
    });
  });

  tell({ is: "connecting" });
  join().catch((error) => left || tell({ is: "ended", why: error.message }));
  return () => {
    left = true;
    typing.dispose();
    resizing.dispose();
    stopOutput();
    stopExit();
  };
}
