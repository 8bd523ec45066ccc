version: 1
about: Works out a sum in the calculator, and writes it down in Mousepad.
parameters:
  sum: (1234+766)*0.17
steps:
  - open: org.gnome.Calculator
  - press: escape  # Clears what an earlier sum left.
  - type: "${sum}\n"
    expect: item "* = *"
  - read: entry = "${result}"
    expect: number
  - open: org.xfce.mousepad
  - menu: File > New  # A tab of its own, so that no document is written over.
    expect:
      - window "Untitled * - Mousepad"
      - entry = ""
  - fill: entry
    with: ${sum} = ${result}
