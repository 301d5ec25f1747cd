# shellcheck shell=bash disable=SC2034,SC2154
# A cluster of one node. The control plane runs natively, and the kubelet and containerd in the guest.

node_packages=containerd,runc,containernetworking-plugins,iptables,apparmor,busybox-static

get_kubernetes() {
  local pair program
  for pair in helm:kubernetes-helm=4 etcd:etcd kubectl:kubernetes-client=1.34 \
    kubelet:kubernetes-node=1.34 kube-apiserver:kubernetes-server=1.34; do
    program=$(scripts/conda-program "${pair%%:*}" "${pair#*:}")
    PATH=$PATH:${program%/*}
  done
}

# One certificate is the authority, every server's and every client's.
make_credentials() {
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 \
    -subj /O=system:masters/CN=admin -keyout "$run/cluster.key" -out "$run/cluster.crt" \
    -addext "subjectAltName=IP:$host_address,IP:$guest_address,DNS:pmu-exporter.pmu-exporter.svc" \
    2>/dev/null
  export KUBECONFIG=$run/kubeconfig KUBECACHEDIR=$run/kubectl HELM_CACHE_HOME=$run/helm
  {
    kubectl config set-cluster suite --server="https://$host_address:6443" --embed-certs \
      --certificate-authority="$run/cluster.crt"
    kubectl config set-credentials admin --embed-certs --client-certificate="$run/cluster.crt" \
      --client-key="$run/cluster.key"
    kubectl config set-context suite --cluster=suite --user=admin
    kubectl config use-context suite
  } >/dev/null
}

# Usage: boot_node IMAGE_ARCHIVE
boot_node() {
  local root=$run/root
  mkdir -p "$root/images"
  tar -xf "$cache/node.tar" -C "$root"
  build_busybox_image "$root/bin/busybox"
  cp "$run/busybox.tar" "$1" "$root/images"
  cp -r tests/cluster/node/. "$root"
  cp "$(command -v kubelet)" "$root/usr/bin"
  cp "$run"/{kubeconfig,cluster.crt,cluster.key} "$root/etc/kubernetes"
  systemctl --quiet --root="$root" enable kubelet.service
  boot_guest "$root"
  ip route add 10.1.0.0/24 via "$guest_address"
}

start_control_plane() {
  start etcd etcd --data-dir="$run/etcd"
  # Without --allow-privileged, this server refuses a privileged pod.
  start kube-apiserver kube-apiserver --etcd-servers=http://127.0.0.1:2379 \
    --bind-address="$host_address" --advertise-address="$host_address" \
    --service-cluster-ip-range=10.2.0.0/24 --kubelet-preferred-address-types=InternalIP \
    --{tls-cert-file,client-ca-file,kubelet-client-certificate}="$run/cluster.crt" \
    --{tls-private-key-file,kubelet-client-key}="$run/cluster.key" \
    --service-account-key-file="$run/cluster.crt" --service-account-issuer=suite \
    --service-account-signing-key-file="$run/cluster.key"
  wait_for "the API server is ready" kubectl get --raw /readyz
  local common=(--kubeconfig="$KUBECONFIG" --leader-elect=false --secure-port=0)
  start kube-scheduler kube-scheduler "${common[@]}"
  start kube-controller-manager kube-controller-manager "${common[@]}" --node-monitor-grace-period=10m
  wait_for "the node is Ready" kubectl wait --for=condition=Ready node/node-1 --timeout=30s
}
