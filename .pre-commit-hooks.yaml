# `--` keeps a file name from being read as a flag. utf8scan uses all cores by itself.
- id: utf8scan-check
  name: check that text is UTF-8
  # pre-commit takes UTF-16 for binary unless it knows the extension, so utf8scan tells what is text.
  entry: .hooks/run check --text-only
  args: [--]
  language: script
  require_serial: true

- id: utf8scan-strip-bom
  name: remove UTF-8 BOMs
  entry: .hooks/run strip-bom --write
  args: [--]
  language: script
  types: [text]
  # Without its BOM, Windows PowerShell reads a script in the legacy code page.
  exclude: (?i)\.ps[dm]?1$
  require_serial: true
