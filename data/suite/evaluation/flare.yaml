version: 1
title: Solar Flare, by Zurich class
credit: UCI Machine Learning Repository, CC BY 4.0. As copied by KEEL (Alcalá-Fdez and others, 2011).
files:
- {path: flare.csv, sha256: c8416088fbc4728c4872a73fa23550aedca6155d8a3e28670f95029362be3f54}
layout: {separator: ',', header: true, skip_rows: 0}
missing: ['?']
columns:
- {name: LargestSpotSize, type: nominal}
- {name: SpotDistribution, type: nominal}
- {name: Activity, type: numeric}
- {name: Evolution, type: numeric}
- {name: Prev24Hour, type: numeric}
- {name: HistComplex, type: numeric}
- {name: BecomeHist, type: numeric}
- {name: Area, type: numeric}
- {name: C-class, type: numeric}
- {name: M-class, type: numeric}
- {name: X-class, type: numeric}
- {name: class, type: nominal, role: target}
