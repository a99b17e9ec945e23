version: 1
title: SPECTF Heart
credit: Cios, Kurgan, Goodenday. UCI Machine Learning Repository, CC BY 4.0. As copied by KEEL (Alcalá-Fdez and others, 2011).
files:
- {path: spectfheart.csv, sha256: f94a52e051bee17d7347e83a4f01843e9a6504ab6ea587267a03753b65720144}
layout: {separator: ',', header: true, skip_rows: 0}
missing: ['?']
columns:
- {name: F1R, type: numeric}
- {name: F1S, type: numeric}
- {name: F2R, type: numeric}
- {name: F2S, type: numeric}
- {name: F3R, type: numeric}
- {name: F3S, type: numeric}
- {name: F4R, type: numeric}
- {name: F4S, type: numeric}
- {name: F5R, type: numeric}
- {name: F5S, type: numeric}
- {name: F6R, type: numeric}
- {name: F6S, type: numeric}
- {name: F7R, type: numeric}
- {name: F7S, type: numeric}
- {name: F8R, type: numeric}
- {name: F8S, type: numeric}
- {name: F9R, type: numeric}
- {name: F9S, type: numeric}
- {name: F10R, type: numeric}
- {name: F10S, type: numeric}
- {name: F11R, type: numeric}
- {name: F11S, type: numeric}
- {name: F12R, type: numeric}
- {name: F12S, type: numeric}
- {name: F13R, type: numeric}
- {name: F13S, type: numeric}
- {name: F14R, type: numeric}
- {name: F14S, type: numeric}
- {name: F15R, type: numeric}
- {name: F15S, type: numeric}
- {name: F16R, type: numeric}
- {name: F16S, type: numeric}
- {name: F17R, type: numeric}
- {name: F17S, type: numeric}
- {name: F18R, type: numeric}
- {name: F18S, type: numeric}
- {name: F19R, type: numeric}
- {name: F19S, type: numeric}
- {name: F20R, type: numeric}
- {name: F20S, type: numeric}
- {name: F21R, type: numeric}
- {name: F21S, type: numeric}
- {name: F22R, type: numeric}
- {name: F22S, type: numeric}
- {name: class, type: nominal, role: target}
