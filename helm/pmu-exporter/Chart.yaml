apiVersion: v2
name: pmu-exporter
description: Hardware counters per container, uncore counters and InfiniBand, for Prometheus
type: application
version: 0.1.0
appVersion: "0.1.0"
kubeVersion: ">=1.21.0-0"
keywords: [prometheus, perf_event, pmu, infiniband]
