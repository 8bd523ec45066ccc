import { create } from "zustand";
import { recall, remember } from "./tabStorage";

export const THEMES = ["system", "light", "dark"] as const;
type Theme = (typeof THEMES)[number];

const THEME = "deskhand.theme";
const phone = matchMedia("(max-width: 720px)");
const storedTheme = () => THEMES.find((each) => each === localStorage.getItem(THEME)) ?? "system";

export const useAppearance = create(() => ({
  narrow: phone.matches,
  // On a phone the sidebar covers the page, so it starts closed.
  sidebar: !phone.matches && recall("sidebar", true),
  theme: storedTheme(),
  shortcutList: false,
}));

export function showSidebar(sidebar: boolean) {
  useAppearance.setState({ sidebar });
  if (!phone.matches) remember("sidebar", sidebar);
}

/** After a choice in the sidebar, a phone shows what was chosen. */
export function leaveSidebar() {
  if (phone.matches) showSidebar(false);
}

export function setTheme(theme: Theme) {
  localStorage.setItem(THEME, theme);
  showTheme(theme);
}

function showTheme(theme: Theme) {
  useAppearance.setState({ theme });
  document.documentElement.dataset.theme = theme;
}

showTheme(storedTheme());
phone.addEventListener("change", ({ matches }) =>
  useAppearance.setState({ narrow: matches, sidebar: !matches && recall("sidebar", true) }),
);
addEventListener("storage", ({ key }) => key === THEME && showTheme(storedTheme()));
