import type { IDockviewPanelProps } from "dockview-react";
import {
  AppWindow,
  Boxes,
  CalendarClock,
  Folder,
  Globe,
  type LucideIcon,
  MessageSquare,
  Monitor,
  Repeat,
  Settings,
  SquareTerminal,
  Wrench,
} from "lucide-react";
import type { Dock, Scope } from "../gateway/protocol";

/** Panels belong to a conversation, and open beside it. */
export const PANELS = ["desktop", "browser", "terminal", "portal", "files"] as const;
export const PAGES = ["routines", "schedules", "environments", "tools", "settings"] as const;
export type Panel = (typeof PANELS)[number];
export type Page = (typeof PAGES)[number];
export type Kind = "chat" | Panel | Page;

export const KINDS: Record<Kind, { title: string; icon: LucideIcon; scope: Scope }> = {
  chat: { title: "New chat", icon: MessageSquare, scope: "read" },
  desktop: { title: "Desktop", icon: Monitor, scope: "admin" },
  browser: { title: "Browser", icon: Globe, scope: "write" },
  terminal: { title: "Terminal", icon: SquareTerminal, scope: "admin" },
  portal: { title: "Portal", icon: AppWindow, scope: "write" },
  files: { title: "Files", icon: Folder, scope: "write" },
  routines: { title: "Routines", icon: Repeat, scope: "read" },
  schedules: { title: "Schedules", icon: CalendarClock, scope: "read" },
  environments: { title: "Environments", icon: Boxes, scope: "read" },
  tools: { title: "Tools", icon: Wrench, scope: "read" },
  settings: { title: "Settings", icon: Settings, scope: "read" },
};

export type Subject = { environmentId?: string; portalId?: string };
export type PaneParams = Subject & { kind: Kind; sessionKey: string; dock?: Dock };
export type PaneProps = IDockviewPanelProps<PaneParams>;
