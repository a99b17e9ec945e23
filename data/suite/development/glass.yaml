version: 1
title: Glass Identification
credit: German. UCI Machine Learning Repository, CC BY 4.0.
files:
- {path: glass.csv, sha256: 9821cac1692f6fb09ba12844af3e3230162fb270e93b02daf501a5635ef60fa4}
layout: {separator: ',', decimal: ., header: true, skip_rows: 0}
missing: ['?']
columns:
- {name: RI, type: numeric}
- {name: Na, type: numeric}
- {name: Mg, type: numeric}
- {name: Al, type: numeric}
- {name: Si, type: numeric}
- {name: K, type: numeric}
- {name: Ca, type: numeric}
- {name: Ba, type: numeric}
- {name: Fe, type: numeric}
- {name: class, type: nominal, role: target}
