version: 1
title: Spambase
credit: Hopkins, Reeber, Forman, Suermondt. UCI Machine Learning Repository, CC BY 4.0. As copied by KEEL (Alcalá-Fdez and others, 2011).
files:
- {path: spambase.csv, sha256: 0280c09036bc2e251e07b1597e603b46153c0d78402325f5cc7893c933d177ee}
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
- {name: a20, type: numeric}
- {name: a21, type: numeric}
- {name: a22, type: numeric}
- {name: a23, type: numeric}
- {name: a24, type: numeric}
- {name: a25, type: numeric}
- {name: a26, type: numeric}
- {name: a27, type: numeric}
- {name: a28, type: numeric}
- {name: a29, type: numeric}
- {name: a30, type: numeric}
- {name: a31, type: numeric}
- {name: a32, type: numeric}
- {name: a33, type: numeric}
- {name: a34, type: numeric}
- {name: a35, type: numeric}
- {name: a36, type: numeric}
- {name: a37, type: numeric}
- {name: a38, type: numeric}
- {name: a39, type: numeric}
- {name: a40, type: numeric}
- {name: a41, type: numeric}
- {name: a42, type: numeric}
- {name: a43, type: numeric}
- {name: a44, type: numeric}
- {name: a45, type: numeric}
- {name: a46, type: numeric}
- {name: a47, type: numeric}
- {name: a48, type: numeric}
- {name: a49, type: numeric}
- {name: a50, type: numeric}
- {name: a51, type: numeric}
- {name: a52, type: numeric}
- {name: a53, type: numeric}
- {name: a54, type: numeric}
- {name: a55, type: numeric}
- {name: a56, type: numeric}
- {name: a57, type: numeric}
- {name: class, type: nominal, role: target}
