apiVersion: v1
kind: Pod
metadata:
  name: NAME
  namespace: shop
spec:
  automountServiceAccountToken: false
  terminationGracePeriodSeconds: 1
  containers:
    - name: spin
      image: busybox:stable
      command: [busybox, sh, -c, "while :; do :; done"]
      resources:
        limits: {cpu: 200m}
