"""Choosing in the lists and groups that component libraries draw. The page's state is the judge."""

import pytest
from support.driver import element
from support.waiting import eventually

# It takes several. Its field is no search: each key chooses the first option that begins so.
JUMPING_LIST = """<div role=combobox id=frame aria-label=Extras aria-expanded=false>
  <input role=combobox aria-label=Extras id=field inputmode=none aria-expanded=false></div>
  <div role=listbox id=list hidden style="position:absolute;background:white;width:200px">
  <div role=option>Lamp</div><div role=option>Lounge</div></div>
  <table><tr><th>a<th>b<tr><td>c<td>d</table>
  <script>const chosen = [];
  const show = (is) => { list.hidden = !is; field.ariaExpanded = frame.ariaExpanded = is };
  const choose = (name) => { chosen.push(name); field.value = chosen.join(", "); report({chosen}) };
  frame.onclick = () => { show(true); field.focus() };
  list.onmousedown = (event) => event.preventDefault();
  list.onclick = (event) => choose(event.target.textContent);
  field.onkeydown = (event) => {
    if (event.key === "Escape") show(false);
    if (event.key === "L") choose("Lamp");
    event.preventDefault();
  }</script>"""


def test_a_radio_that_lies_under_its_neighbours_label_is_the_one_chosen(show, desktop, site):
    page = show("""<style>input {position:absolute;clip:rect(0,0,0,0);pointer-events:none}
      label {position:relative;padding:9px}</style>
      <div style="display:inline-flex;position:relative" onchange="report({plan: event.target.id})">
      <input type=radio name=plan id=free checked><label for=free>Free</label>
      <input type=radio name=plan id=pro><label for=pro>Pro</label></div>""")
    desktop.do("click", element(page, "Pro", "radio"))
    eventually(lambda: site.state == {"plan": "pro"})


def test_a_list_that_takes_several_is_opened_not_typed_in_and_is_closed_again(show, desktop, site):
    box = element(show(JUMPING_LIST), "Extras", "combobox")
    desktop.do("select", box, text="Lounge")
    eventually(lambda: site.state == {"chosen": ["Lounge"]})
    reply = desktop.do("select", box, text="Lamp")
    eventually(lambda: site.state == {"chosen": ["Lounge", "Lamp"]})
    assert "expanded]" not in reply
    assert "option" not in desktop.read()


def test_a_list_that_never_showed_is_not_said_to_lack_the_option(show, desktop):
    page = show("<button>Supplier</button>")
    reply = desktop.fails(
        "NOT_ACTIONABLE", "perform", action="select", elementID=element(page, "Supplier"), text="Co"
    )
    assert "No options showed" in reply


def test_the_open_list_around_a_search_field_is_that_fields(show, desktop, site):
    page = show("""<div role=combobox aria-expanded=true><input type=search aria-label=Amenities>
      <div role=listbox onclick="report({added: event.target.textContent})">
      <div role=option>Garden</div><div role=option>Lift</div></div></div>""")
    desktop.do("select", element(page, "Amenities", "entry"), text="Lift")
    eventually(lambda: site.state == {"added": "Lift"})


def test_a_label_that_comes_after_its_field_is_not_the_next_fields(show, desktop, site):
    def field(name, label):
        return f"""<div style="position:relative;padding-top:20px"><select id={name}
        onchange="report({{[id]: value}})"><option>Plain<option>Basil</select>
        <{label} style="position:absolute;top:0;left:0">{name}</{label}></div>"""

    show(field("Pizza", "label") + field("Crust", "span") + field("Extras", "label"))
    desktop.call("perform", action="select", target="Pizza", text="Basil")
    eventually(lambda: site.state == {"Pizza": "Basil"})
    desktop.call("perform", action="select", target="Crust", text="Basil")
    eventually(lambda: site.state == {"Pizza": "Basil", "Crust": "Basil"})


def test_a_box_that_says_it_is_expanded_while_it_is_not_is_opened(show, desktop, site):
    show("""<p>Order<div><label>Size</label><div role=combobox aria-expanded=true tabindex=0 id=box
      onclick="sizes.hidden = false">Small</div></div><div role=listbox id=sizes hidden
      onclick="report({size: box.textContent = 'Large'}); hidden = true">
      <p role=option>Large</div>""")
    desktop.call("perform", action="select", target="Size", text="Large")
    eventually(lambda: site.state == {"size": "Large"})


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_an_open_list_of_plain_rows_is_searched_by_its_label(show, desktop, site):
    rows = "".join(f'<p onclick="report({{skill: textContent}})">{e}</p>' for e in ("Go", "Rust"))
    show(f"""<style>p {{cursor:pointer}}</style><div><div>Skills</div><div><button>Java</button>
      <input oninput="for (const row of rows.children) row.hidden = row.textContent < value">
      </div></div><div id=rows>{rows}</div>""")
    desktop.call("perform", action="select", target="Skills", text="Rust")
    eventually(lambda: site.state == {"skill": "Rust"})


# As cmdk draws it: aria-selected follows the pointer, and an icon tells the choice.
TICKED_LIST = """<button id=opener aria-expanded=false
  onclick="list.hidden = false; ariaExpanded = true">Colours</button>
  <div role=listbox id=list aria-label=Shades hidden></div>
  <script>const chosen = new Set();
  for (const name of ["green", "blue"]) {
    list.insertAdjacentHTML("beforeend", `<div role=option cmdk-item>${name}<svg aria-hidden=true
      class="lucide lucide-check" width=16 height=16 style="opacity:0"></svg></div>`);
    const row = list.lastChild;
    row.onclick = () => {
      for (const each of list.children) each.ariaSelected = each === row;
      chosen.delete(name) || chosen.add(name);
      row.lastChild.style.opacity = +chosen.has(name);
      report({chosen: [...chosen]});
    };
  }</script>"""


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_a_tick_is_the_choice_and_is_not_clicked_away(show, desktop, site):
    opener = element(show(TICKED_LIST), "Colours", "button")
    assert desktop.do("select", opener, text="green").startswith('Selected "green"')
    shades = element(desktop.read(), "Shades", "listbox")
    assert desktop.do("select", shades, text="blue").startswith('Selected "blue"')
    page = desktop.read()
    assert 'option "green" [checked]' in page
    assert 'option "blue" (highlighted) [checked]' in page
    for holder in (shades, opener):
        reply = desktop.do("select", holder, text="green")
        assert reply.splitlines()[0].endswith("it is chosen already.")
    eventually(lambda: site.state == {"chosen": ["green", "blue"]})


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_a_tick_that_only_illustrates_an_option_is_no_choice(show, desktop, site):
    page = show("""<div role=listbox aria-label=Verdict onclick="report({is: event.target.id})">
      <div role=option id=yes><svg class=fa-check width=9 height=9></svg>Approve</div>
      <div role=option id=no><svg class=fa-xmark width=9 height=9></svg>Reject</div></div>""")
    assert "checked" not in page
    desktop.do("select", element(page, "Verdict", "listbox"), text="Approve")
    eventually(lambda: site.state == {"is": "yes"})


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_a_choice_that_nothing_shows_is_only_said_to_be_clicked(show, desktop):
    page = show("""<div role=listbox aria-label=Shades>
      <div role=option cmdk-item onclick="ariaSelected = true">green</div></div>""")
    reply = desktop.do("select", element(page, "Shades", "listbox"), text="green")
    assert reply.startswith('Clicked "green"')


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
@pytest.mark.parametrize("films", [(), ("Alien", "Brazil", "Casino", "Dune", "Fargo", "Load more")])
def test_a_picker_that_shows_a_part_is_not_said_to_lack_the_option(show, desktop, films):
    rows = "".join(f"<li><a href=#>{name}</a>" for name in films)
    page = show(f"""<button onclick="picker.hidden = false">Film</button><div id=picker hidden>
      <a href=# style="margin-left:300px"><svg class=fa-xmark width=16 height=16></svg></a>
      <ul>{rows}</ul></div>""")
    reply = desktop.fails(
        "NOT_ACTIONABLE", "perform", action="select", elementID=element(page, "Film"), text="Heat"
    )
    said = reply.splitlines()[0]
    assert 'No option "Heat" was among what showed' in said
    assert "fa-xmark" not in said
    assert all(name in said for name in films)
