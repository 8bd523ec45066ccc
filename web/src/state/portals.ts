import { create } from "zustand";
import { request, whenOnline } from "../gateway/connection";
import type { PortalInfo } from "../gateway/protocol";
import { on } from "../gateway/socket";

export const usePortals = create<{ portals?: PortalInfo[]; error?: string }>(() => ({}));

on("portal.changed", ({ portals }) => usePortals.setState({ portals }));
whenOnline(() =>
  request("portal.list").then(
    ({ portals }) => usePortals.setState({ portals }),
    (error) => usePortals.setState({ error: error.message }),
  ),
);
