import { useId } from "react";
import type { RoutineInfo } from "../gateway/protocol";
import { Field } from "./Form";

/** The field for one of a routine's values. */
export function Parameter({ name, default: value, isPassword }: RoutineInfo["parameters"][number]) {
  const id = useId();
  const field = { name, defaultValue: value ?? "", required: value === null };
  // An input would drop its line breaks.
  if (!value?.includes("\n"))
    return <Field label={name} type={isPassword ? "password" : "text"} {...field} />;
  return (
    <div className="field">
      <label htmlFor={id}>{name}</label>
      <textarea id={id} {...field} />
    </div>
  );
}
