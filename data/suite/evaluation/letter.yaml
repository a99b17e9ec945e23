version: 1
title: Letter Recognition
credit: Slate. UCI Machine Learning Repository, CC BY 4.0. As copied by KEEL (Alcalá-Fdez and others, 2011).
files:
- {path: letter.csv, sha256: 51c75aa0f4286303d7d2c8c1264fb04d5d2f84209c9f17d29330cf9d5bb1e7e3}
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
