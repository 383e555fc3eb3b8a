package fuzz

import (
	"fmt"
	"reflect"

	"github.com/fleetspec/fleetspec/diff/jsonpatch"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/cluster/app"
	"github.com/fleetspec/fleetspec/types/cluster/host"
	"github.com/fleetspec/fleetspec/types/cluster/pod"
	"github.com/fleetspec/fleetspec/types/rollout"
	"github.com/fleetspec/fleetspec/version"
)

// fixups establish the constraints across fields, after each field is valid.
var fixups = map[reflect.Type]func(*Generator, any){}

func registerFixup[T any](apply func(*Generator, *T)) {
	fixups[reflect.TypeFor[T]()] = func(g *Generator, p any) { apply(g, p.(*T)) }
}

// generateValid is Value for use inside a fixup, regardless of the generator's mode.
func generateValid[T any](g *Generator) *T {
	p := new(T)
	g.filler.Fuzz(p)
	g.makeValid(reflect.ValueOf(p).Elem(), false)
	return p
}

func init() {
	registerEdgeFixups()
	registerApplicationFixups()
	registerPodFixups()
	registerAppFixups()
	registerHostFixups()
	registerFixup(func(g *Generator, o *jsonpatch.Operation) {
		*o = jsonpatch.Operation{Op: chooseOne(g, jsonpatch.Add, jsonpatch.Replace, jsonpatch.Test), Path: "/" + o.Path, Value: o.Value}
	})
	registerFixup(func(g *Generator, a *cluster.Address) { *a = cluster.Address(generateAddress(g)) })
	registerFixup(func(g *Generator, r *cluster.WebServiceReply) { // encoding/json rounds large integers in an any
		r.Item, r.Items = map[string]any{"name": g.generateName()}, []any{g.generateName()}
	})
	registerFixup(func(g *Generator, t *cluster.Time) { *t = cluster.Time(1.6e12 + g.rand.Int63n(1e11)) })
	registerFixup(func(g *Generator, s *version.Spec) {
		*s, _ = version.ParseSpec(fmt.Sprintf("%d.%d.%d", g.rand.Intn(10), g.rand.Intn(100), 1+g.rand.Intn(100))) // always valid
	})
	registerFixup(func(_ *Generator, c *rollout.Config) {
		if string(c.Deployment) == "{}" {
			c.Deployment = nil // json/v2 omits an empty object
		}
	})
	registerFixup(func(g *Generator, n *rollout.NodeCount) {
		*n = chooseOne(g, rollout.NodeCount{Count: 1 + g.rand.Intn(100)}, rollout.NodeCount{Fraction: float64(1+g.rand.Intn(100)) / 100})
	})
	registerFixup(func(g *Generator, s *rollout.NodeStrategy) {
		s.Canary, s.Soak, s.ProgressDeadline = chooseOne(g, "", "ring=canary"), rollout.Duration(g.rand.Intn(3600))*1e9, rollout.Duration(g.rand.Intn(3600))*1e9
		for i := range s.Batches { // sizes are cumulative
			s.Batches[i] = chooseOne(g, rollout.NodeCount{Count: i + 1}, rollout.NodeCount{Fraction: float64(i+1) / float64(len(s.Batches))})
		}
	})
	registerFixup(func(_ *Generator, s *rollout.Schedule) { s.Index %= rollout.StepIndex(len(s.TargetFn.Fractions) + 1) })
}

func registerEdgeFixups() {
	registerFixup(func(g *Generator, s *types.VolumeSource) {
		*s = chooseOne(g,
			types.VolumeSource{HostPath: generateValid[types.HostPathVolumeSource](g)}, types.VolumeSource{Config: generateValid[types.ObjectReference](g)},
			types.VolumeSource{EmptyDir: generateValid[types.EmptyDirVolumeSource](g)}, types.VolumeSource{Secret: generateValid[types.ObjectReference](g)})
	})
	registerFixup(func(g *Generator, h *types.ProbeHandler) {
		*h = chooseOne(g,
			types.ProbeHandler{Exec: generateValid[types.ExecAction](g)}, types.ProbeHandler{HTTPGet: generateValid[types.HTTPGetAction](g)},
			types.ProbeHandler{GRPC: generateValid[types.GRPCAction](g)}, types.ProbeHandler{TCPSocket: generateValid[types.TCPSocketAction](g)})
	})
	registerFixup(func(g *Generator, v *types.IntOrString) {
		*v = chooseOne(g, types.FromInt32(v.IntVal), types.FromString(v.StrVal))
	})
	registerFixup(func(_ *Generator, m *types.RPCMqttMessage) { m.QoS %= 3 })
	registerFixup(func(_ *Generator, v *types.VariableValue) { v.Data = nil })
	registerFixup(func(g *Generator, n *types.Node) {
		if n.Report != nil { // a report that ViewAt accepts
			n.Report = must(types.As[types.Report](types.LazyValue{Value: generateValid[types.ReportView](g)}))
		}
	})
	registerFixup(func(g *Generator, v *types.ResourceValue) {
		switch v.Kind {
		case types.KindApplication:
			v.Value.Value = generateValid[types.Application](g)
		case types.KindConfiguration:
			v.Value.Value = generateValid[types.Configuration](g)
		default:
			v.Value.Value = generateValid[types.Secret](g)
		}
	})
}

func registerAppFixups() {
	registerFixup(func(g *Generator, v *app.Version) { *v = app.Version(g.generateVersion()) })
	registerFixup(func(g *Generator, a *app.Instance) { a.Meta.ID = newHexGenerator(16)(g) })
	registerFixup(func(_ *Generator, s *app.Spec) { must(s, s.Normalize()) })
	registerFixup(func(_ *Generator, e *app.Executor) { e.Priority %= app.MaxPriority + 1 })
	registerFixup(func(_ *Generator, ports *app.ServicePorts) {
		for i, p := range *ports {
			p.BoxPort, p.HostPort = p.BoxPort+uint16(i)*1000, p.HostPort+uint16(i)*1000
		}
	})
	registerFixup(func(_ *Generator, d *app.DeployRequirements) {
		d.RepMin = 1 + d.RepMin%8
		d.RepMax, d.SysState, d.NetworkMode = d.RepMin+d.RepMax%8, d.SysState%3, d.NetworkMode%3
	})
}

func registerPodFixups() {
	registerFixup(func(g *Generator, p *pod.Pod) { p.Meta.ID = newHexGenerator(16)(g) })
	registerFixup(func(g *Generator, r *pod.Replica) { r.Meta.ID = newHexGenerator(16)(g) })
	registerFixup(func(_ *Generator, o *pod.Operate) {
		o.ReplicaCap, o.ExpSysState = 1+o.ReplicaCap%app.MaxReplicas, o.ExpSysState%3
		for i, p := range o.Replicas {
			p.RepID = uint32(i)
		}
	})
	registerFixup(func(_ *Generator, ports *pod.Ports) {
		for i := range *ports {
			(*ports)[i].HostPort += i * 1000
		}
	})
}

func registerHostFixups() {
	ensureMeta := func(g *Generator, meta **cluster.ObjectMeta) *cluster.ObjectMeta {
		if *meta == nil {
			*meta = generateValid[cluster.ObjectMeta](g)
		}
		return *meta
	}
	registerFixup(func(g *Generator, h *host.Host) { ensureMeta(g, &h.Meta).ID = newHexGenerator(16)(g) })
	registerFixup(func(_ *Generator, o *host.Operate) { o.Pr = host.MinPriority + o.Pr%host.MaxPriority })
	registerFixup(func(g *Generator, c *host.Cell) { ensureMeta(g, &c.Meta) })
	registerFixup(func(g *Generator, z *host.Zone) {
		id := ensureMeta(g, &z.Meta).ID
		for _, cell := range z.Cells {
			cell.ZoneID = id
		}
	})
}
