import { TriangleAlert } from "lucide-react";
import {
  Component,
  type ComponentType,
  lazy,
  type ReactNode,
  Suspense,
  useEffect,
  useRef,
  useState,
} from "react";
import { Chat } from "../chat/Chat";
import { Closed } from "../chat/Closed";
import { Empty, Loading, NotAllowed } from "../controls/Empty";
import { useMay } from "../gateway/connection";
import { Environments } from "../pages/Environments";
import { Routines } from "../pages/Routines";
import { Settings } from "../pages/Settings";
import { Tools } from "../pages/Tools";
import { Browser } from "../panels/Browser";
import { Desktop } from "../panels/Desktop";
import { Files } from "../panels/Files";
import { Portal } from "../panels/Portal";
import { Schedules } from "../schedules/Schedules";
import { useChatRights } from "../state/sessions";
import { InView } from "./inView";
import { KINDS, type Kind, PANELS, type PaneProps } from "./kinds";

const CONTENTS: Record<Kind, ComponentType<PaneProps>> = {
  chat: Chat,
  desktop: Desktop,
  browser: Browser,
  terminal: lazy(() => import("../panels/Terminal")),
  portal: Portal,
  files: Files,
  routines: Routines,
  schedules: Schedules,
  environments: Environments,
  tools: Tools,
  settings: Settings,
};

export function Pane(props: PaneProps) {
  const { kind, sessionKey } = props.params;
  const { title, scope } = KINDS[kind];
  const Contents = CONTENTS[kind];
  const allowed = useMay(scope);
  const { isClosed } = useChatRights(sessionKey);
  const isClosedPanel = isClosed && PANELS.some((panel) => panel === kind);
  const body = useRef<HTMLDivElement>(null);
  const [inView, setInView] = useState(false);

  useEffect(() => {
    const observer = new IntersectionObserver((seen) => setInView(!!seen.at(-1)?.isIntersecting));
    if (body.current) observer.observe(body.current);
    return () => observer.disconnect();
  }, []);

  return (
    <div
      ref={body}
      id={`pane-${props.api.id}`}
      className="pane"
      data-kind={kind}
      data-session={sessionKey}
      tabIndex={-1}
    >
      <InView value={inView}>
        <Containment key={sessionKey}>
          <Suspense fallback={<Loading />}>
            {isClosedPanel ? (
              <Closed sessionKey={sessionKey} />
            ) : allowed ? (
              <Contents {...props} />
            ) : (
              <NotAllowed what={title} scope={scope} />
            )}
          </Suspense>
        </Containment>
      </InView>
    </div>
  );
}

/** One broken pane leaves the others working. */
class Containment extends Component<{ children: ReactNode }, { error?: Error }> {
  state: { error?: Error } = {};
  static getDerivedStateFromError = (error: Error) => ({ error });

  render() {
    if (!this.state.error) return this.props.children;
    return (
      <Empty icon={TriangleAlert} title="This pane could not be shown" failed>
        <p>{this.state.error.message}</p>
        <button type="button" onClick={() => location.reload()}>
          Reload the page
        </button>
      </Empty>
    );
  }
}
