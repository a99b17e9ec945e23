version: 1
title: Splice-junction Gene Sequences
credit: Towell, Noordewier, Shavlik. UCI Machine Learning Repository, CC BY 4.0. As copied by KEEL (Alcalá-Fdez and others, 2011).
files:
- {path: splice.csv, sha256: bbd8b5c827b199b80e360f1a227ec38cf8fe2df2a8d57dc3bd12ef58ea890b12}
layout: {separator: ',', header: true, skip_rows: 0}
missing: ['?']
columns:
- {name: a1, type: nominal}
- {name: a2, type: nominal}
- {name: a3, type: nominal}
- {name: a4, type: nominal}
- {name: a5, type: nominal}
- {name: a6, type: nominal}
- {name: a7, type: nominal}
- {name: a8, type: nominal}
- {name: a9, type: nominal}
- {name: a10, type: nominal}
- {name: a11, type: nominal}
- {name: a12, type: nominal}
- {name: a13, type: nominal}
- {name: a14, type: nominal}
- {name: a15, type: nominal}
- {name: a16, type: nominal}
- {name: a17, type: nominal}
- {name: a18, type: nominal}
- {name: a19, type: nominal}
- {name: a20, type: nominal}
- {name: a21, type: nominal}
- {name: a22, type: nominal}
- {name: a23, type: nominal}
- {name: a24, type: nominal}
- {name: a25, type: nominal}
- {name: a26, type: nominal}
- {name: a27, type: nominal}
- {name: a28, type: nominal}
- {name: a29, type: nominal}
- {name: a30, type: nominal}
- {name: a31, type: nominal}
- {name: a32, type: nominal}
- {name: a33, type: nominal}
- {name: a34, type: nominal}
- {name: a35, type: nominal}
- {name: a36, type: nominal}
- {name: a37, type: nominal}
- {name: a38, type: nominal}
- {name: a39, type: nominal}
- {name: a40, type: nominal}
- {name: a41, type: nominal}
- {name: a42, type: nominal}
- {name: a43, type: nominal}
- {name: a44, type: nominal}
- {name: a45, type: nominal}
- {name: a46, type: nominal}
- {name: a47, type: nominal}
- {name: a48, type: nominal}
- {name: a49, type: nominal}
- {name: a50, type: nominal}
- {name: a51, type: nominal}
- {name: a52, type: nominal}
- {name: a53, type: nominal}
- {name: a54, type: nominal}
- {name: a55, type: nominal}
- {name: a56, type: nominal}
- {name: a57, type: nominal}
- {name: a58, type: nominal}
- {name: a59, type: nominal}
- {name: a60, type: nominal}
- {name: class, type: nominal, role: target}
