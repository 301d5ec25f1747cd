apiVersion: v1
kind: Namespace
metadata:
  name: pmu-exporter
  labels:
    # The pods are not privileged, but only this level admits hostPath, CAP_PERFMON and CAP_BPF.
    pod-security.kubernetes.io/enforce: privileged
