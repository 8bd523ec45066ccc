// Scopes, by the names that people see.
import type { Scope } from "./protocol";

/** Every different thing that a set of scopes can allow, from the most to the least. */
export const LEVELS = {
  Admin: ["operator.admin"],
  "Chat and approve": ["operator.write", "operator.approvals"],
  Chat: ["operator.write"],
  "Read and approve": ["operator.read", "operator.approvals"],
  "Approve only": ["operator.approvals"],
  "Read only": ["operator.read"],
};
export type Level = keyof typeof LEVELS;
export const LEVEL_NAMES = Object.keys(LEVELS) as Level[];

export const levelOf = (scopes: string[]) =>
  LEVEL_NAMES.find((name) => LEVELS[name].every((scope) => scopes.includes(scope))) ?? "Read only";

export const needsAccess = (what: string, scope: Scope) =>
  `${what} needs “${levelOf([`operator.${scope}`])}” access, which an admin can give you.`;
