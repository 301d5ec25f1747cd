{{/* What is wrong with `config`, by config-keys.yaml: lines that start with "error: " or "warning: ". */}}
{{- define "pmu-exporter.configProblems" -}}
{{- $rule := .Files.Get "config-keys.yaml" | fromYaml }}
{{- include "pmu-exporter.check" (dict "path" "config" "value" (default dict .Values.config) "rule" $rule) }}
{{- end }}

{{/* These take the `path` of a `value`, and its `rule`. */}}
{{- define "pmu-exporter.check" -}}
{{- if .rule.keys }}
  {{- include "pmu-exporter.checkMap" . }}
{{- else if and .rule.braces (regexMatch `^\{("([^"\\]|\\.)*":null,?)+\}$` (toJson .value)) }}
  {{- /* It is a group of events. */}}
{{- else if not .rule.each }}
  {{- $isText := kindIs "string" .value }}
  {{- $text := ternary .value (toJson .value) $isText }}
  {{- $hint := include "pmu-exporter.hint" (dict "text" $text "rule" .rule) }}
  {{- if has (kindOf .value) (list "map" "slice" "invalid") }}
    {{- $hint = default "write one value" $hint }}
  {{- end }}
  {{- if $hint }}
    {{- printf "error: %s: found %s; %s\n" .path (toJson .value) $hint }}
  {{- end }}
{{- else if kindIs "slice" .value }}
  {{- if and .rule.ifEmpty (not .value) }}
    {{- printf "error: %s: %s\n" .path .rule.ifEmpty }}
  {{- end }}
  {{- range $index, $item := .value }}
    {{- include "pmu-exporter.check" (dict "path" (printf "%s[%d]" $.path $index) "value" $item "rule" $.rule.each) }}
  {{- end }}
{{- else }}
  {{- include "pmu-exporter.check" (dict "path" .path "value" .value "rule" .rule.each) }}
{{- end }}
{{- end }}

{{/* As in the exporter, keys match in any letter case, a null is no value, and only a near miss is an error. */}}
{{- define "pmu-exporter.checkMap" -}}
{{- $known := keys .rule.keys | sortAlpha }}
{{- if kindIs "map" .value }}
  {{- $seen := dict }}
  {{- range $key, $value := .value }}
    {{- $path := printf "%s.%s" $.path $key }}
    {{- if not (has (lower $key) $known) }}
      {{- with include "pmu-exporter.nearest" (dict "word" $key "known" $known) }}
        {{- printf "error: %s: unknown key; did you mean %s?\n" $path . }}
      {{- else }}
        {{- printf "warning: %s: unknown key, which is ignored; the keys here are %s\n" $path (join ", " $known) }}
      {{- end }}
    {{- else if not (hasKey $seen (lower $key)) }}
      {{- $isSet := not (kindIs "invalid" $value) }}
      {{- $_ := set $seen (lower $key) $isSet }}
      {{- if $isSet }}
        {{- include "pmu-exporter.check" (dict "path" $path "value" $value "rule" (get $.rule.keys (lower $key))) }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- range .rule.required }}
    {{- if not (get $seen .) }}
      {{- printf "error: %s: it has no %s\n" $.path . }}
    {{- end }}
  {{- end }}
{{- else }}
  {{- printf "error: %s: found %s; write a map, with keys among %s\n" .path (toJson .value) (join ", " $known) }}
{{- end }}
{{- end }}

{{/* What to write in place of `text`. Empty if it fits the `rule`. */}}
{{- define "pmu-exporter.hint" -}}
{{- $word := trim .text | lower }}
{{- if .rule.oneOf }}
  {{- if not (has $word .rule.oneOf) }}use one of {{ join ", " .rule.oneOf }}{{ end }}
{{- else if .rule.range }}
  {{- $least := first .rule.range | int64 }}
  {{- $most := last .rule.range | int64 }}
  {{- $number := ternary (int64 $word) (atoi $word) (hasPrefix "0x" $word) }}
  {{- if not (and (regexMatch "^([0-9]+|0x[0-9a-f]+)$" $word) (ge $number $least) (le $number $most)) -}}
    write a whole number from {{ $least }} to {{ $most }}
  {{- end }}
{{- else if .rule.duration }}
  {{- $units := dict "ns" 1e-9 "us" 1e-6 "ms" 1e-3 "s" 1 "m" 60 "h" 3600 "d" 86400 }}
  {{- $part := `([0-9]+\.?[0-9]*|\.[0-9]+)(ns|us|ms|s|m|h|d)` }}
  {{- $seconds := 0.0 }}
  {{- range regexFindAll $part $word -1 }}
    {{- $seconds = addf $seconds (mulf (regexFind "[0-9.]+" . | float64) (get $units (regexFind "[a-z]+" .))) }}
  {{- end }}
  {{- if not (regexMatch (printf "^(0|(%s)+)$" $part) (trim .text)) -}}
    write a number and a unit, such as 500ms, 30s, 2m or 1h
  {{- else if gt $seconds (addf .rule.duration 1e-6) -}}
    write at most {{ div .rule.duration 3600 }}h
  {{- end }}
{{- else if .rule.regex }}
  {{- /* An invalid one ends the rendering with Go's message. Go lacks \C, and before 1.22 also (?<name>. */}}
  {{- $_ := mustRegexMatch (.text | replace `\C` `\d` | replace "(?<" "(?P<") "" }}
{{- else if not (regexMatch (print "(?i)" .rule.like) .text) }}
  {{- .rule.hint }}
{{- end }}
{{- end }}

{{/* The one of `known` that is fewest edits from `word`, if at most two. */}}
{{- define "pmu-exporter.nearest" -}}
{{- $best := "" }}
{{- $toBeat := 3 }}
{{- range $candidate := .known }}
  {{- $row := until (len $candidate | add1 | int) }}
  {{- /* Bytes, as the exporter counts them. */}}
  {{- range $byte := regexFindAll ".." (printf "%x" (lower $.word)) -1 }}
    {{- $next := list (first $row | add1) }}
    {{- range $i, $other := regexFindAll ".." (printf "%x" $candidate) -1 }}
      {{- $replaced := add (index $row $i) (ternary 0 1 (eq $byte $other)) }}
      {{- $next = append $next (min $replaced (index $row (add1 $i) | add1) (last $next | add1)) }}
    {{- end }}
    {{- $row = $next }}
  {{- end }}
  {{- if lt (last $row) $toBeat }}
    {{- $best = $candidate }}
    {{- $toBeat = last $row }}
  {{- end }}
{{- end }}
{{- $best }}
{{- end }}
