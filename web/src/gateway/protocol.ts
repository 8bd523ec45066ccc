// The shapes of docs/protocol.md, as far as the Control UI reads them.

export const SCOPES = ["read", "write", "approvals", "admin"] as const;
export type Scope = (typeof SCOPES)[number];
export type Person = { id: string; name: string; scopes: string[]; isOwner?: boolean };

export type Session = {
  key: string;
  displayName: string;
  environmentId: string;
  status: "running" | "done";
  updatedAt: number;
  inputTokens: number;
  outputTokens: number;
};

export type Message = {
  id: string;
  position: number;
  runId: string;
  role: "user" | "assistant" | "tool" | "question" | "notice";
  state: string;
  timestamp: number;
  content: { text: string }[];
  sender?: { id: string; name: string };
  idempotencyKey?: string;
  name?: string;
  summary?: string;
  args?: Record<string, unknown>;
  parentId?: string;
  draft?: { text: string | null; notes: string[] };
};

export type Routine = {
  name: string;
  about: string;
  isExample: boolean;
  parameters: { name: string; default: string | null; isPassword?: boolean }[];
  problem?: string;
};

export type QueueMode = "steer" | "followup" | "collect" | "interrupt";
export type Live = { runId: string; text: string };
export type Picture = {
  version: string;
  image: string;
  app: string;
  title: string;
  address?: string;
};
export type PictureAnswer =
  { state: "none"; reason?: string } | { state: "same" } | ({ state: "new" } & Picture);

export type Decision = "allow-once" | "allow-always" | "deny";
export type Approval = {
  id: string;
  sourceSessionKey?: string;
  presentation: { allowedDecisions: Decision[] } & (
    | { kind: "plugin"; title: string; description: string }
    | { kind: "exec"; commandText: string; host: string }
  );
};

export type Environment = {
  id: string;
  profileId: string;
  status: "starting" | "available" | "unavailable" | "stopping" | "error";
  confined: boolean;
  progress: string[];
  error: string | null;
  controller: { id: string; name: string } | null;
};

export type Portal = { id: string; title: string; port: number; publicUrl: string; url?: string };
export type FileEntry = {
  name: string;
  kind: "file" | "folder" | "other";
  size: number;
  modifiedAt: number;
};

export type Schema = {
  type?: string;
  description?: string;
  enum?: string[];
  default?: unknown;
  maxLength?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
};
export type Tool = { name: string; description: string; inputSchema: Schema };
export type ToolResult = {
  output?: {
    content: ({ type: "text"; text: string } | { type: "image"; data: string; mimeType: string })[];
  };
  error?: { code: string; message: string };
};

export type Settings = {
  model: string;
  modelUrl: string;
  hasModelKey: boolean;
  textOnly: boolean;
  blockedApps: string[];
  unblockedApps: string[];
  allowedApps: string[];
  blockedByDefault: string[];
  overridden: string[];
  problem: string | null;
};

export type Dock = "right" | "bottom";
export type UiCommand =
  | { kind: "split"; direction: "right" | "down"; sessionKey: string }
  | { kind: "close-pane" | "focus" | "navigate"; sessionKey: string }
  | { kind: "sidebar"; visible: boolean }
  | {
      kind: "panel";
      panel: "terminal" | "browser" | "desktop" | "portal";
      open: boolean;
      dock?: Dock;
      environmentId?: string;
      portalId?: string;
    };

export type Hello = {
  auth: { scopes: string[]; deviceToken?: string };
  policy: { tickIntervalMs: number };
};

/** What each method answers, where the answer is read. */
export type Answers = {
  connect: Hello;
  "users.self": { profile: Person; model: string | null };
  "users.list": { users: Person[] };
  "users.add": Person & { token: string };
  "sessions.list": { sessions: Session[]; hasMore: boolean };
  "chat.history": {
    session: Session | null;
    messages: Message[];
    nextCursor: string | null;
    live: Live | null;
  };
  "chat.preview": PictureAnswer;
  "desktop.browser": PictureAnswer;
  "desktop.observe": { wsPath: string };
  "approval.list": { approvals: Approval[] };
  "routines.list": { routines: Routine[] };
  "routines.get": { text: string };
  "tools.schemas": { tools: Tool[] };
  "tools.invoke": ToolResult;
  "settings.get": Settings;
  "settings.set": Settings;
  "environments.details": { environments: Environment[]; defaultId: string; profiles: string[] };
  "terminal.open": { sessionId: string };
  "terminal.attach": { buffer: string };
  "portal.list": { portals: Portal[] };
  "portal.open": Portal;
  "files.list": { entries: FileEntry[]; truncated: boolean };
  "files.download": { url: string };
  "files.upload": { url: string };
};
export type Answer<Method> = Method extends keyof Answers ? Answers[Method] : unknown;

export type Events = {
  "connect.challenge": unknown;
  "access.changed": { scopes: string[] };
  "settings.changed": { model: string | null };
  "sessions.changed": { sessionKey: string; session: Session | null };
  "session.message": { sessionKey: string; message: Message };
  agent: { data: Events["session.message"] };
  chat: { runId: string; sessionKey: string; state: string; deltaText?: string; replace?: boolean };
  "ui.command": { command: UiCommand; sessionKey?: string };
  "approval.requested": { approval: Approval };
  "approval.resolved": { approval: Approval };
  "environments.changed": { environmentId: string; environment: Environment | null };
  "portal.changed": { portals: Portal[] };
  "routines.changed": unknown;
  "terminal.data": { sessionId: string; data: string };
  "terminal.exit": { sessionId: string; exitCode: number | null };
};
