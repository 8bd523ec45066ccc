version: 1
about: Writes a letter in Mousepad, and puts a name in with Find and Replace.
parameters:
  name: Ada
steps:
  - open: org.xfce.mousepad
  - menu: File > New  # A tab of its own, so that no document is written over.
    expect:
      - window "Untitled * - Mousepad"
      - entry = ""
  - fill: entry
    with: |
      Dear NAME,

      a routine wrote this letter, with no model.
      Goodbye, NAME!
  - menu: Search > Find and Replace
    expect: new window "Find and Replace"
  - fill: combobox "Search for"
    with: NAME
  - fill: combobox "Replace with"
    with: ${name}
  - click: checkbox "Replace all in"
    expect: checked
  - click: button "Replace All"
  - click: button "Close"
    expect:
      - closed
      - entry = "Goodbye, ${name}!"
