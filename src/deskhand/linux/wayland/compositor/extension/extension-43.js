// Where GNOME Shell 43 and 44 begin. They take a script, which loads the same modules.

// biome-ignore lint/correctness/noUnusedVariables: the Shell calls it.
function init({ dir }) {
  let starting;
  return {
    enable() {
      starting = import(dir.get_child("service.js").get_uri()).then(
        ({ Service }) => new Service(dir),
      );
      starting.catch(logError);
    },
    disable() {
      starting.then((service) => service.close());
    },
  };
}
