# For hundreds of nodes: helm install … -f helm/pmu-exporter/values-large.yaml
# docs/sizing.md says what it saves, and what it gives up.

config:
  core:
    # A count that is exact needs no series to say so.
    scaling_ratio: inexact
  scheduler:
    # A container has 15 series of its own. From 32 containers a node, the pairs add at most one each.
    max_pairs: 32

scrape:
  interval: 30s
finalScrapeSeconds: 65
