"""What other chats and other sites can learn, and what the page itself may load."""

from playwright.sync_api import expect

OPEN_SOCKET = """url => new Promise((resolve) => {
    const socket = new WebSocket(url);
    socket.onmessage = ({ data }) => resolve(JSON.parse(data).event);
    socket.onclose = () => resolve("refused");
})"""

TRY_TO_LOAD = """async (url) => {
    const blocked = [];
    const all = new Promise((resolve) => addEventListener("securitypolicyviolation", (event) => {
        if (blocked.push(event.effectiveDirective) === 4) resolve();
    }));
    const add = (tag, fields) => document.body.append(
        Object.assign(document.createElement(tag), fields));
    add("img", { src: url });
    add("link", { rel: "stylesheet", href: url });
    add("script", { textContent: "window.ran = true" });
    await fetch(url).catch(() => {});
    await Promise.race([all, new Promise((resolve) => setTimeout(resolve, 45000))]);
    return blocked.sort();
}"""


def record_frames(tab):
    frames = []
    tab.page.on("websocket", lambda socket: socket.on("framereceived", lambda f: frames.append(f)))
    tab.reload()
    return frames


def test_each_socket_carries_only_its_own_chat(gateway, model, open_tab):
    client = gateway.connect()
    words = ("apricot", "bramble")
    for number in range(2):
        # With no label, a chat's first words would be its name in everyone's sidebar.
        client.call("sessions.create", key=f"chat{number}", label=f"Chat {number}")
    tabs = [open_tab(gateway, chat=f"chat{number}") for number in range(2)]
    recordings = [record_frames(tab) for tab in tabs]

    requests = []
    for tab, word in zip(tabs, words, strict=True):
        tab.send(f"Say {word}")
        requests.append(model.reply_to(model.next(), "screen", action=word))
    for tab, word, request in zip(tabs, words, requests, strict=True):
        request.say(f"Here is {word}.")
        expect(tab.messages).to_contain_text(f"Here is {word}.")

    client.call("sessions.create", label="After everything")
    for tab, frames, own in zip(tabs, recordings, words, strict=True):
        expect(tab.sidebar).to_contain_text("After everything")
        assert [word for word in words if word in "".join(frames)] == [own]


def test_a_foreign_page_is_refused_and_the_page_loads_nothing_foreign(serve, open_tab, site):
    gateway = serve()
    tab = open_tab(gateway)
    page = tab.page
    assert page.evaluate(OPEN_SOCKET, gateway.ws) == "connect.challenge"
    blocked = page.evaluate(TRY_TO_LOAD, site.url(""))
    assert blocked == ["connect-src", "img-src", "script-src-elem", "style-src-elem"]
    assert page.evaluate("window.ran") is None

    page.goto(site.url(""))
    assert page.evaluate(OPEN_SOCKET, gateway.ws) == "refused"
    with page.expect_console_message(lambda message: "frame-ancestors" in message.text):
        page.set_content(f'<iframe src="{gateway.origin}"></iframe>')
    tab.faults = [fault for fault in tab.faults if "Content Security Policy" not in fault]
