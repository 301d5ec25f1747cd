# shellcheck shell=bash disable=SC2154
# What must hold on the cluster, in the order in which the suite asks.

daemon='job="pmu-exporter",via=""'
exporter_pod() { kubectl -n pmu-exporter get pods -o "jsonpath={.items[*]$1}"; }

# Usage: install_chart [HELM_FLAG...]
install_chart() {
  helm upgrade --install pmu-exporter helm/pmu-exporter -n pmu-exporter --create-namespace \
    --reset-values "$@" >>"$run/helm.log"
  wait_for "Ready with ${*:-the default values}" \
    kubectl -n pmu-exporter rollout status daemonset/pmu-exporter --timeout=30s
}

check_refusal_is_explained() {
  wait_for "page-faults is down for lack of permission" \
    value_of "pmu_exporter_event_up{$daemon,event=\"page-faults\",reason=\"permission\"} == 0"
}

# Usage: check_confinement CAPABILITY_MASK
check_confinement() {
  local process
  process=/proc/$(in_guest busybox pidof pmu-exporter)
  expect "bounding set, no_new_privs and seccomp" "$1 1 2" \
    "$(in_guest cat "$process/status" | awk '/^(CapBnd|NoNewPrivs|Seccomp):/ { print $2 }' | xargs)"
  expect "AppArmor" "cri-containerd.apparmor.d (enforce)" "$(in_guest cat "$process/attr/current")"
  expect "the root and the volumes" ro "$(in_guest cat "$process/mounts" |
    awk '$2 ~ "^/(host/(sys|sys/fs/cgroup|var/log/.*))?$" { mode[$2] = substr($4, 1, 2) }
         END { for (point in mode) print mode[point] }' | sort -u | xargs)"
  expect "API tokens" 0 "$(in_guest cat "$process/mounts" | grep -c serviceaccount)"
}

# Usage: check_workload POD
check_workload() {
  local selector="event=\"task-clock\",container=\"spin\",pod=\"$1\"" container
  sed "s/NAME/$1/" tests/cluster/workload.yaml | kubectl apply -f - >/dev/null
  wait_for "$1 runs" kubectl -n shop wait --for=condition=Ready "pod/$1" --timeout=30s
  container=$(kubectl -n shop get pod "$1" -o 'jsonpath={.status.containerStatuses[0].containerID}')
  for via in "" monitor; do
    local series="container_perf_events_total{$selector,via=\"$via\"}"
    wait_for "$1 is in Prometheus${via:+, by the PodMonitor}" value_of "$series"
    expect "its labels" "shop $1 spin node-1 ${container#*//}" \
      "$(labels_of "$series" namespace pod container node name)"
    expect "the machine's labels" "- - - node-1" "$(labels_of \
      "container_perf_events_total{id=\"/\",event=\"task-clock\",via=\"$via\"}" namespace pod container node)"
  done
  expect "the engine" shared "$(labels_of "pmu_exporter_engine_info{$daemon}" engine)"
  check_rate "container_perf_events_total{$selector,$daemon}"
}

# Usage: check_rate SERIES   Against the kernel's own account of that cgroup, over the same minute.
check_rate() {
  local account kernel exporter
  account="cat /proc/uptime '/sys/fs/cgroup$(labels_of "$1" id)/cpu.stat'"
  kernel=$(in_guest "$account; sleep 60; $account" | awk '
    /^[0-9]/ { seconds = $1 - seconds } /^usage_usec/ { used = $2 - used }
    END { print used / 1e6 / seconds }')
  exporter=$(value_of "rate($1[1m]) / 1e9")
  awk "BEGIN { exit !($kernel > 0.01 && ($exporter / $kernel - 1) ^ 2 < 0.05 ^ 2) }" ||
    fail "task-clock gives $exporter CPUs, and cpu.stat $kernel"
  say "ok: task-clock gives $exporter CPUs, and cpu.stat $kernel"
}

# Usage: start_pod NAME CPU_REQUEST SCRIPT
start_pod() {
  kubectl -n shop run "$1" --image=busybox:stable --restart=Never --override-type=strategic --overrides="{\"spec\": {
    \"automountServiceAccountToken\": false, \"terminationGracePeriodSeconds\": 1,
    \"containers\": [{\"name\": \"$1\", \"resources\": {\"requests\": {\"cpu\": \"$2\"}}}]}}" \
    --command -- busybox sh -c "$3" >/dev/null
}

# Usage: check_culprit VICTIM_POD   The node has one CPU, so a busy pod must keep the victim waiting.
check_culprit() {
  local waits="rate(pmu_cpu_contention_seconds_total{$daemon,pod=\"$1\"}[20s])"
  start_pod hog 500m 'while :; do :; done'
  wait_for "the hog runs" kubectl -n shop wait --for=condition=Ready pod/hog --timeout=30s
  sleep 30
  expect "the worst culprit of $1" "shop hog hog" \
    "$(labels_of "topk(1, $waits)" culprit_namespace culprit_pod culprit_container)"
  kubectl -n shop delete pod hog >/dev/null
}

# Usage: run_short_pods NAME...   Each works for 3 s, and prints the kernel's account of that.
run_short_pods() {
  local name
  for name in "$@"; do
    start_pod "$name" 100m 'busybox timeout 3 busybox sh -c "while :; do :; done"; busybox cat /sys/fs/cgroup/cpu.stat'
  done
  kubectl -n shop wait --for=jsonpath='{.status.phase}'=Succeeded "${@/#/pod/}" --timeout=5m >/dev/null
}

# The first two pods end just before the upgrade, and need the final scrapes.
check_rolling_upgrade() {
  local old name series kernel
  old=$(exporter_pod .metadata.uid)
  run_short_pods before-1 before-2
  install_chart --set podAnnotations.upgraded=once
  [ "$(exporter_pod .metadata.uid)" != "$old" ] || fail "the upgrade did not replace the pod"
  run_short_pods after-1 after-2
  for name in {before,after}-{1,2}; do
    series="container_perf_events_total{via=\"monitor\",event=\"task-clock\",pod=\"$name\",container=\"$name\"}[30m]"
    kernel=$(kubectl -n shop logs "$name" | awk '/^usage_usec/ { print $2 * 1000 }' OFMT=%.0f)
    WAIT_TIMEOUT=90 wait_for "$name is whole in Prometheus" \
      value_of "abs((max_over_time($series) - min_over_time($series)) / $kernel - 1) < 0.1"
    say "$name: $(value_of "max_over_time($series) / $kernel") of its cpu.stat"
  done
  kubectl -n shop delete pod {before,after}-{1,2} >/dev/null
}

check_reload() {
  local before
  local series="container_perf_events_total{$daemon,container=\"spin\",event=\"minor-faults\"}"
  before=$(exporter_pod .metadata.uid)$(exporter_pod '.status.containerStatuses[0].containerID')
  ! value_of "$series" >/dev/null 2>&1 || fail "minor-faults is counted before it is asked for"
  install_chart --set 'config.core.events={minor-faults}'
  wait_for "minor-faults is counted" value_of "$series"
  expect "the pod and its container" "$before" \
    "$(exporter_pod .metadata.uid)$(exporter_pod '.status.containerStatuses[0].containerID')"
  expect "restarts" 0 "$(exporter_pod '.status.containerStatuses[0].restartCount')"
}

# A pod that is being deleted must stay a target until Prometheus has its last totals.
check_final_scrape() {
  local pod
  pod=$(exporter_pod .metadata.name)
  start last-words kubectl -n pmu-exporter logs --follow "$pod"
  wait_for "its log is followed" grep -q listening "$run/last-words.log"
  unset 'started[last-words]'
  kubectl -n pmu-exporter delete pod "$pod" >/dev/null
  expect "its last words" "waiting stopping" \
    "$(grep -oE 'msg="?(waiting|a scraper lacks|stopping)' "$run/last-words.log" | sed -E 's/msg="?//' | xargs)"
  wait_for "its successor is Ready" \
    kubectl -n pmu-exporter rollout status daemonset/pmu-exporter --timeout=30s
}

# The command that the chart's notes give.
check_notes() {
  helm -n pmu-exporter get notes pmu-exporter | grep -A1 ' exec ' | bash >"$run/check.log" ||
    fail "check: $(cat "$run/check.log")"
  say "ok: check passes inside the pod"
}

check_sidecar() {
  local all='container_perf_events_total{job="pmu-exporter-sidecars",event="task-clock"'
  kubectl -n shop apply -f deploy/sidecar/pod.yaml >/dev/null
  wait_for "the sidecar's pod runs" kubectl -n shop wait --for=condition=Ready pod/measured --timeout=30s
  wait_for "the sidecar counts its neighbour" value_of "$all,container=\"work\"} > 0"
  expect "all that it reports" "shop measured node-1" \
    "$(labels_of "$all,cgroup_kind!=\"root\"}" namespace pod node | sort -u)"
  check_rate "$all,container=\"work\"}"
  kubectl -n shop delete -f deploy/sidecar/pod.yaml --grace-period=1 >/dev/null
}

# Usage: secure_get PATH [CURL_FLAG...]
secure_get() {
  local name=pmu-exporter.pmu-exporter.svc
  curl -sS --noproxy '*' --max-time 30 --cacert "$run/cluster.crt" "${@:2}" \
    --resolve "$name:9792:$(exporter_pod .status.podIP)" "https://$name:9792$1"
}

reports_image() {
  secure_get /metrics -u prometheus:suite | grep 'container="spin"' | grep 'image="[^"]*busybox'
}

check_options() {
  local status=(-o /dev/null -w '%{http_code}')
  kubectl -n pmu-exporter create secret tls certificate --cert="$run/cluster.crt" --key="$run/cluster.key" >/dev/null
  install_chart -f tests/cluster/options.yaml
  expect "metrics without credentials" 401 "$(secure_get /metrics "${status[@]}")"
  wait_for "the runtime's socket gives the image" reports_image
  expect "a capture to a file" 201 "$(secure_get /api/v1/captures -u prometheus:suite "${status[@]}" \
    --json '{"core": {"events": ["task-clock"]}, "mode": "file", "duration": "1s", "interval": "100ms"}')"
}

check_plain_manifests() {
  helm -n pmu-exporter uninstall pmu-exporter --wait --cascade foreground >>"$run/helm.log"
  kubectl apply -f deploy/kubernetes >/dev/null 2>&1
  wait_for "Ready from the plain manifests" \
    kubectl -n pmu-exporter rollout status daemonset/pmu-exporter --timeout=30s
}
