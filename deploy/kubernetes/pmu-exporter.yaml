# Written by scripts/render-manifests from helm/pmu-exporter. Make changes there.
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: pmu-exporter
  namespace: "pmu-exporter"
  labels:
    app.kubernetes.io/instance: pmu-exporter
    app.kubernetes.io/name: pmu-exporter
    app.kubernetes.io/version: 0.1.0
data:
  config.yaml: |
    cgroups:
      select:
      - root
      - containers
    profiles:
    - basic
    - cache
---
apiVersion: v1
kind: Service
metadata:
  name: pmu-exporter
  namespace: "pmu-exporter"
  labels:
    app.kubernetes.io/instance: pmu-exporter
    app.kubernetes.io/name: pmu-exporter
    app.kubernetes.io/version: 0.1.0
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: "pmu-exporter"
    app.kubernetes.io/instance: "pmu-exporter"
  ports:
    - name: metrics
      port: 9792
      targetPort: metrics
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: pmu-exporter
  namespace: "pmu-exporter"
  labels:
    app.kubernetes.io/instance: pmu-exporter
    app.kubernetes.io/name: pmu-exporter
    app.kubernetes.io/version: 0.1.0
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: "pmu-exporter"
      app.kubernetes.io/instance: "pmu-exporter"
  updateStrategy:
    rollingUpdate:
      maxUnavailable: 10%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: pmu-exporter
        app.kubernetes.io/name: pmu-exporter
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 45
      nodeSelector:
        kubernetes.io/os: linux
      tolerations:
      - operator: Exists
      containers:
        - name: pmu-exporter
          image: "pmu-exporter:0.1.0"
          imagePullPolicy: IfNotPresent
          args:
            - --config.file=/etc/pmu-exporter/config/config.yaml
            - --web.listen-address=:9792
            - --path.rootfs=/host
            - --path.sysfs=/host/sys
            - --path.cgroupfs=/host/sys/fs/cgroup
            - --log.level=info
            - --web.final-scrape-timeout=35s
          env:
            - name: NODE_NAME
              valueFrom:
                fieldRef:
                  fieldPath: spec.nodeName
          ports:
            - name: metrics
              containerPort: 9792
          readinessProbe:
            httpGet:
              path: /-/ready
              port: metrics
              scheme: HTTP
            periodSeconds: 10
            timeoutSeconds: 5
          livenessProbe:
            httpGet:
              path: /-/healthy
              port: metrics
              scheme: HTTP
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            limits:
              memory: 256Mi
            requests:
              cpu: 10m
              memory: 64Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              add:
              - PERFMON
              - BPF
              drop:
              - ALL
            privileged: false
            readOnlyRootFilesystem: true
            runAsUser: 0
            seccompProfile:
              type: RuntimeDefault
          volumeMounts:
            - name: config
              mountPath: /etc/pmu-exporter/config
              readOnly: true
            - name: sys
              mountPath: /host/sys
              readOnly: true
              recursiveReadOnly: IfPossible
            - name: cgroup
              mountPath: /host/sys/fs/cgroup
              readOnly: true
              recursiveReadOnly: IfPossible
            - name: pod-logs
              mountPath: /host/var/log/pods
              readOnly: true
            - name: container-logs
              mountPath: /host/var/log/containers
              readOnly: true
      volumes:
        - name: config
          configMap:
            name: pmu-exporter
        - name: sys
          hostPath: {path: /sys, type: Directory}
        - name: cgroup
          hostPath: {path: /sys/fs/cgroup, type: Directory}
        - name: pod-logs
          hostPath: {path: /var/log/pods, type: Directory}
        - name: container-logs
          hostPath: {path: /var/log/containers, type: Directory}
