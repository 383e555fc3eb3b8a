package fuzz

import (
	"reflect"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/diff/jsonpatch"
	"github.com/fleetspec/fleetspec/opbits"
	"github.com/fleetspec/fleetspec/stats"
	"github.com/fleetspec/fleetspec/stats/gpu"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/cluster/app"
	"github.com/fleetspec/fleetspec/types/cluster/host"
	"github.com/fleetspec/fleetspec/types/cluster/pod"
	"github.com/fleetspec/fleetspec/types/fleet"
	"github.com/fleetspec/fleetspec/types/keyed"
	"github.com/fleetspec/fleetspec/types/labels"
	"github.com/fleetspec/fleetspec/types/rollout"
	"github.com/fleetspec/fleetspec/types/shadow"
	"github.com/fleetspec/fleetspec/validate"
	"github.com/fleetspec/fleetspec/version"
)

func of[T any]() reflect.Type { return reflect.TypeFor[T]() }

// Types returns every exported data type of the root module.
func Types() []reflect.Type {
	return []reflect.Type{
		of[diff.Change](), of[diff.Conflict](), of[diff.Document](), of[diff.Op](),

		of[jsonpatch.Error](), of[jsonpatch.Op](), of[jsonpatch.Operation](), of[jsonpatch.Patch](),

		of[opbits.Action](), of[opbits.Attr](), of[opbits.ExecutorAction](), of[opbits.HostSetup](), of[opbits.Perm](),
		of[opbits.VolumeAttr](),

		of[stats.Feed](), of[stats.Index](), of[stats.Page](), of[stats.Point](), of[stats.Query](), of[stats.QueryItem](),
		of[stats.Result](), of[stats.Series](), of[stats.Window](), of[stats.WindowList](),
		of[stats.Aggregate](), of[stats.Detail](), of[stats.Kind](), of[stats.Part](),

		of[gpu.Device](), of[gpu.Metric](), of[gpu.Process](), of[gpu.Reading](), of[gpu.DeviceList](),

		of[types.ActiveRequest](), of[types.ActiveResponse](), of[types.ApkInfo](), of[types.AppChanges](),
		of[types.AppInfo](), of[types.AppJobConfig](), of[types.AppStats](), of[types.Application](),
		of[types.AutoScaleCfg](), of[types.Certificate](), of[types.ClientAuthType](), of[types.Configuration](),
		of[types.ConfigurationObject](), of[types.ContainerInfo](), of[types.ContainerPort](), of[types.ContainerState](),
		of[types.CoreInfo](), of[types.CronStatusCode](), of[types.DNSPolicy](), of[types.Delta](), of[types.Desire](),
		of[types.DesireRequest](), of[types.DesireResponse](), of[types.Device](), of[types.DeviceInfo](),
		of[types.EmptyDirVolumeSource](), of[types.Environment](), of[types.EventReport](), of[types.ExecAction](),
		of[types.GRPCAction](), of[types.HTTPGetAction](), of[types.HTTPHeader](), of[types.HostPathVolumeSource](),
		of[types.InstanceStats](), of[types.IntOrString](), of[types.IntOrStringType](), of[types.Kind](),
		of[types.LazyValue](), of[types.Message](), of[types.MessageKind](), of[types.MetricSpec](), of[types.Node](),
		of[types.NodeInfo](), of[types.NodeProperty](), of[types.NodeStats](), of[types.NodeView](),
		of[types.ObjectReference](), of[types.OtaDeviceGroup](), of[types.OtaInfo](), of[types.OtaTask](),
		of[types.Probe](), of[types.ProbeHandler](), of[types.PullPolicy](), of[types.RPCMqttMessage](),
		of[types.RPCRequest](), of[types.RPCResponse](), of[types.Report](), of[types.ReportView](),
		of[types.ResourceInfo](), of[types.ResourceMetric](), of[types.ResourceValue](), of[types.Resources](),
		of[types.Retry](), of[types.STSRequest](), of[types.STSResponse](), of[types.Secret](),
		of[types.SecurityContext](), of[types.Service](), of[types.ServiceList](), of[types.ServiceFunction](), of[types.ServiceFunctionConfig](),
		of[types.ServiceJobConfig](), of[types.Status](), of[types.SyncMode](), of[types.TCPSocketAction](),
		of[types.URIScheme](), of[types.VariableValue](), of[types.Volume](), of[types.VolumeMount](),
		of[types.VolumeSource](), of[types.Attributes](), of[types.ConfigurationData](), of[types.Duration](),

		of[cluster.Address](), of[cluster.Addresses](), of[cluster.CommaList](), of[cluster.Config](),
		of[cluster.ConfigSpec](), of[cluster.Error](), of[cluster.FieldChoice](), of[cluster.FieldRule](),
		of[cluster.FieldSpec](), of[cluster.FieldType](), of[cluster.FieldValue](), of[cluster.File](),
		of[cluster.FileList](), of[cluster.KeyValue](), of[cluster.KeyValues](), of[cluster.Label](), of[cluster.Labels](),
		of[cluster.Log](), of[cluster.LogEntry](), of[cluster.Logs](), of[cluster.MessageMeta](), of[cluster.Meta](),
		of[cluster.Name](), of[cluster.Object](), of[cluster.ObjectList](), of[cluster.ObjectMeta](),
		of[cluster.ObjectReference](), of[cluster.Resource](), of[cluster.ResourceBound](), of[cluster.ResourceBounds](),
		of[cluster.ResourceList](), of[cluster.ResourceOperate](), of[cluster.ServiceReply](), of[cluster.Time](),
		of[cluster.SecretLabels](), of[cluster.TypeMeta](), of[cluster.Values](), of[cluster.WebServiceReply](),

		of[app.CertificateField](), of[app.ConfigDependencies](), of[app.ConfigDependency](), of[app.ConfigField](),
		of[app.ConfigFields](), of[app.ConfigSet](), of[app.Configurator](), of[app.Dependency](),
		of[app.DeployRequirements](), of[app.Executor](), of[app.ExecutorList](), of[app.ExecutorSetup](),
		of[app.ExecutorStatus](), of[app.ExecutorStatuses](), of[app.Executors](), of[app.Instance](),
		of[app.InstanceList](), of[app.Instances](), of[app.Link](), of[app.Mount](), of[app.Mounts](), of[app.Operate](),
		of[app.Option](), of[app.OptionField](), of[app.OptionRef](), of[app.OptionRefs](), of[app.Options](),
		of[app.Package](), of[app.Packages](), of[app.Phase](), of[app.Plan](), of[app.PlanStatus](), of[app.RemoteBind](),
		of[app.Repo](), of[app.RepoAction](), of[app.Repos](), of[app.ResourceRequirements](), of[app.RetryPlan](),
		of[app.Service](), of[app.ServiceBinding](), of[app.ServicePod](), of[app.ServicePort](), of[app.ServicePorts](),
		of[app.ServiceReplica](), of[app.Spec](), of[app.SpecExecutor](), of[app.SpecExecutorList](), of[app.SpecList](),
		of[app.Status](), of[app.SystemConfig](), of[app.SystemConfigList](), of[app.SystemConfigurator](),
		of[app.SystemConfiguratorList](), of[app.SystemWizard](), of[app.SystemWizardList](), of[app.Tag](),
		of[app.Timer](), of[app.Trigger](), of[app.VersionEntry](), of[app.VersionList](),
		of[app.Script](), of[app.SpecMeta](), of[app.Version](),

		of[host.Assignment](), of[host.Cell](), of[host.CellStatus](), of[host.CloudHost](), of[host.CloudSyncEntry](),
		of[host.ConfigReply](), of[host.ConfigRequest](), of[host.Group](), of[host.Host](), of[host.ImageService](),
		of[host.JoinRequest](), of[host.List](), of[host.Master](), of[host.Masters](), of[host.NetworkInstance](),
		of[host.NetworkMap](), of[host.Operate](), of[host.Platform](), of[host.Resources](), of[host.Route](),
		of[host.Spec](), of[host.Status](), of[host.Volume](), of[host.VolumeSize](), of[host.Zone](),

		of[pod.Access](), of[pod.BlockLimit](), of[pod.BoundVolume](), of[pod.Box](), of[pod.BoxCompute](),
		of[pod.BoxExecutor](), of[pod.BoxImage](), of[pod.BoxMount](), of[pod.BoxPort](), of[pod.BoxStatus](),
		of[pod.Charge](), of[pod.Compute](), of[pod.ComputeCharge](), of[pod.ComputeList](), of[pod.Computes](),
		of[pod.Deploy](), of[pod.EnvVar](), of[pod.Estimate](), of[pod.EstimateList](), of[pod.ExecutorStatusList](),
		of[pod.Failover](), of[pod.FailoverReplica](), of[pod.GitVolume](), of[pod.Health](), of[pod.HostVolume](),
		of[pod.Image](), of[pod.ImageDriver](), of[pod.ImageList](), of[pod.List](), of[pod.Mail](), of[pod.MailPod](),
		of[pod.MailReplica](), of[pod.Mount](), of[pod.Network](), of[pod.NetworkList](), of[pod.Operate](),
		of[pod.Payment](), of[pod.Placement](), of[pod.Placements](), of[pod.Plan](), of[pod.PlanCompute](),
		of[pod.PlanComputes](), of[pod.PlanImage](), of[pod.PlanList](), of[pod.PlanVolume](), of[pod.PlanZone](),
		of[pod.Plans](), of[pod.Pod](), of[pod.Pods](), of[pod.Port](), of[pod.Ports](), of[pod.Protocol](),
		of[pod.Replica](), of[pod.ReplicaStatus](), of[pod.ReplicaStatuses](), of[pod.Replicas](), of[pod.Request](),
		of[pod.RequestBox](), of[pod.Spec](), of[pod.SpecList](), of[pod.Status](), of[pod.StatusList](),
		of[pod.SystemVolume](), of[pod.Transfer](), of[pod.Volume](), of[pod.VolumeCharge](), of[pod.VolumeList](),
		of[pod.VolumeMount](), of[pod.VolumeMounts](), of[pod.VolumeStatus](),

		of[keyed.Pair](),

		of[rollout.ActivateComponentRequest](), of[rollout.ApplicationCleanupRequest](),
		of[rollout.ApplicationDeleteRequest](), of[rollout.ApplicationDeploymentRequest](),
		of[rollout.ApplicationDistributionRequest](), of[rollout.ApplicationStateAtDistributor](),
		of[rollout.ApplicationStateAtDistributorRequest](), of[rollout.ApplicationStopRequest](),
		of[rollout.CascadeTarget](), of[rollout.ComponentLoad](), of[rollout.Config](), of[rollout.Control](),
		of[rollout.Controller](), of[rollout.ControllerInput](), of[rollout.ControllerOutput](), of[rollout.Distributor](),
		of[rollout.DistributorInput](), of[rollout.DistributorOutput](), of[rollout.ExportListenerRequest](),
		of[rollout.FractionSpec](), of[rollout.GetComponentsReply](), of[rollout.GetComponentsRequest](),
		of[rollout.GetListenerAddressRequest](), of[rollout.GetProfileRequest](), of[rollout.GetReplicaSetsReply](),
		of[rollout.GetReplicaSetsRequest](), of[rollout.GetRoutingReply](), of[rollout.GetRoutingRequest](),
		of[rollout.Health](), of[rollout.HostTrafficAssignment](), of[rollout.Instructions](), of[rollout.KeyAssignment](),
		of[rollout.KeySlice](), of[rollout.Listener](), of[rollout.ListenerOptions](), of[rollout.Load](),
		of[rollout.LoadReport](), of[rollout.LocalPhase](), of[rollout.LocalVersion](), of[rollout.LocationState](),
		of[rollout.Phase](), of[rollout.Plan](), of[rollout.Pod](), of[rollout.ProfileType](), of[rollout.ReplicaSet](),
		of[rollout.Report](), of[rollout.Rollout](), of[rollout.RoutingInfo](), of[rollout.Schedule](),
		of[rollout.Share](), of[rollout.SliceLoad](), of[rollout.SubsliceLoad](), of[rollout.TargetFn](),
		of[rollout.Traffic](), of[rollout.TrafficAllocation](), of[rollout.TrafficAssignment](),
		of[rollout.VersionDistributionRequest](), of[rollout.VersionStateAtDistributor](), of[rollout.Wave](),
		of[rollout.Duration](), of[rollout.ElapsedDuration](), of[rollout.StepIndex](),

		of[rollout.NodeController](), of[rollout.NodeCount](), of[rollout.NodeObservation](), of[rollout.NodeOutput](),
		of[rollout.NodeProgress](), of[rollout.NodeRollout](), of[rollout.NodeRolloutResult](), of[rollout.NodeState](),
		of[rollout.NodeStrategy](),

		of[shadow.Ack](), of[shadow.ConflictError](), of[shadow.Entry](), of[shadow.Event](), of[shadow.EventType](),
		of[shadow.Contact](), of[shadow.Contacts](), of[shadow.Delivery](), of[shadow.Order](), of[shadow.Parts](),
		of[shadow.PastDesire](),
		of[shadow.FormatMarker](), of[shadow.Shadow](), of[shadow.State](), of[shadow.Status](), of[shadow.TooLargeError](),

		of[labels.Operator](), of[labels.Selector](), of[labels.Set](), of[labels.SyntaxError](),

		of[fleet.Controller](), of[fleet.Deployment](), of[fleet.DesireUpdate](), of[fleet.Node](), of[fleet.Summary](),
		of[fleet.VersionCount](),

		of[validate.Error](), of[validate.Errors](), of[validate.Kind](), of[validate.Pattern](),

		of[version.Constraint](), of[version.Spec](), of[version.Version](),
	}
}
