import { useState } from "react";
import { CAN_NOTIFY, setNotifications, useNotifications } from "../state/notifications";
import { Section } from "./Section";

export function Notifications() {
  const isOn = useNotifications();
  const [problem, setProblem] = useState("");

  function choose(wanted: boolean) {
    setProblem("");
    setNotifications(wanted).catch(({ message }) => setProblem(message));
  }

  return (
    <Section
      title="Notifications"
      about="For this browser only, while this page is in a hidden tab."
    >
      <label className="choice">
        <input
          type="checkbox"
          checked={isOn}
          disabled={!CAN_NOTIFY}
          onChange={({ target }) => choose(target.checked)}
        />
        Notify me when the agent finishes, or waits for me
      </label>
      {!CAN_NOTIFY && (
        <p className="muted">This browser offers none here. They need HTTPS or localhost.</p>
      )}
      {problem && (
        <p className="problem" role="alert">
          {problem}
        </p>
      )}
    </Section>
  );
}
