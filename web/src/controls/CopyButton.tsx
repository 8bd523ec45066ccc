import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { report } from "../state/toasts";
import { IconButton } from "./IconButton";

export function CopyButton({ label, text }: { label: string; text: () => string }) {
  const [copied, setCopied] = useState(false);
  // There is no clipboard on plain HTTP beyond loopback.
  if (!navigator.clipboard) return null;
  return (
    <IconButton
      icon={copied ? Check : Copy}
      label={copied ? "Copied" : label}
      className="copy"
      onClick={() => navigator.clipboard.writeText(text()).then(() => setCopied(true), report)}
      onBlur={() => setCopied(false)}
    />
  );
}
