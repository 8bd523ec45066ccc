import { Keyboard, LogOut, PanelLeftClose, Search, SquarePen } from "lucide-react";
import { useEffect, useState } from "react";
import { IconButton } from "../controls/IconButton";
import { signOut, useConnection, useMay, useOnline } from "../gateway/connection";
import { levelOf, needsAccess } from "../gateway/levels";
import { KINDS, PAGES, type Page } from "../layout/kinds";
import { enter, showPage, startChat, usePanes } from "../layout/panes";
import logo from "../logo.svg";
import { leaveSidebar, showSidebar, useAppearance } from "../state/appearance";
import { SessionList } from "./SessionList";

export function Sidebar() {
  const [search, setSearch] = useState("");
  const name = useConnection((state) => state.person?.name);
  const level = useConnection((state) => levelOf(state.scopes));
  const online = useOnline();
  const mayWrite = useMay("write");

  function start() {
    leaveSidebar();
    startChat();
  }

  return (
    <nav
      className="sidebar"
      aria-label="Sidebar"
      onKeyDown={({ key }) => key === "Escape" && leaveSidebar()}
    >
      <div className="brand row">
        <img src={logo} alt="" width={22} height={22} />
        <strong className="grow">Deskhand</strong>
        <IconButton icon={PanelLeftClose} label="Hide sidebar" onClick={() => showSidebar(false)} />
      </div>
      {mayWrite ? (
        <button type="button" className="new-chat" onClick={start}>
          <SquarePen /> New chat
        </button>
      ) : (
        <small className="access-note">
          You have “{level}” access. {needsAccess("Starting a chat or running anything", "write")}
        </small>
      )}
      <label className="search">
        <Search />
        <input
          id="session-search"
          type="search"
          aria-label="Search chats"
          placeholder="Search chats"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      </label>
      <SessionList search={useSettled(search.trim())} />
      <div className="page-links">
        {PAGES.map((page) => (
          <PageLink key={page} page={page} />
        ))}
      </div>
      <div className="person row">
        <span
          className={online ? "dot available" : "dot starting"}
          role="img"
          aria-label={online ? "Online" : "Offline"}
        />
        <span className="grow clipped">{name}</span>
        <IconButton
          icon={Keyboard}
          label="Keyboard shortcuts"
          onClick={() => useAppearance.setState({ shortcutList: true })}
        />
        <IconButton icon={LogOut} label="Sign out" onClick={signOut} />
      </div>
    </nav>
  );
}

/** A search reads every message, so it waits for a pause in the typing. */
function useSettled(typed: string) {
  const [settled, setSettled] = useState(typed);
  useEffect(() => {
    const pause = setTimeout(setSettled, 200, typed);
    return () => clearTimeout(pause);
  }, [typed]);
  return typed && settled;
}

function PageLink({ page }: { page: Page }) {
  const { icon: Icon, title } = KINDS[page];
  const current = usePanes(({ active }) => active?.id === page);
  function open() {
    leaveSidebar();
    enter(showPage(page));
  }
  return (
    <button type="button" className="quiet" aria-current={current} onClick={open}>
      <Icon /> {title}
    </button>
  );
}
