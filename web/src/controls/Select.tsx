import { useId } from "react";

type Props<Value extends string> = {
  label: string;
  value: Value;
  /** Each a value and its words. */
  options: (readonly [string, string])[];
  choose: (value: Value) => void;
};

export function Select<Value extends string>({ label, value, options, choose }: Props<Value>) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <select id={id} value={value} onChange={({ target }) => choose(target.value as Value)}>
        {/* Or the first option would show, while another value is kept. */}
        {!options.some(([each]) => each === value) && <option>{value}</option>}
        {options.map(([each, words]) => (
          <option key={each} value={each}>
            {words}
          </option>
        ))}
      </select>
    </div>
  );
}
