base: &base {a: 1, b: [x, "y"], why?: no}
more:
  <<: [*base]
  a: |
    two
    lines
last: *base
