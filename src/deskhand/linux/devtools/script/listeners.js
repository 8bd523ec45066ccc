// Runs in the page's own world, and leaves nothing there that the page could see.
{
  const listenersOf = getEventListeners;
  const kinds = ["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"];
  const answer = (event) => {
    const listeners = listenersOf(event.composedPath()[0]);
    if (kinds.some((kind) => kind in listeners)) event.preventDefault();
    event.stopPropagation();
  };
  addEventListener(LISTENER_QUESTION, answer, true);
}
