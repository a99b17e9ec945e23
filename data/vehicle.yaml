version: 1
title: Vehicle Silhouettes
credit: Mowforth and Shepherd; the Turing Institute, Glasgow. UCI Machine Learning Repository, doi:10.24432/C5HG6N, CC BY 4.0.
files:
- {path: raw/vehicle/xaa.dat, sha256: 091ec73ae54031aea8432d00caaef101a445eae13196039db9079b0eac13331d}
- {path: raw/vehicle/xab.dat, sha256: 3fbc55ac03592425521df18d59ba2ed7ddca626b22f84f5fc3253ebda6b82145}
- {path: raw/vehicle/xac.dat, sha256: 43536f3aadb2a285fa2ba6e13dacc7013c2298fbd728f011e88669bb44856b8d}
- {path: raw/vehicle/xad.dat, sha256: 371b0de9ba3564d8220d8ad17c5f2f886bafebd2c486de1b0273ceb0c24d3035}
- {path: raw/vehicle/xae.dat, sha256: 503f9c87feb46dfaab6e3c4275e121640a39c0b30b29f120e679ce8e3fbc7be2}
- {path: raw/vehicle/xaf.dat, sha256: 460e14ec4746a1464d7a03671e09310695c348d6831452cb53172734a6a70531}
- {path: raw/vehicle/xag.dat, sha256: c279f285c353beaa661168e68feeac726cd446f076f717662635267d89006601}
- {path: raw/vehicle/xah.dat, sha256: 467735394d1a058e15da81d51fd8e1147d425e7f53392ac6b8e730a34a02049e}
- {path: raw/vehicle/xai.dat, sha256: feba2f3aad6db050bc7acbd224cd4e0d32846865ab5cfc53cc59baea2e1ff484}
layout: {separator: ' ', decimal: ., header: false, skip_rows: 0}
missing: ['?']
split: {stratified: false}
columns:
- {name: compactness, type: numeric}
- {name: circularity, type: numeric}
- {name: distance_circularity, type: numeric}
- {name: radius_ratio, type: numeric}
- {name: pr_axis_aspect_ratio, type: numeric}
- {name: max_length_aspect_ratio, type: numeric}
- {name: scatter_ratio, type: numeric}
- {name: elongatedness, type: numeric}
- {name: pr_axis_rectangularity, type: numeric}
- {name: max_length_rectangularity, type: numeric}
- {name: scaled_variance_major, type: numeric}
- {name: scaled_variance_minor, type: numeric}
- {name: scaled_radius_of_gyration, type: numeric}
- {name: skewness_major, type: numeric}
- {name: skewness_minor, type: numeric}
- {name: kurtosis_minor, type: numeric}
- {name: kurtosis_major, type: numeric}
- {name: hollows_ratio, type: numeric}
- {name: class, type: nominal, role: target}
