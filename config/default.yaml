# What pmu-exporter does without a config file. docs/configuration.md explains every key.
profiles: [basic]
core:
  per_cpu: false
  scaling_ratio: all
cgroups:
  include: []
  exclude: []
  linger: 2m
  max: 16384
overhead:
  budget: 1%
