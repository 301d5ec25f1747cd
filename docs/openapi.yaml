openapi: 3.0.3
info:
  title: pmu-exporter
  version: "1"
  description: >-
    Metrics, probes and captures; captures.md is the manual. Every GET also answers HEAD, and any
    other method gets 405. With --web.config.file, every route but the probes may answer 401. A
    body over 64 KiB gets 413, and a browser's cross-origin POST or DELETE gets 403. Later versions
    may add members to any object.
  license: {name: Apache-2.0}
servers:
  - url: http://localhost:9792
security:
  - {}
  - basic: []

paths:
  /:
    get:
      operationId: getStatusPage
      summary: What is counted, what is not and why, and the busiest cgroups
      responses:
        "200": {description: The page, content: {text/html: {}}}
  /metrics:
    get:
      operationId: scrape
      summary: Prometheus's text format 0.0.4. --web.telemetry-path moves it.
      parameters:
        - name: collect[]
          in: query
          description: The collectors to run; all by default
          schema: {type: array, items: {type: string, enum: [core, uncore, infiniband]}}
        - name: X-Prometheus-Scrape-Timeout-Seconds
          in: header
          description: Adapters that have not answered shortly before then are left out
          schema: {type: number}
      responses:
        "200": {description: "The series, gzipped if that is accepted", content: {text/plain: {}}}
        "400": {description: No such collector, content: {text/plain: {}}}
  /-/healthy:
    get:
      operationId: getHealth
      summary: Liveness probe
      security: []
      responses:
        "200": {description: The process serves, content: {text/plain: {}}}
  /-/ready:
    get:
      operationId: getReadiness
      summary: Readiness probe
      security: []
      responses:
        "200": {description: The cgroups are attached, content: {text/plain: {}}}
        "503": {description: The first pass over the cgroups goes on, content: {text/plain: {}}}
  /-/reload:
    post:
      operationId: reload
      summary: Reload the config file
      responses:
        "200": {description: The new config counts, content: {text/plain: {}}}
        "403": {description: It needs --web.enable-lifecycle, content: {text/plain: {}}}
        "500": {description: The file is invalid and the old config runs, content: {text/plain: {}}}

  /api/v1/capabilities:
    get:
      operationId: getCapabilities
      summary: What a capture can count on this host, and the limits
      responses:
        "200":
          description: The capabilities
          content: {application/json: {schema: {$ref: "#/components/schemas/Capabilities"}}}
        "403": {$ref: "#/components/responses/Disabled"}
  /api/v1/captures:
    get:
      operationId: listCaptures
      summary: List the captures, archived ones too. This renews no keep-alive.
      responses:
        "200":
          description: Each without its settings, events, warnings, subjects and parts
          content:
            application/json:
              schema:
                type: object
                required: [captures]
                properties:
                  captures: {type: array, items: {$ref: "#/components/schemas/Capture"}}
        "403": {$ref: "#/components/responses/Disabled"}
    post:
      operationId: createCapture
      summary: Validate the settings and open the counters
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Settings"}}}
      responses:
        "201":
          description: The new capture
          headers: {Location: {description: Its path, schema: {type: string}}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Capture"}}}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Disabled"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Limit"}
        "500": {$ref: "#/components/responses/Failure"}
  /api/v1/captures/{id}:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      operationId: getCapture
      summary: The capture's state
      responses:
        "200": {$ref: "#/components/responses/Capture"}
        "403": {$ref: "#/components/responses/Disabled"}
        "404": {$ref: "#/components/responses/NotFound"}
    delete:
      operationId: destroyCapture
      summary: Stop the capture, and remove it with its samples and files
      responses:
        "204": {description: It is gone}
        "403": {$ref: "#/components/responses/Disabled"}
        "404": {$ref: "#/components/responses/NotFound"}
        "500": {$ref: "#/components/responses/Failure"}
  /api/v1/captures/{id}/start:
    parameters: [{$ref: "#/components/parameters/Id"}]
    post:
      operationId: startCapture
      summary: Start a created capture. After a refusal it is as it was.
      requestBody:
        description: Changes, which are merged into the settings; null removes a key
        content: {application/json: {schema: {$ref: "#/components/schemas/Settings"}}}
      responses:
        "200": {$ref: "#/components/responses/Capture"}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Disabled"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/WrongState"}
        "429": {$ref: "#/components/responses/Limit"}
        "500": {$ref: "#/components/responses/Failure"}
  /api/v1/captures/{id}/stop:
    parameters: [{$ref: "#/components/parameters/Id"}]
    post:
      operationId: stopCapture
      summary: Take a last sample and stop. It is no error if the capture has ended already.
      responses:
        "200": {$ref: "#/components/responses/Capture"}
        "403": {$ref: "#/components/responses/Disabled"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/WrongState"}
  /api/v1/captures/{id}/keepalive:
    parameters: [{$ref: "#/components/parameters/Id"}]
    post:
      operationId: keepCaptureAlive
      summary: Start the keep-alive anew, optionally with another timeout
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                keepalive: {type: string, description: 1s to 1h}
                timeout: {type: string, description: Another name for keepalive}
      responses:
        "200": {$ref: "#/components/responses/Capture"}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Disabled"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/WrongState"}
  /api/v1/captures/{id}/data:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      operationId: streamData
      summary: The samples of a capture in mode stream, until it has ended
      parameters:
        - {$ref: "#/components/parameters/After"}
        - {$ref: "#/components/parameters/Follow"}
      responses:
        "200":
          description: One object a line
          content:
            application/x-ndjson:
              schema:
                oneOf:
                  - {$ref: "#/components/schemas/Sample"}
                  - {$ref: "#/components/schemas/Heartbeat"}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Disabled"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/WrongState"}
        "429": {$ref: "#/components/responses/Limit"}
  /api/v1/captures/{id}/events:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      operationId: streamEvents
      summary: Changes of state, losses, notices and names, until the capture has ended
      parameters:
        - {$ref: "#/components/parameters/After"}
        - {$ref: "#/components/parameters/Follow"}
      responses:
        "200":
          description: One object a line
          content:
            application/x-ndjson:
              schema:
                oneOf:
                  - {$ref: "#/components/schemas/Event"}
                  - {$ref: "#/components/schemas/Heartbeat"}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Disabled"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/WrongState"}
        "429": {$ref: "#/components/responses/Limit"}
  /api/v1/captures/{id}/result:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      operationId: getResult
      summary: The file of a capture in mode file that has ended, or a finished part
      parameters:
        - name: part
          in: query
          description: Needed where there are several
          schema: {type: integer, minimum: 0}
      responses:
        "200": {description: The file, content: {application/octet-stream: {}}}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Disabled"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/WrongState"}
        "429": {$ref: "#/components/responses/Limit"}

components:
  securitySchemes:
    basic: {type: http, scheme: basic}

  parameters:
    Id: {name: id, in: path, required: true, schema: {type: string}}
    After:
      name: after
      in: query
      description: Only the lines with a higher seq
      schema: {type: integer, minimum: 0, default: 0}
    Follow:
      name: follow
      in: query
      description: With false, only what is there now
      schema: {type: boolean, default: true}

  responses:
    Capture:
      description: The capture
      content: {application/json: {schema: {$ref: "#/components/schemas/Capture"}}}
    Invalid:
      description: The request is invalid, or this host can count nothing of it
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Disabled:
      description: It needs --web.enable-captures
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    NotFound:
      description: No such capture or part
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    WrongState:
      description: The capture's state or mode does not allow it
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    TooLarge:
      description: The body is over 64 KiB
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Limit:
      description: Too many captures, streams or descriptors, or no room for files
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Failure:
      description: The host failed, as when the directory cannot be written
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}

  schemas:
    Error:
      type: object
      required: [error]
      properties:
        error:
          type: object
          required: [reason, message]
          properties:
            reason: {type: string, description: For programs}
            message: {type: string, description: "What failed, the cause and the remedy"}

    Settings:
      type: object
      properties:
        profiles: {type: array, items: {type: string}}
        metrics: {type: array, items: {type: string}}
        custom_metrics: {type: array, items: {type: object}}
        core:
          type: object
          properties:
            events: {type: array, items: {description: "A name, or a list of names for a group"}}
            custom_events: {type: array, items: {type: object}}
            per_cpu: {type: boolean}
            interval: {$ref: "#/components/schemas/Interval"}
            buffer: {$ref: "#/components/schemas/Buffer"}
        uncore:
          type: object
          properties:
            events: {type: array, items: {description: "A name, or a list of names for a group"}}
            custom_events: {type: array, items: {type: object}}
            interval: {$ref: "#/components/schemas/Interval"}
            buffer: {$ref: "#/components/schemas/Buffer"}
        infiniband:
          type: object
          properties:
            ports: {type: array, items: {type: string, example: "mlx5_0:1"}}
            interval: {$ref: "#/components/schemas/Interval"}
            buffer: {$ref: "#/components/schemas/Buffer"}
        cgroups: {type: object, description: As in the config file}
        labels: {type: object, description: As in the config file}
        overhead: {type: object, description: As in the config file}
        target:
          description: Labels that a cgroup must have, or a list of such sets of which it must have one
          oneOf:
            - {$ref: "#/components/schemas/Labels"}
            - {type: array, minItems: 1, maxItems: 64, items: {$ref: "#/components/schemas/Labels"}}
        interval: {$ref: "#/components/schemas/Interval"}
        duration: {type: string, nullable: true, example: 30s}
        keepalive: {type: string, description: 1s to 1h, default: 60s}
        mode: {$ref: "#/components/schemas/Mode"}
        buffer: {$ref: "#/components/schemas/Buffer"}
        split:
          type: object
          required: [size]
          properties:
            size: {type: string, description: At least 4KiB, example: 200MiB}
            keep: {type: integer, minimum: 1, maximum: 1000}
    Interval: {type: string, description: 1ms to 1h; 100ms by default, example: 10ms}
    Mode: {type: string, enum: [stream, file]}
    State: {type: string, enum: [created, running, stopped, failed]}
    Source: {type: string, enum: [core, uncore, infiniband]}
    Time: {type: integer, format: int64, description: Nanoseconds since the Unix epoch}
    Labels: {type: object, additionalProperties: {type: string}}
    Units:
      type: object
      description: By value; a count times scale is an amount of name
      additionalProperties:
        type: object
        properties: {name: {type: string}, scale: {type: number}}
    Buffer:
      type: object
      properties:
        size: {type: string, description: 1KiB to 64MiB, default: 4MiB}
        when_full: {type: string, enum: [overwrite, stop], default: overwrite}

    Capture:
      type: object
      required: [id, state, mode, archived]
      properties:
        id: {type: string}
        state: {$ref: "#/components/schemas/State"}
        mode: {$ref: "#/components/schemas/Mode"}
        archived: {type: boolean, description: Only its files are left}
        reason: {type: string, description: Why it ended}
        message: {type: string, description: Why it failed}
        start_ns: {$ref: "#/components/schemas/Time"}
        stop_ns: {$ref: "#/components/schemas/Time"}
        keepalive_seconds: {type: number}
        samples: {type: integer}
        lost: {type: integer, description: Samples that left the buffer before anyone read them}
        skipped_ticks: {type: integer, description: Instants whose counts are in a later sample}
        size: {type: integer, description: The bytes of its files}
        settings: {$ref: "#/components/schemas/Settings"}
        warnings: {type: array, items: {type: string}}
        events:
          type: array
          items:
            type: object
            required: [name, source, counted]
            properties:
              name: {type: string}
              source: {$ref: "#/components/schemas/Source"}
              counted: {type: boolean}
              reason: {type: string}
              message: {type: string}
        metrics:
          type: array
          description: Absent if the body has none
          items:
            type: object
            required: [name, source, counted]
            properties:
              name: {type: string}
              source: {$ref: "#/components/schemas/Source"}
              counted: {type: boolean}
              unit: {type: string}
              expr: {type: string, description: "In perf's grammar, over the samples' events"}
              reason: {type: string}
              message: {type: string}
        waits:
          type: object
          description: Absent if it counts no cgroup, or the scheduler collector is off
          required: [counted]
          properties:
            counted: {type: boolean}
            reason: {type: string}
            message: {type: string}
        subjects:
          type: array
          description: What is being sampled
          items:
            type: object
            required: [source, id]
            properties:
              source: {$ref: "#/components/schemas/Source"}
              id: {type: string}
              labels: {$ref: "#/components/schemas/Labels"}
              units: {$ref: "#/components/schemas/Units"}
        parts:
          type: array
          items:
            type: object
            required: [part, size]
            properties:
              part: {type: integer, description: "From 1 in a split capture, and else 0"}
              size: {type: integer}
              sha256: {type: string, description: As its last line states it; absent if open or cut}

    Sample:
      type: object
      required: [seq, time_ns, interval_ns, source, id, values, ratios]
      properties:
        seq: {type: integer, format: int64}
        time_ns: {$ref: "#/components/schemas/Time"}
        interval_ns: {type: integer, format: int64}
        source: {$ref: "#/components/schemas/Source"}
        id: {type: string}
        values: {type: object, additionalProperties: {type: integer, format: int64}}
        ratios: {type: object, additionalProperties: {type: number}}
        wait_ns:
          type: object
          description: >-
            A cgroup's waits for a CPU that ended in the interval, by cause. A cause that is 0 is
            left out. Absent if waits were not measured.
          properties:
            self: {type: integer, format: int64}
            contention: {type: integer, format: int64}
            system: {type: integer, format: int64}
            throttled: {type: integer, format: int64}
            wakeup: {type: integer, format: int64}
            unknown: {type: integer, format: int64}
        wait_caused_ns:
          type: integer
          format: int64
          description: What it made other workloads wait. Beside wait_ns it is left out if it is 0.
    Heartbeat:
      type: object
      required: [type, time_ns]
      properties:
        type: {type: string, enum: [heartbeat]}
        time_ns: {$ref: "#/components/schemas/Time"}
    Event:
      type: object
      required: [seq, time_ns, type]
      properties:
        seq: {type: integer, format: int64}
        time_ns: {$ref: "#/components/schemas/Time"}
        type: {type: string, enum: [state, loss, notice, subject]}
        state: {$ref: "#/components/schemas/State"}
        reason: {type: string}
        message: {type: string}
        samples: {type: integer, description: Lost since the last event of type loss}
        lost: {type: integer, description: Lost in all}
        source: {$ref: "#/components/schemas/Source"}
        id: {type: string}
        labels: {$ref: "#/components/schemas/Labels"}
        units: {$ref: "#/components/schemas/Units"}

    Capabilities:
      type: object
      required: [version, modes, limits, sources, ports, profiles, events]
      properties:
        version: {type: string}
        modes: {type: array, items: {$ref: "#/components/schemas/Mode"}}
        limits: {type: object, additionalProperties: {type: number}}
        sources: {type: array, items: {$ref: "#/components/schemas/Source"}}
        ports: {type: array, items: {type: string}}
        waits: {type: boolean, description: Whether the scheduler collector is on}
        profiles:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              source: {$ref: "#/components/schemas/Source"}
              description: {type: string}
              events: {type: array, items: {type: string}, description: Those that it gives here}
        events:
          type: array
          description: Tracepoints are not listed
          items:
            type: object
            properties:
              name: {type: string}
              source: {$ref: "#/components/schemas/Source"}
              description: {type: string}
