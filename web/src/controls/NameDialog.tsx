import { Dialog } from "./Dialog";
import { Field } from "./Form";

type Props = {
  title: string;
  verb: string;
  /** The one that it has now. */
  name?: string;
  maxLength?: number;
  run: (name: string) => unknown;
  close: () => void;
};

export function NameDialog({ title, verb, name, maxLength, run, close }: Props) {
  function submit(fields: FormData) {
    const given = String(fields.get("name")).trim();
    return given === name || run(given);
  }
  return (
    <Dialog title={title} close={close} action={{ label: verb, run: submit }}>
      <Field
        label="Name"
        name="name"
        required
        defaultValue={name}
        maxLength={maxLength}
        onFocus={({ target }) => target.select()}
      />
    </Dialog>
  );
}
