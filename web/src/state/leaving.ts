/** The browser then asks before this page is closed or reloaded. Returns how to stop. */
export function warnBeforeLeaving() {
  const warn = (event: Event) => event.preventDefault();
  addEventListener("beforeunload", warn);
  return () => removeEventListener("beforeunload", warn);
}
