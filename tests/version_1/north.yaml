# Edit this file to change how the data set is read. A column takes:
#   type: numeric, nominal, binary, ordered (with levels: [low, high]) or date
#   role: feature, target, id or ignore
#   rename: age      recode: {m: male}      missing: ['-9']      scale: 38.67
version: 1
files:
- {path: files/north-22fa0715.csv, sha256: 22fa0715e9a668977747641229aa6b0df7a524cece6df975cd66aaec95600ce0}
layout: {separator: ',', decimal: ., header: true, skip_rows: 0}
columns:
- {name: fever, type: numeric}
- {name: cough, type: nominal}
- {name: class, type: nominal, role: target}
