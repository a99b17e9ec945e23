# Edit this file to change how the data set is read. A column takes:
#   type: numeric, nominal, binary, ordered (with levels: [low, high]) or date
#   role: feature, target, id or ignore
#   rename: age      recode: {m: male}      missing: ['-9']      scale: 38.67
version: 1
files:
- {path: files/stays-7c1de651.xlsx, sha256: 7c1de65184880869f29484969f8be22a2ca6744aea9b433fbaf6cc6f8b27ac0a}
layout: {header: true, skip_rows: 0, sheet: Sheet}
columns:
- {name: stay, type: date, date_format: ISO8601}
- {name: age, type: numeric}
- {name: diagnosis, type: nominal, role: target}
