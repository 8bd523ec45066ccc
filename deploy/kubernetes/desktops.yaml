# Where desktops run, what the Gateway may do there, and what they may reach.
apiVersion: v1
kind: Namespace
metadata:
  name: deskhand-desktops
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: gateway, namespace: deskhand-desktops}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [create, list, delete]}
  - {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [create, delete]}
  - {apiGroups: [""], resources: [events], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: gateway, namespace: deskhand-desktops}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: gateway}
subjects:
  - {kind: ServiceAccount, name: gateway, namespace: deskhand}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: desktops, namespace: deskhand-desktops}
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: deskhand}
          podSelector:
            matchLabels: {app.kubernetes.io/name: deskhand-gateway}
      ports: [{port: 7880}]
  egress:
    - to:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: kube-system}
          podSelector:
            matchExpressions: [{key: k8s-app, operator: In, values: [kube-dns, node-local-dns]}]
        # NodeLocal DNSCache, and Cloud DNS for GKE. The metadata server's other ports stay closed.
        - ipBlock: {cidr: 169.254.20.10/32}
        - ipBlock: {cidr: 169.254.169.254/32}
      ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    # The public internet. Add your cluster's ranges if they are not among these.
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except:
              - 0.0.0.0/8
              - 10.0.0.0/8
              - 100.64.0.0/10
              - 127.0.0.0/8
              - 168.63.129.16/32
              - 169.254.0.0/16
              - 172.16.0.0/12
              - 192.0.0.0/24
              - 192.0.2.0/24
              - 192.88.99.0/24
              - 192.168.0.0/16
              - 198.18.0.0/15
              - 198.51.100.0/24
              - 203.0.113.0/24
              - 224.0.0.0/3
