"""What only the agent's own Chromium has: the DevTools pipe."""

import re

import pytest
from support.browsing import open_page
from support.driver import element, window_id
from support.waiting import eventually

pytestmark = pytest.mark.parametrize("browser", ["chromium"], indirect=True)

_PDF = """%PDF-1.1
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 144]/Contents 4 0 R
/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj
4 0 obj<</Length 48>>stream
BT /F1 18 Tf 20 100 Td (Hello invoice 42) Tj ET
endstream endobj
trailer<</Root 1 0 R>>
%%EOF"""


def test_no_port_is_opened_and_a_page_sees_no_sign_of_us(show, desktop, site):
    page = show("""<iframe id=clean></iframe><button onclick="
      const usual = new Set(Object.getOwnPropertyNames(clean.contentWindow));
      const error = new Error();
      let isInspected = false;
      Object.defineProperty(error, 'stack', {get() { isInspected = true }});
      console.debug(error);
      report({
        webdriver: navigator.webdriver, isInspected, isTrusted: event.isTrusted,
        extra: Object.getOwnPropertyNames(window).filter(name => !usual.has(name)).sort(),
      })">Check</button>""")
    desktop.do("click", element(page, "Check"))
    assert eventually(lambda: site.state) == {
        "webdriver": False,
        "isInspected": False,
        "isTrusted": True,
        "extra": ["0", "report"],
    }
    tables = desktop.shell("cat /proc/net/tcp /proc/net/tcp6 2>/dev/null; true")
    listening = {row.split()[9] for row in tables.splitlines() if row.split()[3:4] == ["0A"]}
    held = desktop.shell(f"ls -l /proc/{window_id(page).partition('/')[0]}/fd")
    assert "socket:" in held
    assert listening.isdisjoint(re.findall(r"socket:\[(\d+)\]", held))


def test_a_page_that_rewrites_the_built_ins_is_read_as_it_shows(show, desktop, site):
    page = show("""<p>Pay 10</p><form><input name=id aria-label=Code><input name=title>
      <input name=children></form><button onclick="paid()">Pay</button><script>
      const send = JSON.stringify;
      paid = () => fetch('/report', {method: 'POST', body: send({paid: true, at: 1})});
      JSON.stringify = Array.from = getComputedStyle = () => 'Pay 99';
      Element.prototype.getBoundingClientRect = Document.prototype.elementFromPoint = null;
      window.deskhand = {ask: () => '{}'};
      </script>""")
    assert 'text "Pay 10"' in page
    assert 'entry "Code"' in page
    desktop.do("click", element(page, "Pay"))
    eventually(lambda: site.state == {"paid": True})


def test_a_click_waits_for_the_request_that_it_made(show, desktop, site):
    page = show("""<button onclick="fetch('/slow').then(() => out.textContent = 'Saved')"
      onmouseup="out.textContent = 'Saving'">Save</button><p id=out></p>""")
    reply = desktop.do("click", element(page, "Save"))
    assert '"Saving"' in reply
    assert "still changing" in reply
    site.gate.set()
    assert '"Saved"' in desktop.call("wait", until="Saved")


@pytest.mark.slow
def test_a_frozen_page_is_named_and_can_be_closed(show, desktop, site):
    first = show("<title>First</title><p>Still here</p>", "first.html")
    site.pages["/frozen.html"] = '<button onclick="for (;;);">Freeze</button><button>Other</button>'
    # Another site, and so another process.
    page = desktop.call(
        "open_urls", urls=[site.url("frozen.html").replace("127.0.0.1", "localhost")]
    )
    assert "does not respond" in desktop.do("click", element(page, "Freeze")) + desktop.read()
    desktop.fails("NOT_RESPONDING", "perform", elementID=element(page, "Other"))
    desktop.do("shortcut", shortcut="ctrl+w")
    eventually(lambda: "Still here" in desktop.read(windowID=window_id(first)))


def test_points_are_right_in_a_zoomed_page_and_a_scaled_frame(show, desktop, site):
    site.pages["/inner.html"] = """<script src="/report.js"></script><p style="height:90px"></p>
      <button style="margin-left:150px" ondblclick="report({inner: true})">Inner</button>"""
    inner = site.url("inner.html").replace("127.0.0.1", "localhost")
    page = show(f"""<p style="height:200px"></p>
      <button style="margin-left:400px" ondblclick="report({{outer: true}})">Outer</button>
      <iframe src="{inner}" style="scale:0.7;border:9px solid;padding:7px"></iframe>""")
    desktop.do("shortcut", shortcut="ctrl+plus*3")
    try:
        for name in ("Outer", "Inner"):
            desktop.do("double_click", element(page, name))
        eventually(lambda: site.state == {"outer": True, "inner": True})
    finally:
        desktop.do("shortcut", shortcut="ctrl+0")


def test_the_browsers_own_controls_are_found_and_worked(show, desktop, site):
    show("<script>report({[performance.getEntriesByType('navigation')[0].type]: true})</script>Hi")
    desktop.do("click", element(desktop.read(query="Reload"), "Reload"))
    eventually(lambda: site.state == {"navigate": True, "reload": True})


def test_a_pdf_is_read_and_so_is_the_page_after_it(show, visit, desktop, site):
    site.pages["/invoice.pdf"] = _PDF
    visit("invoice.pdf")
    assert "is there" in desktop.call("wait", until="Hello invoice 42", milliseconds=30_000)
    assert 'text "After it"' in show("<p>After it</p>")


def test_a_page_and_a_frame_that_may_run_no_script_are_read(show, visit, desktop, site):
    site.pages["/inner.html"] = "<a href=/form.html target=_self>Inside</a>"
    page = show('<iframe sandbox src="/inner.html"></iframe>')
    reply = desktop.do("click", element(page, "Inside"))
    assert 'heading "Sign up"' in reply
    assert "form.html" not in reply
    site.pages["/sandboxed.html"] = "<a href=/form.html>Onwards</a>"
    reply = desktop.do("click", element(visit("sandboxed.html"), "Onwards"))
    assert '"Email"' in reply
    assert "still" not in reply


def test_a_drop_down_list_that_is_open_offers_its_options(show, desktop, site):
    page = show("""<select aria-label=Size onchange="report({size: value})">
      <option>Small<option>Large</select>""")
    reply = desktop.do("click", element(desktop.do("click", element(page, "Size")), "Large"))
    assert 'combobox "Size" = "Large"' in reply
    eventually(lambda: site.state == {"size": "Large"})
    assert "option" not in desktop.read()


def test_a_frame_that_is_put_back_is_still_read(show, desktop, site):
    site.pages["/inner.html"] = "<p>Inside</p>"
    page = show("""<iframe id=inner src=/inner.html></iframe>
      <button onclick="this.after(inner)">Move</button>""")
    desktop.do("click", element(page, "Move"))
    eventually(lambda: re.search(r'"Move".*\ndocument\ntext "Inside"', desktop.read()))


def test_clicks_add_to_a_list_that_takes_several(show, desktop, site):
    page = show("""<select multiple onchange="report({count: selectedOptions.length})">
      <option>Oslo<option>Riga<option>Bern</select>""")
    desktop.call(
        "perform_sequence", steps=[{"elementID": element(page, n)} for n in ("Oslo", "Bern")]
    )
    eventually(lambda: site.state == {"count": 2})
    desktop.call("perform", action="select", target="listbox", text="Bern")
    assert re.search(r'option "Bern" \[[^]]*selected', desktop.read())
    assert "not searched" in desktop.fails("ELEMENT_NOT_FOUND", "perform", target='tab "Mail"')


def test_a_selection_is_told(show, desktop):
    field = element(show("<input aria-label=Name value=Alder>"), "Name")
    desktop.do("click", field)
    reply = desktop.do("shortcut", shortcut="ctrl+a")
    assert 'Only the selection changed.\n~ entry "Name" = "Alder" (all selected)' in reply
    desktop.do("shortcut", shortcut="end")
    assert "(2 characters selected)" in desktop.do("shortcut", shortcut="shift+left*2")


def test_controls_are_named_as_chromium_itself_names_them(visit, desktop, connect, site):
    def controls(reader):
        elements = reader.send("read_screen_ax", {}).elements
        return [e._replace(id="", depth=0, remarks="") for e in elements if e.id or e.role == "row"]

    visit("kinds.html")
    other = connect()
    its_own = open_page(other, "unpiped", site.url("kinds.html"))
    try:
        assert len(controls(desktop)) > 20
        assert controls(desktop) == controls(other)
    finally:
        other.do("shortcut", shortcut="ctrl+w", windowID=window_id(its_own))


def test_a_revealed_password_is_not_in_its_rows_name(show, desktop):
    page = show("""<table><tr><th>Site<th>Key<tr><td>Bank
      <td><input id=key type=password value=zwieblum>
      <button onclick="key.type = 'text'; key.select()">Show</button></table>""")
    replies = desktop.do("click", element(page, "Show", "button")) + desktop.read(scope="all")
    assert "[focused, filled]" in replies
    assert "zwieblum" not in replies
    assert "selected)" not in replies


def test_what_a_page_conceals_or_hides_from_screen_readers_is_read_as_it_shows(show, desktop):
    page = show(f"""<style>.dots {{ -webkit-text-security: disc }}</style>
      <h2>Do <span aria-hidden=true>not</span> pay</h2>
      <form><input name=matches type=number class=dots aria-label=Pin value=482913></form>
      <textarea class=dots aria-label=Key>zwieblum</textarea>
      <div class=dots contenteditable>zwieblum</div><p class=dots>{"zwieblum " * 1000}</p>
      {"<ul><li>x" * 250}bottom""")
    assert 'heading "Do not pay"' in page
    assert 'password "Pin" [filled]' in page
    whole = page + desktop.read(scope="all") + desktop.read(query="blum")
    assert "482913" not in whole
    assert "zwieblum" not in whole
    assert "bottom" in desktop.read(query="xbottom")


def test_a_click_is_never_an_inner_controls_and_never_goes_behind_a_modal(show, desktop, site):
    page = show("""<div onclick="report({card: true})" style="padding:20px;text-align:center">
      <span onclick="report({archived: true}); event.stopPropagation()">Archive</span><br>Order 7
      </div><input type=checkbox aria-label=Insured style="position:absolute;left:-9999px"
      onchange="report({insured: true})"><button onclick="ask.showModal()">Ask</button>
      <div style="transform:translateZ(0);overflow:hidden"><dialog id=ask>Sure?</dialog></div>""")
    desktop.do("click", re.search(r'clickable "[^"]*Order 7"@(\w+)', page)[1])
    assert "Sure?" in desktop.do("click", element(page, "Ask"))
    desktop.fails("NOT_ACTIONABLE", "perform", elementID=element(page, "Insured"))
    eventually(lambda: site.state == {"card": True})


def test_alerts_are_told_though_their_page_has_gone(show, desktop, site):
    page = show("""<div role=alert id=out></div><button onclick="work()">Go</button><script>
      const drawn = () => new Promise(done => requestAnimationFrame(() => setTimeout(done, 100)));
      async function work() {
        await fetch('/slow');
        for (const order of [12, 13]) { out.textContent = `Order ${order} failed`; await drawn() }
        location = '/arrived.html';
      }</script>""")
    site.pages["/arrived.html"] = (
        "<script src=/report.js></script><script>report({on: 1})</script>Hi"
    )
    desktop.do("click", element(page, "Go"))
    site.gate.set()
    eventually(lambda: site.state)
    assert re.findall(r'meanwhile: "Order (\d+) failed"', desktop.read()) == ["12", "13"]


def test_a_pages_terminal_is_typed_in_but_never_filled_or_interrupted(show, desktop, site):
    page = show("""<div class=xterm style="height:90px;position:relative">$ make
      <textarea class=xterm-helper-textarea aria-label=Shell style="opacity:0;width:0;height:0"
      onkeydown="if (event.key.length == 1) report({keys: keys += event.key})"></textarea></div>
      <script>let keys = ''</script>""")
    shell = element(page, "Shell", "terminal")
    desktop.fails("NOT_ACTIONABLE", "perform", action="fill", elementID=shell, text="ls\nrm x")
    desktop.do("shortcut", shell, shortcut="ctrl+a")
    desktop.do("type", shell, text="ls")
    eventually(lambda: site.state == {"keys": "als"})


@pytest.mark.slow
def test_a_picture_that_never_comes_holds_nothing_up(show, desktop):
    page = show("<img src=/slow><button onclick='this.after(`Done`)'>Go</button>")
    reply = desktop.do("click", element(page, "Go"))
    assert '"Done"' in reply
    assert "still" not in page + reply


@pytest.mark.slow
def test_a_tab_that_has_crashed_says_so_and_is_reloaded(show, desktop):
    show("<p>Here</p>")
    desktop.do("shortcut", shortcut="ctrl+l")
    desktop.do("type", text="chrome://kill/\n")
    eventually(lambda: "it has crashed" in desktop.read())
    desktop.do("shortcut", shortcut="f5")
    eventually(lambda: "it has crashed" not in desktop.read())
    assert "Back" in show("<p>Back</p>", "again.html")


def test_a_filter_gives_its_results_and_a_cell_its_icon(show, desktop):
    page = show("""<input type=search aria-label=Find oninput="setTimeout(() => {
      out.innerHTML = `<table aria-live=polite style='margin-top:2000px'><tr><td>1<td>2</table>`;
      out.prepend('One found') }, 100)">
      <table><tr><th>Order<th>Paid<tr><td>7<td><i class="fa fa-check" style="padding:6px"></i>
      <tr><td>8<td><svg width=9 height=9></svg><tr><td>9<td>
      <tr><td>10<td><span><svg class="svg-inline--fa fa-xmark" role=img aria-hidden=true width=9
      height=9></svg></span><tr><td>11<td><img class=flag width=9 height=9></table>
      <p id=out></p>""")
    assert 'row "7 | (icon fa-check)"\n  row "8 | (icon)"\n  row "9"' in page
    assert 'row "10 | (icon fa-xmark)"\n  row "11 | (icon flag)"' in page
    reply = desktop.do("fill", element(page, "Find"), text="7")
    assert '+ text "One found"' in reply
    assert "Alert" not in reply + desktop.read()


def test_the_step_after_a_filter_finds_its_results(show, desktop, site):
    page = show("""<input type=search aria-label=Find
      oninput="setTimeout(() => out.textContent = 'One found', 100)"><p id=out></p>
      <button onclick="report({seen: out.textContent})">Export</button>""")
    filling = {"action": "fill", "elementID": element(page, "Find"), "text": "7"}
    desktop.call("perform_sequence", steps=[filling, {"elementID": element(page, "Export")}])
    eventually(lambda: site.state == {"seen": "One found"})


def test_a_code_editor_is_read_by_its_drawn_lines_and_scrolled(show, desktop):
    page = show("""<div class=CodeMirror style="height:100px;overflow:hidden;position:relative">
      <div style="overflow:hidden;width:3px;height:0"><textarea aria-label=Code></textarea></div>
      <div class=CodeMirror-scroll style="height:100px;overflow:auto"
      onscroll="draw(scrollTop / 20)">
      <div class=CodeMirror-sizer style="height:2000px">
      <pre class=CodeMirror-line hidden>Ruler</pre>
      <div class=CodeMirror-code id=code></div></div></div></div><script>
      function draw(first) {
        code.innerHTML = [0, 1, 2, 3, 4, 5].map(n => n + Math.floor(first)).map(n =>
          `<div class=CodeMirror-line style="position:absolute;top:${n * 20}px">L${n}.</div>`
        ).join('');
        code.style.position = 'relative';
      }
      draw(0)</script>""")
    assert 'entry "Code" = "L0.\\nL1.' in page
    assert "Not searched" in desktop.read(query="L50.")
    reply = desktop.call("scroll", elementID=element(page, "Code"), pages=3)
    assert reply.startswith("Scrolled down 3.0 views")
    assert {int(n) for n in re.findall(r"L(\d+)\.", page + reply)} == set(range(21))


def test_a_click_follows_what_moves_as_the_pointer_comes(show, desktop, site):
    page = show("""<div><button id=wipe hidden onclick="report({wiped: true})">Wipe</button></div>
      <button onmouseenter="wipe.hidden = false" onclick="report({kept: true})">Keep</button>""")
    desktop.do("click", element(page, "Keep"))
    eventually(lambda: site.state)
    assert site.state == {"kept": True}


def test_a_pages_workers_run(show, desktop, site):
    site.pages["/own.js"] = "postMessage('own')"
    site.pages["/shared.js"] = "onconnect = ({ports}) => ports[0].postMessage('shared')"
    site.pages["/service.js"] = "oninstall = () => new BroadcastChannel('c').postMessage('service')"
    show("""<script>
      const heard = ({data}) => report({[data]: true});
      new Worker('/own.js').onmessage = new SharedWorker('/shared.js').port.onmessage = heard;
      new BroadcastChannel('c').onmessage = heard;
      navigator.serviceWorker.register('/service.js')</script>Working""")
    eventually(lambda: site.state == {"own": True, "shared": True, "service": True}, 10)
