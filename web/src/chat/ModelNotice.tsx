import { Info } from "lucide-react";
import { useConnection, useMay } from "../gateway/connection";
import { ConnectModel } from "./ConnectModel";

export function ModelNotice() {
  const model = useConnection((state) => state.model);
  const maySet = useMay("admin");
  if (model) return null;
  return (
    <div className="card row model-notice">
      <Info />
      <p className="grow">
        <strong>No model is set</strong>, so the agent cannot answer yet.{" "}
        {!maySet && "Ask an admin to connect one. "}Everything else works without one.
      </p>
      {maySet && <ConnectModel />}
    </div>
  );
}
