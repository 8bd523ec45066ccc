import "@fontsource-variable/inter/wght.css";
import "dockview-react/dist/styles/dockview.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/shell.css";
import "./styles/sidebar.css";
import "./styles/dock.css";
import "./styles/chat.css";
import "./styles/steps.css";
import "./styles/composer.css";
import "./styles/markdown.css";
import "./styles/panels.css";
import "./styles/pages.css";
import { createRoot } from "react-dom/client";
import { startConnection } from "./gateway/connection";
import { App } from "./shell/App";

startConnection();
createRoot(document.getElementById("root") as HTMLElement).render(<App />);
