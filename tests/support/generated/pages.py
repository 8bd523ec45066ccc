"""Makes a page from a seed. No word is on it twice, so each can be followed into a reply."""

import random
from dataclasses import dataclass

_LATIN = ("bdfgklmnprstvz", "aeiou")
_HEBREW = ("בגדזחטלסעקרשת", "אוי")
_HEAD = """<!doctype html><meta charset=utf-8><title>{title}</title>
<style>
body {{ font: 15px sans-serif; margin: {margin}; max-width: 620px }}
.bar {{ position: fixed; left: 0; right: 0; height: 70px; background: #ddd; z-index: 2 }}
#news {{ position: fixed; top: 100px; right: 20px; width: 200px }}
</style><script src=/report.js></script><script src=/oracle.js></script>
"""
_CLIPPED = "position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0 0 0 0)"
_INVISIBLE = ("display:none", "visibility:hidden", "opacity:0", _CLIPPED)
_TUCKED_AWAY = (
    "position:absolute;opacity:0;width:0;height:0",
    "position:absolute;opacity:0",
    "position:absolute;left:-9999px",
    _CLIPPED,
)
_MARKUP = ("b", "i", "em", "strong", "code", "mark", "span", "u", "small", "sup", "abbr", "time")
_MOST_CONTROLS = 6


@dataclass
class Control:
    name: str
    """One word. The page reports under it what was done."""

    news: str
    """The word that the page then shows."""

    action: str = "click"
    text: str | None = None


class Page:
    def __init__(self, seed, site):
        self.seed = seed
        self.controls = []
        self.documents = {}
        """By path: the page itself, and its frames."""

        self.path = f"/generated/{seed}"
        self.title = f"Seed {seed}."
        self._random = random.Random(seed)
        self._origin = site.url("").removesuffix("/")
        self._words = set()
        self._letters = _LATIN
        self._frames = 0
        has_bars = self._random.random() < 0.4
        body = self._bar("top") if has_bars else ""
        body += self._blocks(self._random.randint(3, 6), depth=0)
        body += f"<p><button {self._control()}</button></p><div id=news></div>"
        body += self._bar("bottom") if has_bars else ""
        margin = "80px 8px" if has_bars else "8px"
        self.documents[self.path] = _HEAD.format(title=self.title, margin=margin) + body

    def _word(self):
        while True:
            word = "".join(self._random.choice(each) for each in self._letters * 3) + "q"
            word = word if self._letters is _LATIN else word[:-1]
            if word not in self._words:
                self._words.add(word)
                return word

    def _text(self, most=4):
        return " ".join(self._word() for _ in range(self._random.randint(1, most)))

    def _attributes(self, action="click", text=None):
        self.controls.append(control := Control(self._word(), self._word(), action, text))
        event = {"click": "onclick", "fill": "oninput", "select": "onchange"}[action]
        return f"{event}=\"return worked(this, '{control.name}', '{control.news}')\"", control.name

    def _control(self):
        """The end of an opening tag, and the name."""
        return ">".join(self._attributes())

    def _has_room(self):
        return len(self.controls) < _MOST_CONTROLS

    def _inline(self, depth=0):
        kind = self._random.choice(("text", "text", "markup", "markup", "split", "link", "span"))
        tag = self._random.choice(_MARKUP)
        if kind == "markup" and depth < 2:
            return f"<{tag}>{self._sentence(depth + 1)}</{tag}>"
        if kind == "split":
            word = self._word()
            return f"{word[:3]}<{tag}>{word[3:]}</{tag}>"
        if kind == "link" and self._has_room():
            return f"<a href=/blank.html {self._control()}</a>"
        if kind == "span" and self._has_room() and self._random.random() < 0.4:
            return f"<span style='cursor:pointer' {self._control()}</span>"
        return self._text()

    def _sentence(self, depth=0):
        parts = [self._inline(depth) for _ in range(self._random.randint(1, 4 - depth))]
        return self._random.choice((" ", " ", ", ")).join(parts)

    def _bar(self, edge):
        return f"<div class=bar style='{edge}:0'>{self._text()}</div>"

    def _blocks(self, count, depth):
        kinds = [self._paragraph, self._paragraph, self._heading, self._list, self._table]
        kinds += [self._field, self._field, self._invisible, self._right_to_left, self._mixed]
        if depth < 2:
            kinds += [self._frame, self._shadow, self._scroller, self._nest, self._far_down]
        return "\n".join(self._random.choice(kinds)(depth + 1) for _ in range(count))

    def _paragraph(self, _):
        tag = self._random.choice(("p", "p", "div", "blockquote"))
        return f"<{tag}>{self._sentence()}.</{tag}>"

    def _heading(self, _):
        return f"<h2>{self._sentence(1)}</h2>"

    def _mixed(self, _):
        """Blocks side by side with bare text."""
        inside = f"{self._sentence(1)}<div>{self._text()}</div>{self._text()}<br>{self._text()}"
        return f"<div>{inside}</div>"

    def _list(self, depth):
        def item():
            kind = self._random.random()
            if kind < 0.15 and depth < 3:
                return f"<li>{self._sentence(1)}{self._list(depth + 1)}</li>"
            if kind < 0.3:
                return f"<li><div>{self._inline()}</div><p>{self._sentence(1)}</p></li>"
            return f"<li>{self._sentence()}</li>"

        tag = self._random.choice(("ul", "ol"))
        return f"<{tag}>{''.join(item() for _ in range(self._random.randint(1, 3)))}</{tag}>"

    def _table(self, _):
        columns = range(self._random.randint(2, 3))
        rows = ["".join(f"<th>{self._word()}</th>" for _ in columns)]
        for _ in range(self._random.randint(1, 3)):
            rows.append("".join(f"<td>{self._sentence(2)}</td>" for _ in columns))
        return f"<table border=1>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"

    def _field(self, depth):
        if not self._has_room():
            return self._paragraph(depth)
        kind = self._random.choice(("entry", "select", "check", "styled", "styled", "card", "grid"))
        if kind == "entry":
            handler, name = self._attributes("fill", str(self._random.randint(10, 99)))
            return f"<p><label>{name} <input {handler}></label></p>"
        if kind == "select":
            handler, name = self._attributes("select", "Two")
            options = "<option>One<option>Two<option>Three"
            select = f"<select id={name} {handler}>{options}</select>"
            return f"<p><label for={name}>{name}</label> {select}</p>"
        if kind == "card":
            return (
                f"<div style='border:1px solid;padding:9px;cursor:pointer' {self._control()}</div>"
            )
        if kind == "grid":
            first = f"<div role=gridcell tabindex=-1>{self._word()}</div>"
            second = f"<div role=gridcell tabindex=-1 {self._control()}</div>"
            row = f"<div role=row style='display:flex;gap:9px'>{first}{second}</div>"
            return f"<div role=grid>{row}</div>"
        handler, name = self._attributes()
        style = self._random.choice(_TUCKED_AWAY) if kind == "styled" else ""
        box = f"<input type={self._random.choice(('checkbox', 'radio'))} style='{style}' {handler}>"
        drawn = "<span style='display:inline-block;width:14px;height:14px;border:1px solid'></span>"
        return (
            f"<p><label style='position:relative'>{box}{drawn if style else ''} {name}</label></p>"
        )

    def _invisible(self, _):
        tag = self._random.choice(("span", "div"))
        hidden = f"<{tag} style='{self._random.choice(_INVISIBLE)}'>{self._text()}</{tag}>"
        return f"<div style='position:relative'>{self._text()} {hidden} {self._text()}</div>"

    def _right_to_left(self, _):
        self._letters = _HEBREW
        sentence = self._sentence()
        self._letters = _LATIN
        return f"<p dir=rtl>{sentence} {self._text(2)}</p>"

    def _frame(self, depth):
        self._frames += 1
        path = f"{self.path}/{self._frames}"
        origin = self._origin.replace("127.0.0.1", self._random.choice(("127.0.0.1", "localhost")))
        body = self._blocks(self._random.randint(1, 2), depth)
        self.documents[path] = _HEAD.format(title="Frame", margin="8px") + body
        return (
            f"<div><iframe src='{origin}{path}' width=90% height={260 - 60 * depth}></iframe></div>"
        )

    def _shadow(self, depth):
        mode = self._random.choice(("open", "closed"))
        inside = f"{self._blocks(1, depth)}<p>{self._word()} <slot></slot></p>"
        return f"<div data-shadow={mode}><template>{inside}</template>{self._sentence(1)}</div>"

    def _scroller(self, depth):
        filler = "".join(f"<p>{self._text()}</p>" for _ in range(self._random.randint(3, 8)))
        style = "height:130px;overflow:auto;position:relative;border:1px solid"
        return f"<div style='{style}'>{filler}{self._blocks(2, 2)}</div>"

    def _nest(self, depth):
        levels = self._random.choice((5, 30, 200))
        return "<div role=group>" * levels + self._blocks(1, 2) + "</div>" * levels

    def _far_down(self, depth):
        return f"<div style='margin-top:1200px'>{self._blocks(2, depth)}</div>"
