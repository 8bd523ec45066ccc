"""The pointer reaches the element that was named, also while that is sliding into place."""

import pytest

SLIDES = {
    "by a transition": "rows.style.transition = 'top .6s linear'; rows.style.top = 0",
    "by a script": """const start = performance.now(), step = () => {
        const left = Math.max(1 - (performance.now() - start) / 600, 0);
        rows.style.top = `${left * 400}px`;
        if (left) requestAnimationFrame(step);
    }; step()""",
}
PAGE = """<button onclick="setTimeout(slide, 700)">Filter</button>
<p id=heard></p><div id=rows style="position: relative; top: 400px"></div>
<script>
function slide() {
    for (let n = 0; n < 20; n++) rows.innerHTML += `<div><button>Row ${n}</button></div>`;
    rows.offsetTop;
    %s;
}
addEventListener("%s", (event) => { heard.textContent = `Heard ${event.target.textContent}` });
addEventListener("contextmenu", (event) => event.preventDefault());
</script>"""


@pytest.mark.parametrize(
    ("action", "event", "slide"),
    [
        ("double_click", "dblclick", "by a transition"),
        ("right_click", "contextmenu", "by a script"),
    ],
)
def test_the_pointer_waits_for_what_slides(show, desktop, slide, action, event):
    show(PAGE % (SLIDES[slide], event))
    steps = [{"target": "Filter"}, {"action": action, "target": "Row 3"}]
    assert '"Heard Row 3"' in desktop.call("perform_sequence", steps=steps)
