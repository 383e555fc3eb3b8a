package app

// The bounds of a pod's replica count.
const (
	MinReplicas int32 = 1
	MaxReplicas int32 = 32
)

// The values of [DeployRequirements].SysState: whether an app keeps data on its
// system volume.
const (
	Stateful  int32 = 1
	Stateless int32 = 2
)

// The values of [DeployRequirements].NetworkMode.
const (
	NetworkBridge int32 = 1
	NetworkHost   int32 = 2
)

// VPCNameV1 is the one known value of [DeployRequirements].NetworkVPCName.
const VPCNameV1 = "v1"

const (
	minFailoverSeconds = 300
	failoverRateLimit  = 50 // percent
)

// Stateless reports whether the app declares that it keeps no state.
func (d *DeployRequirements) Stateless() bool { return d != nil && d.SysState == Stateless }

// HostNetwork reports whether the app uses the host network.
func (d *DeployRequirements) HostNetwork() bool { return d != nil && d.NetworkMode == NetworkHost }

// FailoverEnabled reports whether failed replicas may be moved. That requires a
// delay of at least 300 seconds, a count or a rate, and a rate below 50%.
func (d *DeployRequirements) FailoverEnabled() bool {
	return d != nil && d.FailoverTime >= minFailoverSeconds &&
		(d.FailoverNumMax >= 1 || d.FailoverRateMax >= 1) && d.FailoverRateMax < failoverRateLimit
}

// Stateless reports whether there are apps and all are stateless.
func (l Instances) Stateless() bool { return l.allSatisfy((*DeployRequirements).Stateless) }

// FailoverEnabled reports whether there are apps and all allow failover.
func (l Instances) FailoverEnabled() bool { return l.allSatisfy((*DeployRequirements).FailoverEnabled) }

// HostNetwork reports whether there are apps and all use the host network.
func (l Instances) HostNetwork() bool { return l.allSatisfy((*DeployRequirements).HostNetwork) }

// FailoverLimits returns the largest delay, replica count and percentage that
// any app declares, each at least 0.
func (l Instances) FailoverLimits() (seconds, count, rate int32) {
	for _, instance := range l {
		if instance != nil && instance.Spec.ExpDeploy != nil {
			d := instance.Spec.ExpDeploy
			seconds, count, rate = max(seconds, d.FailoverTime), max(count, d.FailoverNumMax), max(rate, d.FailoverRateMax)
		}
	}
	return seconds, count, rate
}

func (l Instances) allSatisfy(predicate func(*DeployRequirements) bool) (found bool) {
	for _, instance := range l {
		if instance == nil {
			continue
		}
		if !predicate(instance.Spec.ExpDeploy) {
			return false
		}
		found = true
	}
	return found
}
