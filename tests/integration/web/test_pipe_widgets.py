"""Widgets as real sites build them, read and worked over the DevTools pipe."""

import re

import pytest
from support.driver import element
from support.waiting import eventually

pytestmark = pytest.mark.parametrize("browser", ["chromium"], indirect=True)


def test_a_switch_a_folded_text_and_an_unseen_field_are_told_as_they_are(show, desktop):
    page = show("""<input type=checkbox role=switch aria-checked=true aria-label=Lunch>
      <textarea style="opacity:0">Spare</textarea>
      <details><summary>More</summary><p>Legal hold</details>""")
    assert 'toggle "Lunch" [checked]' in page
    assert "Spare" not in page
    assert "Legal" not in page
    assert 'text "Legal hold" (folded away' in desktop.read(query="legal hold")


def test_a_widget_is_worked_through_its_unseen_input(show, desktop, site):
    page = show("""<div role=combobox style="position:relative;width:200px"
      onclick="plans.hidden = false">Free<input role=combobox aria-label=Plan value=Free readonly
      id=plan style="position:absolute;left:0;opacity:0;pointer-events:none"></div>
      <div id=plans role=listbox aria-live=polite hidden
      onclick="report({plan: plan.value = event.target.textContent}); this.hidden = true">
      <div role=option>Free</div><div role=option>Team</div></div>
      <label><input placeholder=Narration><button>m</button></label>
      <a href=# class=svelte-149r2zk style="padding:9px"></a>""")
    assert 'entry "Narration"' in page
    assert "svelte" not in page
    assert "Alert" not in desktop.do("select", element(page, "Plan"), text="Team")
    eventually(lambda: site.state == {"plan": "Team"})


def test_what_is_added_beyond_the_view_is_not_left_out_in_silence(show, desktop):
    page = show("""<h1>A report on the rows that were asked for, with a heading of some length</h1>
      <p>And a paragraph, so that most of the page stays as it is.</p>
      <button onclick="rows.innerHTML = '<table><tr><th>n<th>v' + '<tr><td>r<td>1'.repeat(5)"
      >Run</button><button onclick="this.after('Done')">Mark</button>
      <div id=rows style="max-height:90px;overflow:auto"></div>""")
    assert "Left out: what is out of view below" in desktop.do("click", element(page, "Run"))
    assert "Left out" not in desktop.do("click", element(page, "Mark"))


def test_what_a_page_shows_only_by_its_looks_is_told(show, desktop):
    page = show("""<ul role=tree><li role=none><a href=# role=treeitem>Docs</a><ul role=group>
      <li role=none><a href=# role=treeitem>Plan</a></ul></ul>
      <button style="pointer-events:none;opacity:.3">9</button>
      <li aria-current=page><a href=#>2</a></li>
      <i class=star style="padding:9px;cursor:pointer" onclick="classList.add('active')"></i>
      <div tabindex=0 style="cursor:pointer;width:99px"><select hidden></select>Skills</div>""")
    assert re.findall(r'treeitem "(\w+)"(.*)@', page) == [("Docs", ""), ("Plan", " (level 2)")]
    assert 'button "9" [disabled]' in page
    assert 'link "2" (current)' in page
    assert element(page, "Skills")
    assert '~ icon "star" [selected]' in desktop.do("click", element(page, "star"))


def test_a_documents_block_is_filled_without_selecting_the_others(show, desktop, site):
    page = show("""<div onkeydown="event.ctrlKey && report({all: true})"
      oninput="report({blocks: [...children].map(each => each.textContent)})">
      <p contenteditable aria-label=A>One <b>bold</b><p contenteditable aria-label=B>Two</div>""")
    desktop.do("fill", element(page, "A"), text="Title")
    desktop.do("fill", element(page, "B"), text="")
    eventually(lambda: site.state == {"blocks": ["Title", ""]})


def test_a_page_that_starts_blank_is_waited_for(show):
    assert "Here" in show(
        "<body><script>setTimeout(() => document.body.append('Here'), 700)</script>"
    )


def test_marks_in_an_editor_are_told_and_a_drawn_radio_is_clicked_once(show, desktop, site):
    page = show("""<div contenteditable><p>Price <del>40</del> 30<ul><li class=checked>Done</div>
      <ul><li class=checked>Packed<li class=selected>Sent</ul>
      <p class=disabled><a href=# style="pointer-events:none">Back</a></p>
      <div onclick="toggle()" style="cursor:pointer;display:inline-block"><span style="position:
      absolute;width:1px;height:1px;overflow:hidden"><input type=radio aria-label=Star
      onchange="toggle()"></span>*</div>
      <script>let isLit; toggle = () => report({lit: isLit = !isLit})</script>""")
    assert '  deleted "40"\n  item "Done" [checked]' in page
    assert 'item "Packed" [checked]\n  item "Sent" [selected]\n' in page
    assert 'link "Back" [disabled]' in page
    desktop.do("click", element(page, "Star"))
    assert eventually(lambda: site.reports)[-1]["lit"]


def test_a_restyled_button_and_a_covered_page_are_told_as_they_show(show, desktop):
    page = show("""<h1>Trial</h1><button onclick="classList.toggle('on')">Pad</button>
      <button onclick="cover.hidden = false">Edit</button><p>Below
      <div id=cover hidden style="position:fixed;inset:0;background:#fff">Notes</div>
      <p style="position:fixed;z-index:9;bottom:0">On top</p>""")
    assert '~ button "Pad" (restyled since a click)' in desktop.do("click", element(page, "Pad"))
    assert '~ button "Pad" [focused]' in desktop.do("click", element(page, "Pad"))
    desktop.do("click", element(page, "Edit"))
    assert re.findall(r'^(?:text|heading|button) "(.*)"', desktop.read(), re.M) == [
        "Notes",
        "On top",
    ]


def test_what_a_scroll_brings_is_not_put_under_what_does_not_hold_it(show, desktop):
    show("""<nav aria-label=Map style="position:fixed"><ul><li><a id=a href=#1>One</a></ul></nav>
      <p style="height:1200px">Top</p><ul><li>Root <button>Delete</button></ul>
      <p style="height:2000px"></p>
      <script>onscroll = () => a.ariaCurrent = scrollY > 1000</script>""")
    assert '\nlink "One" (current)' in desktop.call("scroll", pages=2)


def test_what_a_panel_hides_or_a_script_fades_out_is_not_read(show, desktop):
    page = show("""<p>Under the panel</p>
      <nav style="position:fixed;bottom:0;height:300px"><p><button>Under the bar</button></nav>
      <div style="position:fixed;inset:0 0 60% 0;background:#fff">Rename</div>
      <div style="position:fixed;inset:auto 0 220px 0;height:90px;background:#eee">Bar</div>
      <p style="position:fixed;bottom:0"><a id=draft href=#>Draft</a> <button id=done>Done</button>
      <script>done.onclick = () => {
        Object.assign(draft.style, { transition: "opacity .6s", opacity: 0 });
        setTimeout(() => draft.remove(), 600);
      }</script>""")
    assert "Under the" not in page
    assert all(f'"{each}"' in page for each in ("Rename", "Bar"))
    assert '- link "Draft"' in desktop.do("click", element(page, "Done"))
    assert '"Under the panel"' in desktop.read(query="panel")


def test_a_charts_nameless_links_take_two_lines_and_stay_workable(show, desktop, site):
    marks = (f'<a href="#{n}"><rect x="{n * 9}" width=8 height=30 /></a>' for n in range(40))
    page = show(f"<svg width=400>{''.join(marks)}</svg>")
    last = re.search(r"\n39 more links with no name, \w+ to (\w+)\n", page)[1]
    assert "#39" in desktop.do("click", last)


def test_widgets_that_hide_their_option_their_file_input_or_their_delay(show, desktop, site):
    show("""<input id=payee role=combobox aria-label=Payee aria-expanded=true><button>x</button>
      <ul id=list role=listbox></ul><input id=tag aria-label=Tag>
      <p style="position:relative"><button>Choose</button><input type=file
        style="position:absolute;inset:0;opacity:0" onchange="report({file: files[0].name})">
      <script>
        (payee.oninput = () => {
          const names = ["BayBook", "Cafe"].filter((e) => e.startsWith(payee.value));
          const others = names.filter((each) => each !== payee.value);
          const found = `<b style="display:inline-block">${payee.value}</b>`;
          const marked = others.map((each) => each.replace(payee.value, found));
          list.innerHTML = marked.map((each) => `<li role=option>${each}`).join("");
        })();
        list.onclick = ({ target }) => report({ payee: (payee.value = target.textContent) });
        const tags = [];
        tag.onkeydown = ({ key }) => key !== "Enter" || requestAnimationFrame(() => {
          report({ tags: (tags.push(tag.value), tags) });
          tag.value = "";
        });
      </script>""")
    (desktop.workspace / "photo.png").touch()
    steps = [
        {"action": "select", "target": "Payee", "text": "BayBook"},
        {"action": "type", "target": "Tag", "text": "aa\nbb\n"},
        {"action": "upload", "target": 'button "Choose"', "text": "photo.png"},
    ]
    desktop.call("perform_sequence", steps=steps)
    eventually(lambda: site.state.get("file") == "photo.png")
    assert (site.state["payee"], site.state["tags"]) == ("BayBook", ["aa", "bb"])
    missing = {"target": "Payee", "text": "Zoo"}
    assert 'No options showed when "Zoo" was typed' in desktop.fails(
        "NOT_ACTIONABLE", "perform", action="select", **missing
    )


def test_the_browsers_sign_in_stays_in_reads_while_the_page_is_worked(show, desktop):
    show("""<input aria-label=Username><input aria-label=Town><script>fetch("/private")</script>""")
    desktop.call("wait", until="Password")
    step = {"action": "fill", "text": "Ann"}
    desktop.fails("AMBIGUOUS_ELEMENT", "perform", target="Username", **step)
    assert "dialog" not in desktop.call("perform", target="Town", **step)
    assert 'dialog "Sign in"' in desktop.read()
    assert re.search(r'^- .*dialog "Sign in"', desktop.call("perform", target="Cancel"), re.M)


def test_lines_that_a_step_scrolled_away_are_said_to_be_out_of_view(show, desktop):
    lines = "".join(f"<p>Line {n}</p>" for n in range(99))
    show(f"<button style=position:fixed;right:0 onclick=self.scroll(0,99)>On</button>{lines}")
    assert "out of view above and below" in desktop.call("perform", target="On")


def test_what_a_script_slides_away_is_told_as_gone(show, desktop):
    show("""<div id=box><p>Draft</p><button id=send>Send</button></div><script>
      send.onclick = ({ timeStamp }) => requestAnimationFrame(function slide(now) {
        const left = 1 - (now - timeStamp) / 600;
        box.style = left > 0 ? `overflow:hidden;height:${90 * left}px` : "display:none";
        if (left > 0) requestAnimationFrame(slide);
      });</script>""")
    reply = desktop.call("perform", target="Send")
    assert '- text "Draft"' in reply or "activeAppContext" in reply
    assert not re.search('^[+~ ]*text "Draft"', reply, re.M)


def test_select_finds_a_box_by_its_label_and_never_escapes_from_a_tab(show, desktop, site):
    page = show("""<li style=height:0>
      <a href=# style="display:block;line-height:0;color:#0000">Shut</a>
      </li><table><tr><th>Rate<td>0</table>
      <dialog id=box><a href=# aria-expanded=true>Versions</a><p><span onclick=0>Team</span>
      <select aria-label="Team of the form" onchange="report({team: value})">
      <option>None<option>Sales</select></dialog><button onclick=box.showModal()>Add</button>""")
    assert "Shut" not in page
    desktop.call("perform", target="Add")
    step = {"action": "select", "text": "Sales"}
    assert "Rate" not in desktop.fails("NOT_ACTIONABLE", "perform", target="Versions", **step)
    desktop.call("perform", target="Team", **step)
    eventually(lambda: site.state.get("team") == "Sales")


def test_an_export_takes_the_table_and_says_what_it_wrote(show, desktop):
    show("""<button>Table</button><table><tr><th>Ticket
      <span role=button aria-label="Activate to sort" style="padding:5px"></span><th>Due
      <tr><td>Printer<td>May</table>""")
    steps = [{"action": "export", "target": "table", "text": "due.csv"}]
    reply = desktop.call("perform_sequence", steps=steps)
    assert "Exported 2 x 2 cells" in reply
    assert "@" not in reply
    assert (desktop.workspace / "due.csv").read_text().splitlines()[0] == '"Ticket","Due"'


def test_a_status_that_is_clipped_away_is_no_alert(show, desktop):
    show("""<span id=hint role=status style="position:absolute;clip:rect(0,0,0,0)"></span>
      <button onclick="hint.textContent = 'No results found'; this.remove()">Go</button>""")
    assert "Alert" not in desktop.call("perform", target="Go") + desktop.read()


def test_a_pickers_value_is_its_choice_alone(show):
    page = show("""<p><span role=combobox aria-label=Customer tabindex=0>
      <button aria-label="Remove all items">x</button><span>Ada</span></span>
      <p><span role=combobox aria-label=Town tabindex=0><i class=pick__placeholder>Search</i>""")
    assert 'combobox "Customer" = "Ada"' in page
    assert "Search" not in page


def test_what_a_step_pushes_below_is_said_to_be_out_of_view(show, desktop):
    show("""<button onclick="more.hidden = false">More</button><p id=more hidden
      style=height:400px>Details</p><p>One<p>Two<p>Three<p style=margin-top:400px>Last
      <p style=margin-top:2000px>End""")
    reply = desktop.call("perform", target="More")
    assert '- text "Last"' in reply
    assert "out of view below" in reply


def test_a_phrase_is_found_in_a_field_that_has_not_got_the_focus(show, desktop):
    show("<p>Comments</p><textarea aria-label=Reply>See you at nine</textarea>")
    steps = [{"action": "select_text", "text": "nine"}, {"action": "type", "text": "ten"}]
    assert '"See you at ten"' in desktop.call("perform_sequence", steps=steps)


def test_the_end_of_a_long_listing_is_not_joined_to_its_part_in_view(show):
    lines = "".join(f"<span>{n},</span>\n" for n in range(300))
    page = show(f"<pre><span>[</span>{lines}<span>]end</span></pre>")
    assert "out of view below" in page
    assert "]end" not in page


def test_a_phrase_that_a_code_editor_draws_is_not_denied(show, desktop):
    show("""<div class=ace_editor style="height:99px"><textarea class=ace_text-input
      style="opacity:0;width:1px;height:1px">x</textarea><div class=ace_line>Hello World</div>""")
    step = {"action": "select_text", "target": "Editor", "text": "World"}
    assert "draws its own text" in desktop.fails("NOT_ACTIONABLE", "perform", **step)


def test_a_rich_editors_formatting_is_told_when_it_changes_and_when_asked(show, desktop):
    page = show("""<div contenteditable role=textbox aria-label=Letter><h2>News</h2>
      <p>One<br>Two <a href="/more">here</a></p><ul><li>Milk</ul><b hidden>Unseen</b></div>""")
    assert "{" not in page
    told = '"News" heading 2, "here" link to "/more", "Milk" bullet, 1 line break within a'
    assert f"{{{told} paragraph}}" in desktop.read(details=True)
    desktop.do("select_text", element(page, "Letter"), text="Two")
    assert '"Two" bold' in desktop.do("shortcut", shortcut="ctrl+b")
    show("<p><b>Bold</b> words", "plain.html")
    assert "No formatting was found. It is read only from" in desktop.read(details=True)


def test_what_appears_in_a_named_cell_names_it(show, desktop):
    page = show("""<table role=grid><tr><td role=gridcell aria-label="March 11" id=day>11
      <td role=gridcell aria-label="March 12">12</table>
      <button onclick="day.innerHTML += '<p><a href=#>Trip</a>'">Book</button>""")
    assert '"Trip" (in cell "March 11")' in desktop.do("click", element(page, "Book"))


def test_a_box_that_is_drawn_anew_under_another_name_meets_its_expect(show, desktop):
    show("""<table id=grid></table><script>
      const state = {Bolt: false, Nut: false, Locked: false};
      function draw() {
        grid.innerHTML = Object.entries(state).map(([name, is]) => `<tr><td>${name}<td><input
          type=checkbox aria-label=${is ? "Checked checked" : "Unchecked"}
          onclick="state.${name} = ${name != "Locked"}; draw()">`).join("");
      }
      draw()</script>""")
    step = {"target": 'checkbox "Unchecked"', "expect": "checked"}
    assert '"Checked" [checked]' in desktop.call("perform", **step, **{"in": "Nut"})
    desktop.fails("NOT_ACTIONABLE", "perform", **step, **{"in": "Locked"})


def test_a_grids_hidden_field_and_its_pieces_are_told(show, desktop):
    piece = "<table role=presentation><tr role=row><td>{}<td>4<tr role=row><td>{}<td>5</table>"
    page = show(f"""<textarea style="opacity:0" autofocus>25</textarea>
      <div role=grid aria-label=Stock style="display:flex">
      {piece.format("Bolt", "Nut")}{piece.format(1, 2)}</div>""")
    assert 'entry = "25" (hidden)' in page
    assert "lacks the order of its rows" in desktop.do("export", target="Stock", text="stock.csv")


def test_an_option_and_a_button_are_named_without_their_trimmings(show):
    page = show("""<style>[role=option]::after {content:"Press to select";position:absolute;right:0}
      </style><div role=listbox><p role=option>Lift<button aria-label=Remove>x</button></div>
      <button style="padding:9px"><span class=overlay></span><b><i class=mdi-plus></i></b>""")
    assert 'option "Lift"' in page
    assert 'button "mdi-plus"' in page


def test_a_choice_that_moves_out_of_its_search_field_is_not_called_empty(show, desktop):
    page = show("""<span id=chosen></span><input role=combobox aria-label=City value=Lyon id=city>
      <button onclick="chosen.append(city.value); city.value = ''">Next</button>""")
    reply = desktop.do("click", element(page, "Next"))
    assert '+ text "Lyon"' in reply
    assert "empty" not in reply


def test_the_row_that_went_is_told_once_it_has_gone_though_its_element_lives_on(show, desktop):
    page = show("""<div role=listbox id=names><p role=option>Ann<p role=option>Bo<p role=option>Cy
      </div><button onclick="const [, second, last] = names.children; second.textContent = 'Cy';
      last.className = 'list-leave-active'; setTimeout(() => last.remove(), 200)">Move</button>""")
    reply = desktop.do("click", element(page, "Move"))
    assert re.findall(r"^- (.*)", reply, re.MULTILINE) == ['option "Bo"']


def test_a_cell_says_its_text_once_and_is_exported_without_its_icons(show, desktop):
    page = show("""<table><tr><th><span style="cursor:pointer;padding:9px"
      class="svg-inline--fa fa-sort"></span><span>sku</span><th>qty<tr><td>S3
      <td><div style="opacity:0;position:absolute">9</div><input value=9></table>""")
    assert 'icon "fa-sort"' in page
    assert 'row "S3 | 9"' in page
    desktop.call("perform", action="export", target="table", text="skus.csv")
    rows = (desktop.workspace / "skus.csv").read_text("utf-8-sig").replace('"', "").splitlines()
    assert rows == ["sku,qty", "S3,9"]


def test_rows_that_are_drawn_anew_are_not_told_as_gone(show, desktop):
    page = show("""<div role=listbox id=layers><p role=option>Veil<p role=option>Photo</div>
      <button onclick="layers.innerHTML = '<p role=option>New' + layers.innerHTML">Add</button>""")
    reply = desktop.do("click", element(page, "Add"))
    assert re.findall(r'^([-+]) option "(\w+)"', reply, re.MULTILINE) == [("+", "New")]


def test_a_message_that_waits_beside_the_screen_is_in_the_first_read(show):
    page = show("""<h1>Settings</h1><div role=alert id=toast style="position:fixed;right:-900px">
      No match</div><script>setTimeout(() => toast.style.right = 0, 250)</script>""")
    assert 'text "No match"' in page
