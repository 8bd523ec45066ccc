// The Shell's windows, as Deskhand describes them.
import Meta from "gi://Meta";

const { NORMAL, DIALOG, MODAL_DIALOG, UTILITY } = Meta.WindowType;

/** The lowest first. Menus, tooltips and the like are left out. */
export function allWindows(...moreTypes) {
  const types = [NORMAL, DIALOG, MODAL_DIALOG, UTILITY, ...moreTypes];
  const windows = global
    .get_window_actors()
    .filter((actor) => !actor.is_destroyed())
    .map((actor) => actor.meta_window)
    .filter((window) => types.includes(window.window_type));
  return global.display.sort_windows_by_stacking(windows);
}

export function numberOf(window) {
  // Only its description, such as "0x400003 (Title)", gives an X11 window's ID.
  return isNative(window)
    ? window.get_stable_sequence()
    : Number.parseInt(window.get_description(), 16);
}

export function isElsewhere(window) {
  return !window.located_on_workspace(global.workspace_manager.get_active_workspace());
}

export function describe(window) {
  const { x, y, width, height } = window.get_frame_rect();
  const owner = window.get_transient_for();
  const names = [window.get_gtk_application_id(), window.get_wm_class()];
  return {
    number: numberOf(window),
    pid: Math.max(window.get_pid(), 0),
    title: window.get_title() ?? "",
    app_names: [...new Set(names.filter(Boolean))],
    bounds: [x, y, width, height],
    owner: owner && numberOf(owner),
    dialog: Boolean(owner) || [DIALOG, MODAL_DIALOG].includes(window.window_type),
    modal: window.window_type === MODAL_DIALOG,
    minimised: window.minimized,
    elsewhere: isElsewhere(window),
    native: isNative(window),
    active: window.has_focus(),
  };
}

function isNative(window) {
  return window.get_client_type() === Meta.WindowClientType.WAYLAND;
}
