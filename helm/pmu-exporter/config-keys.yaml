# What the chart checks of `config`. It must refuse nothing that the exporter accepts, so where it
# cannot follow the exporter, as in the grammar of events, it checks less.
#   keys:     a map with these keys, of which `required` must be there
#   each:     a list of these, or a single one; `ifEmpty` is the error for an empty list
#   oneOf:    one of these words
#   range:    a whole number
#   duration: at most so many seconds
#   like:     text that matches this, in any letter case; `hint` says what to write
#   braces:   also perf's {a,b}, which YAML reads as a map without values
#   regex:    a regular expression
keys:
  profiles:
    each:
      oneOf: [basic, cache, branch, tlb, numa, frequency, topdown, topdown-l2, flops, memory-bandwidth, power]
  metrics:
    each: &text {like: "", hint: write one value}
  custom_metrics:
    each:
      keys: {name: *text, expr: *text}
      required: [name, expr]
  core:
    keys:
      events: &events
        each: {each: {like: "", braces: true}}
      custom_events: &custom-events
        each:
          keys:
            name: *text
            type: {range: [0, 4294967295]}
            config: {each: *text}
          required: [name, config]
      per_cpu: &boolean {like: ^(true|false|yes|no|on|off)$, hint: write true or false}
      scaling_ratio: {oneOf: [all, inexact]}
      exclude_cpus:
        each:
          like: '^(\s*(isolated|[0-9]+(-[0-9]+)?)?\s*(,|$))*$'
          hint: "write numbers and ranges, as in 2-7,10, or isolated"
  uncore:
    keys: {events: *events, custom_events: *custom-events}
  cgroups:
    keys:
      select:
        each:
          oneOf: [all, root, containers, pods, jobs, steps, services, vms, own-pod]
        ifEmpty: it selects nothing; write [all]
      include: &patterns {each: {regex: true}}
      exclude: *patterns
      linger: {duration: 315360000}
      max: {range: [1, 1000000]}
      max_depth: {range: [1, 1000]}
      max_path_bytes: {range: [1, 4000]}
  labels:
    keys:
      style: {oneOf: [kubelet, cadvisor]}
      wait: {duration: 3600}
      runtime: {each: *text}
      rules: *patterns
  overhead:
    keys:
      budget:
        like: '^(false|no|off|\s*[0-9.e+-]+\s*%\s*)$'
        hint: write 0.01% to 100%, with the sign, or off
  scheduler:
    keys:
      max_pairs: {range: [0, 10000]}
      histogram: *boolean
  series:
    keys:
      start_at_zero: *boolean
