// A form made from a JSON Schema. An empty field is left out, unless the person says otherwise.
import { Plus, X } from "lucide-react";
import { useId } from "react";
import { IconButton } from "../controls/IconButton";

/** The part of JSON Schema that tools use. */
type Schema = {
  type?: string;
  description?: string;
  enum?: string[];
  default?: unknown;
  maxLength?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
};

export type Values = Record<string, unknown>;
type Props = {
  name: string;
  schema: Schema;
  required?: boolean;
  value: unknown;
  change: (value: unknown) => void;
};

/** Text that may be this long may hold line breaks. */
const PROSE = 10_000;

/** The one argument that means something when it is empty: `fill` then clears its field. */
const MAY_BE_EMPTY = "text";

export function SchemaFields({
  schema,
  values,
  change,
}: {
  schema: Schema;
  values: Values;
  change: (values: Values) => void;
}) {
  if (!Object.keys(schema.properties ?? {}).length) return null;
  return (
    <div className="schema-fields">
      {Object.entries(schema.properties ?? {}).map(([name, field]) => (
        <SchemaField
          key={name}
          name={name}
          schema={field}
          required={schema.required?.includes(name)}
          value={values[name]}
          change={(value) => change({ ...values, [name]: value })}
        />
      ))}
    </div>
  );
}

function SchemaField(props: Props) {
  const { name, schema, required, value, change } = props;
  const id = useId();
  if (schema.type === "array") return <List {...props} />;
  if (schema.properties) {
    return (
      <fieldset className="group">
        <legend>{name}</legend>
        <SchemaFields schema={schema} values={(value ?? {}) as Values} change={change} />
      </fieldset>
    );
  }
  return (
    <div className="field">
      <label htmlFor={id}>
        {name} {required && <small aria-hidden>required</small>}
      </label>
      <Input {...props} id={id} />
      {name === MAY_BE_EMPTY && !value && (
        <label className="choice muted">
          <input
            type="checkbox"
            checked={value === ""}
            onChange={({ target }) => change(target.checked ? "" : undefined)}
          />
          Send it empty
        </label>
      )}
      {schema.description && <small id={`${id}-hint`}>{schema.description}</small>}
    </div>
  );
}

function Input({ id, schema, required, value, change }: Props & { id: string }) {
  const numeric = schema.type === "number" || schema.type === "integer";
  const choices = schema.type === "boolean" ? ["true", "false"] : schema.enum;
  const fallback = schema.default === undefined ? "" : String(schema.default);

  function parse(text: string) {
    if (text === "") return undefined;
    if (schema.type === "boolean") return text === "true";
    return numeric ? Number(text) : text;
  }

  const shared = {
    id,
    required,
    "aria-describedby": schema.description ? `${id}-hint` : undefined,
    onChange: ({ target }: { target: { value: string } }) => change(parse(target.value)),
  };
  if (choices) {
    return (
      <select {...shared} value={String(value ?? "")}>
        <option value="">{fallback && `Default (${fallback})`}</option>
        {choices.map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </select>
    );
  }
  const typed = {
    ...shared,
    value: (value ?? "") as string | number,
    placeholder: fallback,
    spellCheck: false,
  };
  if (numeric)
    return <input {...typed} type="number" step={schema.type === "integer" ? 1 : "any"} />;
  if (schema.type === "object") return <JsonInput {...shared} change={change} />;
  return (schema.maxLength ?? PROSE) >= PROSE ? (
    <textarea {...typed} rows={1} />
  ) : (
    <input {...typed} autoComplete="off" />
  );
}

/** For an object whose fields the schema leaves open. */
function JsonInput({ id, required, change }: Pick<Props, "required" | "change"> & { id: string }) {
  function read(box: HTMLTextAreaElement) {
    try {
      change(box.value ? JSON.parse(box.value) : undefined);
      box.setCustomValidity("");
    } catch {
      box.setCustomValidity("This must be JSON.");
    }
  }
  return (
    <textarea
      id={id}
      required={required}
      rows={1}
      placeholder="{ }"
      onChange={(event) => read(event.target)}
    />
  );
}

function List({ name, schema, required, value, change }: Props) {
  const blank = schema.items?.properties ? {} : undefined;
  const items = (value as unknown[] | undefined) ?? (required ? [blank] : []);
  const set = (next: unknown[]) => change(next.length ? next : undefined);
  return (
    <fieldset className="list stack">
      <legend className="unseen">{name}</legend>
      {schema.description && <small>{schema.description}</small>}
      {items.map((item, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: an item has no identity but its place
        <div key={index} className="row">
          <SchemaField
            name={`${name} ${index + 1}`}
            schema={schema.items ?? {}}
            required
            value={item}
            change={(next) => set(items.with(index, next))}
          />
          <IconButton
            icon={X}
            label={`Remove ${name} ${index + 1}`}
            onClick={() => set(items.toSpliced(index, 1))}
          />
        </div>
      ))}
      <button type="button" onClick={() => set([...items, blank])}>
        <Plus /> Add to {name}
      </button>
    </fieldset>
  );
}
