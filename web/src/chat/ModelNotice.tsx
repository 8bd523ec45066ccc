import { Info } from "lucide-react";
import { useConnection, useMay } from "../gateway/connection";
import { enter, showPage } from "../layout/panes";

export function ModelNotice() {
  const model = useConnection((state) => state.model);
  const maySet = useMay("admin");
  if (model) return null;
  return (
    <div className="card row model-notice">
      <Info />
      <p className="grow">
        <strong>No model is set</strong>, so the agent cannot answer yet.{" "}
        {maySet ? "Choose one in Settings" : "Ask an admin to choose one"}. Everything else works
        without one.
      </p>
      {maySet && (
        <button type="button" onClick={() => enter(showPage("settings"))}>
          Set a model
        </button>
      )}
    </div>
  );
}
