---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: kataconfigs.kataconfiguration.openshift.io
spec:
  group: kataconfiguration.openshift.io
  names:
    kind: KataConfig
    listKind: KataConfigList
    plural: kataconfigs
    singular: kataconfig
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - description: Whether nodes are being changed
      jsonPath: .status.conditions[?(@.type=='InProgress')].status
      name: InProgress
      type: string
    - description: Nodes that can run Kata pods
      jsonPath: .status.kataNodes.readyNodeCount
      name: Completed
      type: integer
    - description: Nodes that should run Kata pods
      jsonPath: .status.kataNodes.nodeCount
      name: Total
      type: integer
    - description: Time since creation
      jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: KataConfig requests the Kata runtime on some of a cluster's nodes.
          A cluster has one at most.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: KataConfigSpec specifies where and how the runtime should
              run.
            nullable: true
            properties:
              checkNodeEligibility:
                default: false
                description: |-
                  CheckNodeEligibility selects only workers labelled feature.node.kubernetes.io/runtime.kata=true.
                  It has no effect with peer pods, which have no node hardware requirements.
                type: boolean
              config:
                description: Config is a legacy field.
                properties:
                  sourceImage:
                    type: string
                type: object
              enablePeerPods:
                default: false
                description: EnablePeerPods adds the kata-remote runtime class, whose
                  pods run on machines outside the cluster.
                type: boolean
              kataConfigPoolSelector:
                description: KataConfigPoolSelector selects workers. Absent, null
                  and empty select all of them.
                nullable: true
                properties:
                  matchExpressions:
                    description: matchExpressions is a list of label selector requirements.
                      The requirements are ANDed.
                    items:
                      description: |-
                        A label selector requirement is a selector that contains values, a key, and an operator that
                        relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies
                            to.
                          type: string
                        operator:
                          description: |-
                            operator represents a key's relationship to a set of values.
                            Valid operators are In, NotIn, Exists and DoesNotExist.
                          type: string
                        values:
                          description: |-
                            values is an array of string values. If the operator is In or NotIn,
                            the values array must be non-empty. If the operator is Exists or DoesNotExist,
                            the values array must be empty. This array is replaced during a strategic
                            merge patch.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: |-
                      matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                      map is equivalent to an element of matchExpressions, whose key field is "key", the
                      operator is "In", and the values array contains only "value". The requirements are ANDed.
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              logLevel:
                default: info
                description: 'LogLevel is CRI-O''s level on the selected nodes: trace,
                  debug, info, warn, error, fatal or panic.'
                type: string
            required:
            - checkNodeEligibility
            type: object
          status:
            description: |-
              KataConfigStatus is the state that the operator observed. Legacy fields are written only
              when set, because a CRD without them rejects them under strict field validation.
            properties:
              conditions:
                items:
                  description: KataConfigCondition is one aspect of the status. Reason
                    and message may be empty.
                  properties:
                    lastTransitionTime:
                      description: LastTransitionTime is when the status field last
                        changed.
                      format: date-time
                      type: string
                    message:
                      type: string
                    reason:
                      type: string
                    status:
                      type: string
                    type:
                      description: KataConfigConditionType names a condition.
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              installationStatus:
                description: InstallationStatus is a legacy field.
                properties:
                  IsInProgress:
                    type: string
                  completed:
                    description: KataConfigCompletedStatus is the legacy status of
                      finished nodes.
                    properties:
                      completedNodesCount:
                        type: integer
                      completedNodesList:
                        items:
                          type: string
                        type: array
                    type: object
                  failed:
                    description: KataFailedNodeStatus is the legacy status of failed
                      nodes.
                    properties:
                      failedNodesCount:
                        type: integer
                      failedNodesList:
                        items:
                          description: FailedNodeStatus is the legacy status of one
                            node's failure.
                          properties:
                            error:
                              type: string
                            name:
                              type: string
                          required:
                          - error
                          - name
                          type: object
                        type: array
                      failedNodesReason:
                        type: string
                    type: object
                  inprogress:
                    description: KataInstallationInProgressStatus is the legacy status
                      of nodes being installed.
                    properties:
                      binariesInstallNodesList:
                        items:
                          type: string
                        type: array
                      inProgressNodesCount:
                        type: integer
                      isInProgress:
                        type: boolean
                    type: object
                type: object
              kataImage:
                description: KataImage is a legacy field.
                type: string
              kataNodes:
                description: KataNodesStatus lists node names by installation state.
                  A node is in one list at most.
                properties:
                  failedToInstall:
                    items:
                      type: string
                    type: array
                  failedToUninstall:
                    items:
                      type: string
                    type: array
                  installed:
                    items:
                      type: string
                    type: array
                  installing:
                    items:
                      type: string
                    type: array
                  nodeCount:
                    description: NodeCount is how many nodes should have the runtime.
                    type: integer
                  readyNodeCount:
                    description: ReadyNodeCount is the length of the installed list.
                    type: integer
                  uninstalling:
                    items:
                      type: string
                    type: array
                  waitingToInstall:
                    items:
                      type: string
                    type: array
                  waitingToUninstall:
                    items:
                      type: string
                    type: array
                type: object
              prevMcpGeneration:
                description: BaseMcpGeneration is a legacy field.
                format: int64
                type: integer
              runtimeClass:
                description: RuntimeClass is a legacy field, stored as a name or as
                  a list of names.
                x-kubernetes-preserve-unknown-fields: true
              runtimeClasses:
                description: RuntimeClasses names the runtime classes that the operator
                  has created.
                items:
                  type: string
                type: array
              totalNodesCount:
                description: TotalNodesCount is a legacy field.
                type: integer
              unInstallationStatus:
                description: UnInstallationStatus is a legacy field.
                properties:
                  completed:
                    description: KataConfigCompletedStatus is the legacy status of
                      finished nodes.
                    properties:
                      completedNodesCount:
                        type: integer
                      completedNodesList:
                        items:
                          type: string
                        type: array
                    type: object
                  errorMessage:
                    type: string
                  failed:
                    description: KataFailedNodeStatus is the legacy status of failed
                      nodes.
                    properties:
                      failedNodesCount:
                        type: integer
                      failedNodesList:
                        items:
                          description: FailedNodeStatus is the legacy status of one
                            node's failure.
                          properties:
                            error:
                              type: string
                            name:
                              type: string
                          required:
                          - error
                          - name
                          type: object
                        type: array
                      failedNodesReason:
                        type: string
                    type: object
                  inProgress:
                    description: KataUnInstallationInProgressStatus is the legacy
                      status of nodes being uninstalled.
                    properties:
                      binariesUninstallNodesList:
                        items:
                          type: string
                        type: array
                      inProgressNodesCount:
                        type: integer
                      status:
                        type: string
                    type: object
                type: object
              upgradeStatus:
                description: Upgradestatus is a legacy field.
                type: object
              waitingForMcoToStart:
                default: false
                description: WaitingForMcoToStart is true from a change of node labels
                  or machine config until a pool starts updating.
                type: boolean
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
