version: 1
title: Iris
credit: Fisher. UCI Machine Learning Repository, doi:10.24432/C56C76, CC BY 4.0.
files:
- {path: raw/iris.data, sha256: 6f608b71a7317216319b4d27b4d9bc84e6abd734eda7872b71a458569e2656c0}
layout: {separator: ',', decimal: ., header: false, skip_rows: 0}
missing: ['?']
columns:
- {name: sepal_length, type: numeric}
- {name: sepal_width, type: numeric}
- {name: petal_length, type: numeric}
- {name: petal_width, type: numeric}
- {name: class, type: nominal, role: target}
