version: 1
title: Pen-Based Recognition of Handwritten Digits
credit: Alpaydin, Alimoglu. UCI Machine Learning Repository, CC BY 4.0. As copied by KEEL (Alcalá-Fdez and others, 2011).
files:
- {path: penbased.csv, sha256: 4843b5705a85cbdc12a116232ff6072dd75fcec77e6aa9e42f7220c1556bbd66}
layout: {separator: ',', header: true, skip_rows: 0}
missing: ['?']
columns:
- {name: a1, type: numeric}
- {name: a2, type: numeric}
- {name: a3, type: numeric}
- {name: a4, type: numeric}
- {name: a5, type: numeric}
- {name: a6, type: numeric}
- {name: a7, type: numeric}
- {name: a8, type: numeric}
- {name: a9, type: numeric}
- {name: a10, type: numeric}
- {name: a11, type: numeric}
- {name: a12, type: numeric}
- {name: a13, type: numeric}
- {name: a14, type: numeric}
- {name: a15, type: numeric}
- {name: a16, type: numeric}
- {name: class, type: nominal, role: target}
