// It reads the answer, since Playwright MCP waits for the requests that a click started.
async function report(state) {
  const answer = await fetch("/", { method: "POST", body: JSON.stringify(state) });
  document.querySelector("#status").textContent = await answer.text();
}

const onceDrawn = (then) => requestAnimationFrame(() => setTimeout(then));
