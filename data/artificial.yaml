version: 1
title: Artificial data (RandomRBF)
credit: 'Generated with Weka 3.6.14: RandomRBF -S 1 -n 399 -a 30 -c 7 -C 50.'
files:
- {path: raw/random_rbf.arff, sha256: 3025936f9d80d02470bf98e345fb919d7423fb932035c73371c716d099260ea8}
missing: ['?']
split: {test_share: 0.25}
columns:
- {name: a0, type: numeric}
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
- {name: class, type: nominal, role: target}
