version: 1
title: House prices around Sacramento, cut in thirds, by city
credit: SpatialKey. R package modeldata (MIT licence), by way of Rdatasets.
files:
- {path: sacramento_houses.csv, sha256: c76775053ea617e6b3731473dbafb93876fe211ed6c5c77e6b427ab538bcb443}
layout: {separator: ',', header: true, skip_rows: 0}
columns:
- {name: site, type: nominal, role: site}
- {name: beds, type: numeric}
- {name: baths, type: numeric}
- {name: sqft, type: numeric}
- {name: type, type: nominal}
- {name: class, type: nominal, role: target}
