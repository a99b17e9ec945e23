version: 1
title: Statlog Image Segmentation
credit: Vision Group, University of Massachusetts. UCI Machine Learning Repository, CC BY 4.0. As copied by KEEL (Alcalá-Fdez and others, 2011).
files:
- {path: segment.csv, sha256: d36bf7b065eb1911f78dbd6a7cdb5513b4dd65e4109c565647459b2d475fb1e9}
layout: {separator: ',', decimal: ., header: true, skip_rows: 0}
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
- {name: a17, type: numeric}
- {name: a18, type: numeric}
- {name: a19, type: numeric}
- {name: class, type: nominal, role: target}
