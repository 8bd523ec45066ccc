// `scripts/protocol-types` writes this from the Gateway's methods and events. Do not edit it.

export type Methods = {
  "connect": { params: ConnectParams; result: HelloOk };
  "approval.list": { params: Params; result: ApprovalList };
  "approval.get": { params: GetParams; result: ApprovalResult };
  "approval.resolve": { params: ResolveParams; result: ResolveResult };
  "chat.send": { params: SendParams; result: SendResult };
  "chat.abort": { params: AbortParams; result: AbortResult };
  "chat.history": { params: HistoryParams; result: HistoryPage };
  "chat.preview": { params: PreviewParams; result: NoPicture | SamePicture | NewPicture };
  "ui.command": { params: CommandParams; result: Ok };
  "environments.list": { params: Params; result: EnvironmentList };
  "environments.details": { params: Params; result: EnvironmentDetails };
  "environments.status": { params: EnvironmentParams; result: EnvironmentSummary };
  "environments.create": { params: CreateEnvironmentParams; result: EnvironmentSummary };
  "environments.rename": { params: RenameEnvironmentParams; result: EnvironmentSummary };
  "environments.start": { params: EnvironmentParams; result: EnvironmentSummary };
  "environments.work": { params: EnvironmentParams; result: WorkList };
  "environments.stop": { params: EnvironmentParams; result: WorkList };
  "environments.destroy": { params: EnvironmentParams; result: EnvironmentSummary };
  "desktop.observe": { params: ObserveParams; result: ScreenTicket };
  "desktop.paste": { params: PasteParams; result: Ok };
  "desktop.copy": { params: EnvironmentParams; result: CopyResult };
  "desktop.browser": { params: BrowserParams; result: NoPicture | SamePicture | NewPicture };
  "files.list": { params: PathParams; result: FolderInfo };
  "files.makeFolder": { params: PathParams; result: Ok };
  "files.move": { params: MoveParams; result: Ok };
  "files.delete": { params: PathParams; result: Ok };
  "files.download": { params: PathParams; result: FileTicket };
  "files.upload": { params: UploadParams; result: FileTicket };
  "instructions.get": { params: Params; result: InstructionsText };
  "instructions.set": { params: InstructionsParams; result: Ok };
  "approval.self": { params: Params; result: OwnProfile };
  "users.self": { params: Params; result: OwnProfile };
  "users.list": { params: Params; result: PersonList };
  "users.add": { params: AddParams; result: AddedPerson };
  "users.setScopes": { params: ScopesParams; result: PersonInfo };
  "users.remove": { params: PersonParams; result: Ok };
  "portal.list": { params: Params; result: PortalList };
  "portal.open": { params: OpenPortalParams; result: PortalInfo };
  "portal.close": { params: CloseParams; result: PortalClosed };
  "chat.stepPicture": { params: MessageParams; result: StoredPicture };
  "chat.file.download": { params: ChatFileParams; result: ChatFileTicket };
  "chat.file.preview": { params: ChatFileParams; result: FilePreview };
  "routines.list": { params: Params; result: RoutineList };
  "routines.get": { params: RoutineParams; result: RoutineText };
  "routines.save": { params: SaveParams; result: RoutineSaved };
  "routines.rename": { params: RenameRoutineParams; result: Ok };
  "routines.delete": { params: RoutineParams; result: Ok };
  "routines.run": { params: RunParams; result: SendResult };
  "schedules.list": { params: Params; result: ScheduleList };
  "schedules.preview": { params: TimingParams; result: NextTimes };
  "schedules.save": { params: SaveScheduleParams; result: ScheduleInfo };
  "schedules.pause": { params: PauseParams; result: Ok };
  "schedules.run": { params: RunScheduleParams; result: Ok };
  "schedules.delete": { params: ScheduleParams; result: Ok };
  "secrets.list": { params: Params; result: SecretList };
  "secrets.set": { params: NewSecretParams; result: Ok };
  "secrets.remove": { params: SecretParams; result: Ok };
  "sessions.list": { params: ListParams; result: SessionList };
  "sessions.subscribe": { params: Params; result: Subscription };
  "sessions.messages.subscribe": { params: KeyParams; result: Subscription };
  "sessions.messages.unsubscribe": { params: KeyParams; result: Subscription };
  "sessions.create": { params: CreateSessionParams; result: SessionResult };
  "sessions.patch": { params: PatchParams; result: SessionResult };
  "sessions.delete": { params: KeyParams; result: SessionDeletion };
  "health": { params: Params; result: Health };
  "settings.get": { params: Params; result: SettingsInfo };
  "settings.set": { params: SetParams; result: SettingsInfo };
  "session.visibility.set": { params: VisibilityParams; result: VisibilityResult };
  "session.members.list": { params: SessionParams; result: MemberList };
  "session.members.add": { params: MemberParams; result: MemberResult };
  "session.members.remove": { params: MemberParams; result: MemberResult };
  "terminal.list": { params: ListTerminalsParams; result: TerminalList };
  "terminal.open": { params: OpenTerminalParams; result: TerminalInfo };
  "terminal.attach": { params: TerminalParams; result: AttachedTerminal };
  "terminal.input": { params: InputParams; result: Ok };
  "terminal.resize": { params: ResizeParams; result: Ok };
  "terminal.close": { params: TerminalParams; result: Ok };
  "tools.catalog": { params: Params; result: ToolCatalog };
  "tools.effective": { params: EffectiveParams; result: EffectiveTools };
  "tools.schemas": { params: Params; result: ToolList };
  "tools.invoke": { params: InvokeParams; result: InvokeResult };
  "request.cancel": { params: CancelParams; result: Ok };
};

export type Events = {
  "connect.challenge": Challenge;
  "tick": Tick;
  "shutdown": ShuttingDown;
  "access.changed": AccessChanged;
  "users.changed": PeopleChanged;
  "settings.changed": SettingsChanged;
  "chat": ChatDelta | ChatFinal | ChatFailed | ChatAborted;
  "agent": AgentActed;
  "session.message": MessageChanged;
  "sessions.changed": SessionChanged;
  "chat.attention": AttentionWanted;
  "schedules.changed": SchedulesChanged;
  "ui.command": UiCommand;
  "approval.requested": ApprovalRequested;
  "approval.resolved": ApprovalResolved;
  "environments.changed": EnvironmentChanged;
  "portal.changed": PortalsChanged;
  "terminal.data": TerminalPrinted;
  "terminal.exit": TerminalExited;
  "routines.changed": RoutineChanged;
  "tools.step": ToolStepped;
};

export type Scope = "read" | "write" | "approvals" | "admin";

export type QueueMode = "steer" | "followup" | "collect" | "interrupt";

export type Dock = "bottom" | "right";

export type AbortParams = {
  sessionKey: string;
  runId?: string | null;
  messageId?: number | null;
};

export type AbortResult = {
  ok: true;
  aborted: boolean;
  runIds: string[];
};

export type AccessChanged = {
  scopes: string[];
};

export type AddParams = {
  name: string;
  scopes?: string[];
};

export type AddedPerson = {
  id: string;
  name: string;
  scopes: string[];
  token: string;
};

export type AgentActed = {
  runId: string;
  seq: number;
  ts: number;
  stream: "tool";
  data: ToolActivity;
};

export type AppPresentation = {
  kind: "plugin";
  title: string;
  description: string;
  toolName?: "reach";
  severity: "warning";
  allowedDecisions: Decision[];
};

export type ApprovalInfo = {
  id: string;
  urlPath: string;
  status: "pending" | "allowed" | "denied" | "expired" | "cancelled";
  createdAtMs: number;
  expiresAtMs: number;
  sourceSessionKey?: string;
  presentation: CommandPresentation | AppPresentation;
  decision?: Decision;
  reason?: "user" | "timeout" | "run-aborted";
  resolvedAtMs?: number;
  source?: ApprovalSource;
};

export type ApprovalList = {
  approvals: ApprovalInfo[];
};

export type ApprovalRequested = {
  approval: ApprovalInfo;
};

export type ApprovalResolved = {
  approval: ApprovalInfo;
};

export type ApprovalResult = {
  approval: ApprovalInfo;
};

export type ApprovalSource = {
  sessionKey: string;
};

export type AttachedFile = {
  fileName?: string;
  content: string;
};

export type AttachedTerminal = {
  sessionId: string;
  agentId: string;
  shell: string;
  cwd: string;
  confined: boolean;
  buffer: string;
};

export type AttentionWanted = {
  sessionKey: string;
  title: string;
  reason: "done" | "failed" | "stopped" | "question";
};

export type BrowserParams = {
  environmentId: string;
  since?: string | null;
};

export type CancelParams = {
  requestId: string;
};

export type Challenge = {
  nonce: string;
  ts: number;
};

export type ChatAborted = {
  runId: string;
  sessionKey: string;
  seq: number;
  state: "aborted";
  stopReason: "queued" | "steering" | "dropped" | "running" | "done" | "failed" | "stopped" | "interrupted";
};

export type ChatDelta = {
  runId: string;
  sessionKey: string;
  seq: number;
  state: "delta";
  deltaText: string;
  replace?: boolean;
};

export type ChatFailed = {
  runId: string;
  sessionKey: string;
  seq: number;
  state: "error";
  errorMessage: string;
  usage: TokenUsage;
};

export type ChatFile = {
  environmentId: string;
  workspace: string;
  path: string;
  size: number;
  version: string;
  link?: string;
  isForReaders: boolean;
};

export type ChatFileParams = {
  sessionKey: string;
  messageId: number;
  index: number;
};

export type ChatFileTicket = {
  url: string;
  hasChanged: boolean;
};

export type ChatFinal = {
  runId: string;
  sessionKey: string;
  seq: number;
  state: "final";
  usage: TokenUsage;
  message?: MessageInfo;
};

export type CloseParams = {
  id: string;
};

export type CommandParams = {
  command: SplitCommand | PaneCommand | SidebarCommand | PanelCommand;
  sessionKey?: string | null;
};

export type CommandPresentation = {
  kind: "exec";
  commandText: string;
  host: string;
  allowedDecisions: Decision[];
};

export type ConnectParams = {
  minProtocol: number;
  maxProtocol: number;
  client: Record<string, unknown>;
  scopes?: string[];
  caps?: string[];
  auth?: Credentials;
  replaces?: string;
};

export type ConnectionPolicy = {
  maxPayload: number;
  maxBufferedBytes: number;
  tickIntervalMs: number;
};

export type CopyResult = {
  text: string | null;
};

export type CreateEnvironmentParams = {
  profileId: string;
  idempotencyKey: string;
};

export type CreateSessionParams = {
  key?: string | null;
  label?: string | null;
};

export type Credentials = {
  token?: string;
  deviceToken?: string;
  bootstrapToken?: string;
};

export type Decision = "allow-once" | "allow-always" | "deny";

export type DraftInfo = {
  text: string | null;
  notes: string[];
};

export type EffectiveParams = {
  sessionKey: string;
};

export type EffectiveTools = {
  agentId: string;
  profile: string;
  groups: ToolGroup[];
};

export type EnvironmentChanged = {
  environmentId: string;
  environment: EnvironmentInfo | null;
};

export type EnvironmentDetails = {
  environments: EnvironmentInfo[];
  defaultId: string | null;
  profiles: string[];
};

export type EnvironmentInfo = {
  id: string;
  label: string | null;
  profileId: string;
  status: "starting" | "available" | "unavailable" | "stopping" | "error";
  confined: boolean;
  progress: string[];
  error: string | null;
  controller: PersonName | null;
  maker: PersonName | null;
  startsAtUse: boolean;
};

export type EnvironmentList = {
  environments: EnvironmentSummary[];
  profiles: ProfileInfo[];
};

export type EnvironmentParams = {
  environmentId: string;
};

export type EnvironmentSummary = {
  id: string;
  label?: string;
  type: string;
  status: "starting" | "available" | "unavailable" | "stopping" | "error";
  desktop: boolean;
  worker: WorkerInfo;
};

export type Features = {
  methods: string[];
  events: string[];
};

export type FileInfo = {
  name: string;
  kind: "file" | "folder" | "other";
  size: number;
  modifiedAt: number;
};

export type FilePreview = {
  image: string | null;
  text: string | null;
  rows: string[][];
  isPartial: boolean;
  hasChanged: boolean;
};

export type FileTicket = {
  url: string;
};

export type FolderInfo = {
  path: string;
  entries: FileInfo[];
  truncated: boolean;
};

export type GetParams = {
  id: string;
};

export type GrantedAccess = {
  role: "operator";
  scopes: string[];
  deviceToken?: string;
};

export type Health = {
  ok: true;
  ts: number;
};

export type HelloOk = {
  type: "hello-ok";
  protocol: number;
  server: ServerInfo;
  features: Features;
  snapshot: ServerSnapshot;
  auth: GrantedAccess;
  policy: ConnectionPolicy;
};

export type HistoryPage = {
  sessionKey: string;
  session: SessionInfo | null;
  messages: MessageInfo[];
  nextCursor: string | null;
  live: LiveText | null;
};

export type HistoryParams = {
  sessionKey: string;
  limit?: number;
  cursor?: string | null;
  wholeTasks?: boolean;
};

export type ImageContent = {
  type: "image";
  data: string;
  mimeType: string;
};

export type InputParams = {
  sessionId: string;
  data: string;
};

export type InstructionsParams = {
  text: string;
};

export type InstructionsText = {
  text: string;
};

export type InvokeFailure = {
  code: string;
  message: string;
};

export type InvokeOutput = {
  content: (TextContent | ImageContent)[];
};

export type InvokeParams = {
  name: string;
  args?: Record<string, unknown>;
  sessionKey?: string | null;
  progressKey?: string | null;
};

export type InvokeResult = {
  ok: boolean;
  toolName: string;
  output?: InvokeOutput;
  error?: InvokeFailure;
};

export type KeyParams = {
  key: string;
};

export type Labelled = {
  id: string;
  label: string;
};

export type ListParams = {
  limit?: number;
  offset?: number;
  search?: string;
  cursor?: string | null;
};

export type ListTerminalsParams = {
  sessionKey?: string | null;
};

export type ListedPerson = {
  id: string;
  name: string;
  scopes: string[];
  isOwner: boolean;
};

export type ListedTerminal = {
  sessionId: string;
  agentId: string;
  shell: string;
  cwd: string;
  confined: boolean;
  title: string;
  attached: boolean;
  createdAtMs: number;
};

export type LiveText = {
  runId: string;
  text: string;
};

export type MemberInfo = {
  identityId: string;
  addedBy: string;
  addedAt: number;
};

export type MemberList = {
  sessionKey: string;
  owner?: SharingIdentity;
  members: MemberInfo[];
  identities: SharingIdentity[];
  role: "owner" | "admin" | "member" | "viewer";
  allowedVisibilities: ("draft" | "read-only" | "shared")[];
};

export type MemberParams = {
  sessionKey: string;
  identityId: string;
};

export type MemberResult = {
  ok: true;
  sessionKey: string;
  identityId: string;
};

export type MessageChanged = {
  sessionKey: string;
  message: MessageInfo;
};

export type MessageInfo = {
  id: number;
  position: number;
  runId: string;
  role: "user" | "assistant" | "tool" | "question" | "notice";
  state: "queued" | "steering" | "dropped" | "running" | "done" | "failed" | "stopped" | "interrupted";
  timestamp: number;
  content: TextContent[];
  files?: ChatFile[];
  moreFiles?: number;
  sender?: PersonName;
  idempotencyKey?: string;
  obstacle?: "other-access" | "other-tab";
  name?: string;
  args?: Record<string, unknown>;
  summary?: string;
  parentId?: number;
  draft?: DraftInfo;
  window?: string;
};

export type MessageParams = {
  sessionKey: string;
  messageId: number;
};

export type MoveParams = {
  environmentId: string;
  path?: string;
  to: string;
};

export type NewPicture = {
  state: "new";
  version: string;
  image: string;
  app: string;
  title: string;
  address?: string;
};

export type NewSecretParams = {
  name: string;
  siteOrApp: string;
  value: string;
};

export type NextTimes = {
  times: number[];
};

export type NoPicture = {
  state: "none";
  reason?: string;
};

export type ObserveParams = {
  source: ScreenSource;
  control?: boolean;
};

export type Ok = {
  ok: true;
};

export type OpenPortalParams = {
  port: number;
  title?: string | null;
  path?: string | null;
  environmentId?: string | null;
};

export type OpenTerminalParams = {
  sessionKey?: string | null;
  cols: number;
  rows: number;
};

export type OwnProfile = {
  profile: PersonInfo;
  model: string | null;
};

export type PaneCommand = {
  kind: "close-pane" | "focus" | "navigate";
  sessionKey: string;
};

export type PanelCommand = {
  kind: "panel";
  panel: "terminal" | "browser" | "desktop" | "portal";
  open: boolean;
  dock?: "bottom" | "right";
  environmentId?: string;
  portalId?: string;
  terminalSessionId?: string;
};

export type ParameterInfo = {
  name: string;
  default: string | null;
  isPassword?: boolean;
};

export type Params = Record<string, never>;

export type PasteParams = {
  environmentId: string;
  text: string;
  asKeys?: boolean;
};

export type PatchParams = {
  key: string;
  label?: string | null;
  environmentId?: string | null;
};

export type PathParams = {
  environmentId: string;
  path?: string;
};

export type PauseParams = {
  key: string;
  paused: boolean;
};

export type PeopleChanged = Record<string, never>;

export type PersonInfo = {
  id: string;
  name: string;
  scopes: string[];
};

export type PersonList = {
  users: ListedPerson[];
};

export type PersonName = {
  id: string;
  name: string;
};

export type PersonParams = {
  name: string;
};

export type PortalClosed = {
  closed: boolean;
};

export type PortalInfo = {
  id: string;
  title: string;
  description: string;
  port: number;
  listenPort: number;
  publicUrl: string;
  createdAtMs: number;
  tokenQuery?: string;
  url?: string;
};

export type PortalList = {
  portals: PortalInfo[];
};

export type PortalsChanged = {
  portals: PortalInfo[];
};

export type PreviewParams = {
  sessionKey: string;
  since?: string | null;
};

export type ProfileInfo = {
  id: string;
  providerId: string;
};

export type RenameEnvironmentParams = {
  environmentId: string;
  label: string;
};

export type RenameRoutineParams = {
  name: string;
  to: string;
};

export type ResizeParams = {
  sessionId: string;
  cols: number;
  rows: number;
};

export type ResolveParams = {
  id: string;
  decision: Decision;
};

export type ResolveResult = {
  approval: ApprovalInfo;
  applied: boolean;
};

export type RoutineChanged = {
  name: string;
};

export type RoutineInfo = {
  name: string;
  isExample: boolean;
  mayManage: boolean;
  about: string;
  parameters: ParameterInfo[];
  problem?: string;
};

export type RoutineList = {
  routines: RoutineInfo[];
};

export type RoutineParams = {
  name: string;
};

export type RoutineSaved = {
  name: string;
};

export type RoutineText = {
  name: string;
  text: string;
  shared: boolean;
  revision: string;
};

export type RunParams = {
  name: string;
  sessionKey: string;
  idempotencyKey: string;
  values?: Record<string, string>;
};

export type RunScheduleParams = {
  key: string;
  idempotencyKey: string;
};

export type SamePicture = {
  state: "same";
};

export type SaveParams = {
  name: string;
  text: string;
  replace?: boolean;
  shared?: boolean | null;
  revision?: string | null;
};

export type SaveScheduleParams = {
  timeZone: string;
  cron?: string | null;
  once?: string | null;
  key: string;
  name: string;
  message?: string | null;
  routine?: string | null;
  values?: Record<string, string>;
  environmentId?: string | null;
};

export type ScheduleInfo = {
  key: string;
  name: string;
  timeZone: string;
  cron: string | null;
  once: string | null;
  message: string | null;
  routine: string | null;
  values: Record<string, string>;
  environmentId: string;
  paused: boolean;
  problem: string | null;
  nextAt: number | null;
  runs: ScheduleRunInfo[];
};

export type ScheduleList = {
  schedules: ScheduleInfo[];
};

export type ScheduleParams = {
  key: string;
};

export type ScheduleRunInfo = {
  dueAt: number;
  state: "running" | "done" | "failed" | "stopped" | "interrupted" | "missed" | "skipped";
  times: number;
  cause: string | null;
  sessionKey: string | null;
};

export type SchedulesChanged = Record<string, never>;

export type ScopesParams = {
  name: string;
  scopes: string[];
};

export type ScreenSource = {
  kind: "environment" | "host";
  environmentId?: string;
};

export type ScreenTicket = {
  transport: "rfb";
  wsPath: string;
  expiresAtMs: number;
  control: boolean;
  auth: "none";
};

export type SecretInfo = {
  name: string;
  siteOrApp: string;
};

export type SecretList = {
  secrets: SecretInfo[];
};

export type SecretParams = {
  name: string;
};

export type SendParams = {
  sessionKey: string;
  message: string;
  idempotencyKey: string;
  queueMode?: "steer" | "followup" | "collect" | "interrupt";
  attachments?: AttachedFile[];
};

export type SendResult = {
  runId: string;
  status: "started" | "steering" | "queued" | "duplicate";
  messageId: number;
};

export type ServerInfo = {
  version: string;
  connId: string;
};

export type ServerSnapshot = {
  presence: Record<string, unknown>[];
  health: Ok;
  stateVersion: StateVersion;
  uptimeMs: number;
};

export type SessionChanged = {
  sessionKey: string;
  session: SessionInfo | null;
};

export type SessionDeletion = {
  ok: true;
  key: string;
  deleted: boolean;
  archived: string[];
};

export type SessionInfo = {
  key: string;
  kind: "direct";
  label?: string;
  displayName: string;
  environmentId: string;
  status: "running" | "done";
  activeRunId: string | null;
  delay?: string;
  createdAt: number;
  updatedAt: number;
  inputTokens: number;
  outputTokens: number;
  cost?: number;
  visibility: "draft" | "read-only" | "shared";
  sharingRole: "owner" | "admin" | "member" | "viewer";
  memberCount: number;
};

export type SessionList = {
  sessions: SessionInfo[];
  hasMore: boolean;
  nextCursor: string | null;
};

export type SessionParams = {
  sessionKey: string;
};

export type SessionResult = {
  ok: true;
  key: string;
  entry: SessionInfo;
};

export type SetParams = {
  model?: string | null;
  modelUrl?: string | null;
  modelKey?: string | null;
  textOnly?: boolean | null;
  maxCost?: number | null;
  blockedApps?: string[] | null;
  unblockedApps?: string[] | null;
  allowedApps?: string[] | null;
  mustAnswer?: boolean;
};

export type SettingsChanged = {
  model: string | null;
};

export type SettingsInfo = {
  model: string;
  modelUrl: string;
  hasModelKey: boolean;
  textOnly: boolean;
  maxCost: number;
  blockedApps: string[];
  unblockedApps: string[];
  allowedApps: string[];
  blockedByDefault: string[];
  blockingNothing: string[];
  overridden: string[];
  problem: string | null;
  file: string;
};

export type SharingIdentity = {
  type: "human";
  id: string;
  label: string;
};

export type ShuttingDown = {
  reason: string;
};

export type SidebarCommand = {
  kind: "sidebar";
  visible: boolean;
};

export type SplitCommand = {
  kind: "split";
  direction: "right" | "down";
  sessionKey: string;
};

export type StateVersion = {
  presence: number;
  health: number;
};

export type StoredPicture = {
  image: string | null;
};

export type Subscription = {
  subscribed: boolean;
  key?: string;
};

export type TerminalExited = {
  sessionId: string;
  exitCode: number | null;
};

export type TerminalInfo = {
  sessionId: string;
  agentId: string;
  shell: string;
  cwd: string;
  confined: boolean;
};

export type TerminalList = {
  sessions: ListedTerminal[];
};

export type TerminalParams = {
  sessionId: string;
};

export type TerminalPrinted = {
  sessionId: string;
  seq: number;
  data: string;
};

export type TextContent = {
  type: "text";
  text: string;
};

export type Tick = {
  ts: number;
};

export type TimingParams = {
  timeZone: string;
  cron?: string | null;
  once?: string | null;
};

export type TokenUsage = {
  input: number;
  output: number;
  cost?: number;
};

export type ToolActivity = {
  sessionKey: string;
  message: MessageInfo;
  phase: "start" | "result";
  name: string;
  toolCallId: string;
};

export type ToolCatalog = {
  agentId: string;
  profiles: Labelled[];
  groups: ToolGroup[];
};

export type ToolEntry = {
  id: string;
  label: string;
  source: "core";
  description: string;
  defaultProfiles?: string[];
  rawDescription?: string;
};

export type ToolGroup = {
  id: string;
  label: string;
  source: "core";
  tools: ToolEntry[];
};

export type ToolInfo = {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
};

export type ToolList = {
  tools: ToolInfo[];
};

export type ToolStepped = {
  progressKey: string;
  summary: string;
  failed: boolean;
};

export type UiCommand = {
  command: SplitCommand | PaneCommand | SidebarCommand | PanelCommand;
  sessionKey?: string;
};

export type UploadParams = {
  environmentId: string;
  path?: string;
  replace?: boolean;
};

export type VisibilityParams = {
  sessionKey: string;
  visibility: "draft" | "read-only" | "shared";
};

export type VisibilityResult = {
  ok: true;
  sessionKey: string;
  visibility: "draft" | "read-only" | "shared";
};

export type WorkList = {
  lines: string[];
  sessions: SessionInfo[];
};

export type WorkerInfo = {
  providerId: string;
  state: string;
  tunnelStatus: string;
  ageMs: number;
  attachedSessionIds: string[];
  error?: string;
};
