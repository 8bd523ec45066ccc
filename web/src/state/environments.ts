import { create } from "zustand";
import { request, useConnection, useMay, whenOnline } from "../gateway/connection";
import type { EnvironmentInfo } from "../gateway/protocol";
import { on } from "../gateway/socket";
import { useSession, useSessions } from "./sessions";

export const useEnvironments = create(() => ({
  environments: [] as EnvironmentInfo[],
  profiles: [] as string[],
  defaultId: null as string | null,
  loaded: false,
  error: undefined as string | undefined,
}));

export const useEnvironment = (id?: string) =>
  useEnvironments(({ environments }) => environments.find((each) => each.id === id));

/** What people call each environment, by its ID. */
export function useEnvironmentNames() {
  const environments = useEnvironments((state) => state.environments);
  return (id: string) => environments.find((each) => each.id === id)?.label ?? id;
}

export function useMayAttach() {
  const me = useConnection((state) => state.person?.id);
  const isAdmin = useMay("admin");
  return ({ maker }: EnvironmentInfo) => isAdmin || maker?.id === me;
}

/** Undefined until it is known: a guess could show another environment. */
export function useAttachedId(sessionKey: string) {
  const session = useSession(sessionKey);
  const known = useSessions(
    ({ byKey, loaded, hasMore, outOfReach }) =>
      !outOfReach.has(sessionKey) && ((loaded && !hasMore) || sessionKey in byKey),
  );
  const defaultId = useEnvironments((state) => state.defaultId);
  return session?.environmentId ?? ((known && defaultId) || undefined);
}

on("environments.changed", ({ environmentId, environment }) =>
  useEnvironments.setState(({ environments }) => {
    const at = environments.findIndex((each) => each.id === environmentId);
    const changed = environment ? [environment] : [];
    return {
      environments:
        at < 0 ? [...environments, ...changed] : environments.toSpliced(at, 1, ...changed),
    };
  }),
);

export const listEnvironments = () =>
  request("environments.details").then(
    (details) => useEnvironments.setState({ ...details, loaded: true, error: undefined }),
    (error) => useEnvironments.setState({ error: error.message }),
  );
whenOnline(listEnvironments);
