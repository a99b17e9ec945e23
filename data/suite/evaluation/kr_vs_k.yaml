version: 1
title: King-Rook vs. King
credit: Bain, van Hoff. UCI Machine Learning Repository, CC BY 4.0. As copied by KEEL (Alcalá-Fdez and others, 2011).
files:
- {path: kr_vs_k.csv, sha256: d5fbaa92089933bcb022b388abed63957b907cd6373f8e9a8b296764782745ad}
layout: {separator: ',', header: true, skip_rows: 0}
missing: ['?']
columns:
- {name: White_king_col, type: nominal}
- {name: White_king_row, type: numeric}
- {name: White_rook_col, type: nominal}
- {name: White_rook_row, type: numeric}
- {name: Black_king_col, type: nominal}
- {name: Black_king_row, type: numeric}
- {name: class, type: nominal, role: target}
