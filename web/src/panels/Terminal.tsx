import "@xterm/xterm/css/xterm.css";
import { FitAddon } from "@xterm/addon-fit";
import { Terminal as Xterm } from "@xterm/xterm";
import { List, Plus, SquareTerminal } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Failed, Loading } from "../controls/Empty";
import { IconButton } from "../controls/IconButton";
import { request, useOnline } from "../gateway/connection";
import { useAnswer } from "../gateway/useAnswer";
import type { PaneProps } from "../layout/kinds";
import { useAttachedId, useEnvironmentNames } from "../state/environments";
import { useSession } from "../state/sessions";
import { remember } from "../state/tabStorage";
import { report } from "../state/toasts";
import { letterOf } from "./clipboardKeys";
import { joinShell, NEW_SHELL, type ShellState } from "./shell";
import { WhenAvailable } from "./WhenAvailable";
import { dateAndTime } from "./wording";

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
    // What it declines is left to the browser, which then pastes or copies. A Mac has other keys.
    xterm.attachCustomKeyEventHandler((event) => {
      if (!event.ctrlKey || event.altKey || navigator.platform.startsWith("Mac")) return true;
      const letter = letterOf(event);
      return !(letter === "v" || (letter === "c" && xterm.hasSelection()));
    });
    // So that the next Ctrl+C interrupts.
    element.oncopy = () => xterm.clearSelection();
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
  const [listing, setListing] = useState(false);
  const online = useOnline();
  const nameOf = useEnvironmentNames();
  const storedKey = useSession(sessionKey)?.key;
  const slot = `terminal.${sessionKey}.${environmentId}`;
  const join = useEffectEvent((xterm: Xterm) => joinShell(xterm, slot, storedKey, setState));

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new round joins the slot's shell
  useEffect(() => (terminal && online ? join(terminal) : undefined), [terminal, online, round]);

  function show(sessionId: string) {
    remember(slot, sessionId);
    // At once, so that the very next key reaches the shell.
    flushSync(() => {
      setListing(false);
      setState({ is: "connecting" });
      setRound(round + 1);
    });
    terminal?.focus();
  }

  async function end(sessionId: string) {
    await request("terminal.close", { sessionId });
    remember(slot, undefined);
    setState({ is: "ended", why: "The shell ended." });
  }

  const chooses = listing || state.is === "choosing";
  return (
    <>
      <div className="toolbar">
        <IconButton
          icon={List}
          label="Running shells"
          aria-pressed={chooses}
          disabled={state.is === "choosing"}
          onClick={() => setListing(!listing)}
        />
        <strong className="clipped">{nameOf(environmentId)}</strong>
        <span className="grow clipped muted" role="status">
          {state.is === "ended"
            ? state.why
            : (state.is === "connecting" || !online) && "Connecting…"}
        </span>
        {state.is === "running" && !chooses && (
          <button
            type="button"
            className="quiet"
            onClick={() => end(state.sessionId).catch(report)}
          >
            End the shell
          </button>
        )}
        {state.is === "ended" && !chooses && (
          <button type="button" onClick={() => show(NEW_SHELL)}>
            New shell
          </button>
        )}
      </div>
      <div className="terminal-frame">
        <div ref={box} className="terminal-box" inert={chooses} />
        {chooses && (
          <div className="shells">
            <Shells sessionKey={storedKey} show={show} />
          </div>
        )}
      </div>
    </>
  );
}

function Shells({ sessionKey, show }: { sessionKey?: string; show: (id: string) => void }) {
  const { answer, error, refresh } = useAnswer("terminal.list", { sessionKey });
  if (error) return <Failed title="The shells could not be listed" cause={error} retry={refresh} />;
  if (!answer) return <Loading />;
  return (
    <div className="stack">
      <p className="muted">
        {answer.sessions.length ? "These shells are running here." : "No shell is running here."}
      </p>
      {answer.sessions.length > 0 && (
        <ul className="rows" aria-label="Running shells">
          {answer.sessions.map(({ sessionId, title, createdAtMs, attached }) => (
            <li key={sessionId} className="row wrap">
              <button type="button" className="link" onClick={() => show(sessionId)}>
                <SquareTerminal /> {title}
              </button>
              <small>
                Since {dateAndTime(createdAtMs)} {attached && "· A tab has it open"}
              </small>
            </li>
          ))}
        </ul>
      )}
      <div className="row">
        <button type="button" onClick={() => show(NEW_SHELL)}>
          <Plus /> New shell
        </button>
      </div>
    </div>
  );
}
