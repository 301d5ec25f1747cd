apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
cgroupDriver: systemd
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
tlsCertFile: /etc/kubernetes/cluster.crt
tlsPrivateKeyFile: /etc/kubernetes/cluster.key
authentication:
  x509: {clientCAFile: /etc/kubernetes/cluster.crt}
makeIPTablesUtilChains: false
# An emulated node is slow, and a changed ConfigMap should not wait a minute more.
runtimeRequestTimeout: 10m
syncFrequency: 15s
