// What one browser tab keeps over a reload.

export function recall<Value>(name: string, fallback: Value): Value {
  try {
    return JSON.parse(sessionStorage.getItem(`deskhand.${name}`) ?? "null") ?? fallback;
  } catch {
    return fallback;
  }
}

export function remember(name: string, value: unknown) {
  try {
    if (value === undefined) sessionStorage.removeItem(`deskhand.${name}`);
    else sessionStorage.setItem(`deskhand.${name}`, JSON.stringify(value));
  } catch (error) {
    // A full store costs only the copy for a reload.
    console.warn(error);
  }
}
