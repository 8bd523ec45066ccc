import { Dialog } from "../controls/Dialog";
import { SHORTCUTS } from "../layout/shortcuts";
import { useAppearance } from "../state/appearance";

const ROWS = [
  { does: "Send", keys: ["Enter"] },
  { does: "New line", keys: ["Shift", "Enter"] },
  { does: "Stop the agent, from the message box", keys: ["Esc"] },
  { does: "Move in the list of chats", keys: ["↑", "↓"] },
  { does: "Next pane", keys: ["F6"] },
  { does: "Previous pane", keys: ["Shift", "F6"] },
  ...SHORTCUTS.map(({ does, key }) => ({ does, keys: ["Alt", "Shift", key] })),
];

export function ShortcutList() {
  return (
    <Dialog
      title="Keyboard shortcuts"
      close={() => useAppearance.setState({ shortcutList: false })}
    >
      <dl className="shortcuts">
        {ROWS.map(({ does, keys }) => (
          <div key={does} className="row">
            <dt className="grow">{does}</dt>
            <dd>
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
