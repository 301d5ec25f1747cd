# shellcheck shell=bash disable=SC2154
# A Prometheus that finds the exporter twice: by the plain scrape config, and by the chart's
# PodMonitor, whose series get via="monitor". The first scrapes every 2 s, and the second at the usual 15 s.

# Debian's build has no discovery for Kubernetes.
get_prometheus() { prometheus=$(scripts/conda-program prometheus prometheus --ignore-path); }

start_prometheus() {
  {
    sed -e 's/15s/2s/' -e "s|- role: pod|- {role: pod, kubeconfig_file: $KUBECONFIG}|" \
      deploy/prometheus/kubernetes.yml
    echo "  - $(helm template pmu-exporter helm/pmu-exporter --set podMonitor.enabled=true \
      --show-only templates/monitor.yaml |
      kubectl label --local -f - -o json checked=yes | jq -c -f tests/cluster/pod_monitor.jq)"
  } >"$run/prometheus.yml"
  start prometheus "$prometheus" --config.file="$run/prometheus.yml" \
    --storage.tsdb.path="$run/prometheus" --web.listen-address=127.0.0.1:9090
}

# Usage: query EXPRESSION JQ_FILTER   Fails if there is no result; the filter gets each.
query() {
  curl -fsS --noproxy '*' http://127.0.0.1:9090/api/v1/query --data-urlencode "query=$1" |
    jq -er ".data.result | if length == 0 then error(\"no series\") else .[] | $2 end"
}

value_of() { query "$1" '.value[1]'; }

# Usage: labels_of EXPRESSION LABEL...
labels_of() {
  query "$1" "[$(printf '.metric.%s // "-",' "${@:2}") empty] | join(\" \")"
}
