// Runs in the page's own world, since neither ours nor the protocol is told of a timer as it starts.
// The page has its own timer functions back a moment after each edit.
{
  const LONGEST_MS = 1000;
  // React starts the timer of an effect in a later task.
  const WATCH_MS = 20;
  const FIELD = "input:not([type=checkbox], [type=radio], [type=file]), textarea";
  const { setTimeout: later, clearTimeout: cancel, dispatchEvent: send } = window;
  const { CustomEvent, Proxy: Wrapper } = window;
  const now = performance.now.bind(performance);
  let edit = {};
  let watched = [];
  let end;

  const announce = (ms) => {
    edit.ms = now() < edit.dueAt ? Math.max(edit.ms, ms) : ms;
    edit.dueAt = now() + edit.ms;
    send(new CustomEvent(TIMER_NEWS, { detail: edit.ms }));
  };
  const apply = (start, self, values) => {
    const ms = values[1];
    if (watched.length && ms > WATCH_MS && ms <= LONGEST_MS) announce(Number(ms));
    return Reflect.apply(start, self, values);
  };
  const stop = () => {
    for (const [name, own, ours] of watched) if (window[name] === ours) window[name] = own;
    watched = [];
  };
  const watch = (event) => {
    const [field] = event.composedPath();
    if (!(field.isContentEditable || field.matches?.(FIELD))) return;
    if (/^(Enter|Tab|Escape)$/.test(event.key)) return;
    if (field !== edit.field) edit = { field };
    // Lodash and RxJS start no new timer while one runs, and make up the time when it ends.
    if (event.type === "input" && now() < edit.dueAt) announce(edit.ms);
    if (!watched.length) {
      for (const name of ["setTimeout", "setInterval"]) {
        const own = window[name];
        window[name] = new Wrapper(own, { apply });
        watched.push([name, own, window[name]]);
      }
    }
    cancel(end);
    end = later(stop, WATCH_MS);
  };
  for (const kind of ["input", "keyup", "change"]) addEventListener(kind, watch, true);
  for (const kind of ["blur", "click", "submit"]) addEventListener(kind, stop, true);
}
