# The Gateway. Put your image in both places, and your model in the settings.
apiVersion: v1
kind: Namespace
metadata:
  name: deskhand
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: gateway, namespace: deskhand}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: deskhand}
data:
  config.toml: |
    max_environments = 50

    # In place of the built-in profile, so that no desktop runs beside the Gateway's token.
    [profiles.local]
    provider = "kubernetes"
    image = "localhost/deskhand:0.1.0"
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: gateway, namespace: deskhand}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 10Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: gateway, namespace: deskhand}
spec:
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/name: deskhand-gateway}
  template:
    metadata:
      labels: {app.kubernetes.io/name: deskhand-gateway}
    spec:
      serviceAccountName: gateway
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: gateway
          image: localhost/deskhand:0.1.0
          args: [serve, --no-open, --host, 0.0.0.0]
          env:
            - {name: XDG_CONFIG_HOME, value: /config}
            - {name: XDG_DATA_HOME, value: /data}
          envFrom:
            - secretRef: {name: model, optional: true}
          readinessProbe:
            tcpSocket: {port: 7878}
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: settings, mountPath: /config/deskhand}
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: settings, configMap: {name: settings}}
        - {name: data, persistentVolumeClaim: {claimName: gateway}}
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata: {name: gateway, namespace: deskhand}
spec:
  selector: {app.kubernetes.io/name: deskhand-gateway}
  ports:
    - {name: gateway, port: 7878}
    - {name: portals, port: 7879}
