import "@xterm/xterm/css/xterm.css";
import { FitAddon } from "@xterm/addon-fit";
import { Terminal as Xterm } from "@xterm/xterm";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { request, useOnline } from "../gateway/connection";
import type { PaneProps } from "../layout/kinds";
import { useAttachedId } from "../state/environments";
import { useSession } from "../state/sessions";
import { remember } from "../state/tabStorage";
import { report } from "../state/toasts";
import { joinShell, type ShellState } from "./shell";
import { WhenAvailable } from "./WhenAvailable";

export default function Terminal({ params: { sessionKey } }: PaneProps) {
  return (
    <WhenAvailable environmentId={useAttachedId(sessionKey)}>
      {({ id }) => <Shell sessionKey={sessionKey} environmentId={id} />}
    </WhenAvailable>
  );
}

function useXterm() {
  const box = useRef<HTMLDivElement>(null);
  const [terminal, setTerminal] = useState<Xterm>();
  useEffect(() => {
    const element = box.current;
    if (!element) return;
    const { fontFamily, color, backgroundColor } = getComputedStyle(element);
    const theme = { foreground: color, background: backgroundColor };
    const xterm = new Xterm({
      fontFamily,
      fontSize: 13,
      scrollback: 10_000,
      minimumContrastRatio: 4.5,
      theme,
    });
    const fitter = new FitAddon();
    xterm.loadAddon(fitter);
    xterm.open(element);
    // A pane that is out of view has no size, and the shell should keep its own.
    const fit = () => element.clientHeight && fitter.fit();
    const observer = new ResizeObserver(fit);
    observer.observe(element);
    fit();
    // Only if the person opened this pane: the agent may not take the caret from a message.
    if (document.activeElement?.contains(element) && document.activeElement !== document.body)
      xterm.focus();
    setTerminal(xterm);
    return () => {
      observer.disconnect();
      xterm.dispose();
    };
  }, []);
  return { box, terminal };
}

function Shell({ sessionKey, environmentId }: { sessionKey: string; environmentId: string }) {
  const { box, terminal } = useXterm();
  const [state, setState] = useState<ShellState>({ is: "connecting" });
  const [round, setRound] = useState(0);
  const online = useOnline();
  const storedKey = useSession(sessionKey)?.key;
  const slot = `terminal.${sessionKey}.${environmentId}`;
  const join = useEffectEvent((xterm: Xterm) => joinShell(xterm, slot, storedKey, setState));

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new round starts a new shell
  useEffect(() => (terminal && online ? join(terminal) : undefined), [terminal, online, round]);

  function startAgain() {
    setRound(round + 1);
    terminal?.focus();
  }

  async function end(sessionId: string) {
    await request("terminal.close", { sessionId });
    remember(slot, undefined);
    setState({ is: "ended", why: "The shell ended." });
  }

  return (
    <>
      <div className="toolbar">
        <strong className="clipped">{environmentId}</strong>
        <span className="grow clipped muted" role="status">
          {state.is === "ended"
            ? state.why
            : (state.is === "connecting" || !online) && "Connecting…"}
        </span>
        {state.is === "running" && (
          <button
            type="button"
            className="quiet"
            onClick={() => end(state.sessionId).catch(report)}
          >
            End the shell
          </button>
        )}
        {state.is === "ended" && (
          <button type="button" onClick={startAgain}>
            New shell
          </button>
        )}
      </div>
      <div className="terminal-frame">
        <div ref={box} className="terminal-box" />
      </div>
    </>
  );
}
