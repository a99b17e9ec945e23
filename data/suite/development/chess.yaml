version: 1
title: King-Rook vs. King-Pawn
credit: Shapiro. UCI Machine Learning Repository, CC BY 4.0. As copied by KEEL (Alcalá-Fdez and others, 2011).
files:
- {path: chess.csv, sha256: 03e14cf81dc5359c42a9db432aea7a165ec2fe806a1fd90c4ab215b69409c452}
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
- {name: class, type: nominal, role: target}
