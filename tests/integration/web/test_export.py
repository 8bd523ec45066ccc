import csv

from support.driver import element

ROWS = "".join(f"<tr><td><a href=#{n}>Order {n}</a><td>{-n}.50<td>" for n in range(1, 301))
PAGE = f"""<!doctype html><meta charset=utf-8><title>Orders</title>
<label>Key <input type=password></label> <p id=echo></p>
<table><tr><th>Name<th>Sum<th>Note
<tr><td>=1+1<td>−7<td>Zoë said "no"; see <a href=#a>this</a>, twice
<tr><td colspan=2>Both<td><input aria-label=Remark value=@home>
<tr><td id=shown>-<td><input type=checkbox checked aria-label=Paid>
<td><input type=password value=x1y2z3>
{ROWS}</table>
<textarea aria-label=Letter>{"Dear Ada,&#10;" * 2000}Bye</textarea>
<script>document.querySelector("input").oninput = (e) => shown.innerText = e.target.value</script>
"""


def test_a_table_and_a_text_are_exported_whole_and_without_passwords(visit, desktop, site, browser):
    site.pages["/orders.html"] = PAGE
    read = visit("orders.html")
    desktop.do("fill", target="Key", text="hunter2-Secret")
    folder = desktop.workspace / browser

    reply = desktop.send(
        "perform", {"action": "export", "target": "table", "text": f"{browser}/a.csv"}
    )
    desktop.do("export", element(read, "Order 1", "link"), text=f"{browser}/b.csv")
    desktop.do("export", target="Letter", text=f"{browser}/letter.txt")

    assert reply.files == (str(folder / "a.csv"),)
    assert "304 x 3 cells" in reply.text
    assert "is masked" in reply.text
    assert "lacks" not in reply.text
    with (folder / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert rows[:3] == [
        ["Name", "Sum", "Note"],
        ["'=1+1", "-7", 'Zoë said "no"; see this, twice'],
        ["Both", "", "'@home"],
    ]
    assert "hunter2" not in rows[3][0]
    assert rows[3][1:] == ["TRUE", ""]
    assert rows[4:] == [[f"Order {n}", f"-{n}.50", ""] for n in range(1, 301)]
    assert (folder / "b.csv").read_bytes() == (folder / "a.csv").read_bytes()
    assert (folder / "letter.txt").read_text() == "Dear Ada,\n" * 2000 + "Bye"
    desktop.fails("DENIED", "perform", action="export", target="Key", text="key.txt")
