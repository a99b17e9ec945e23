version: 1
title: Nursery
credit: Rajkovic. UCI Machine Learning Repository, CC BY 4.0. As copied by KEEL (Alcalá-Fdez and others, 2011).
files:
- {path: nursery.csv, sha256: 4d9e3b28f5ec7958fc5db146534b9db2668ae206775eb29fe02717780116c250}
layout: {separator: ',', header: true, skip_rows: 0}
missing: ['?']
columns:
- {name: Parents, type: nominal}
- {name: Has_nurs, type: nominal}
- {name: Form, type: nominal}
- {name: Children, type: nominal}
- {name: Housing, type: nominal}
- {name: Finance, type: nominal}
- {name: Social, type: nominal}
- {name: Health, type: nominal}
- {name: class, type: nominal, role: target}
