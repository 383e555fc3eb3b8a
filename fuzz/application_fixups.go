package fuzz

import (
	"maps"

	"github.com/fleetspec/fleetspec/types"
)

func registerApplicationFixups() {
	registerFixup(fixApplication)
	registerFixup(fixService)
	registerFixup(func(g *Generator, r *types.Resources) {
		for _, amounts := range []map[string]string{r.Limits, r.Requests} {
			if len(amounts) > 0 {
				clear(amounts)
				amounts["cpu"], amounts["memory"] = chooseOne(g, "100m", "0.25"), chooseOne(g, "64Mi", "1e8")
			}
		}
		if len(r.Limits) > 0 {
			maps.Copy(r.Limits, map[string]string{"cpu": chooseOne(g, "250m", "2"), "memory": "1.5Gi", "nvidia.com/gpu": "1"})
		}
	})
	registerFixup(func(g *Generator, a *types.ExecAction) { a.Command = append(a.Command, g.generateName()) })
	registerFixup(func(_ *Generator, c *types.AutoScaleCfg) { c.MaxReplicas += c.MinReplicas })
	registerFixup(func(g *Generator, m *types.MetricSpec) { m.Resource = generateValid[types.ResourceMetric](g) })
	registerFixup(func(_ *Generator, m *types.ResourceMetric) {
		if m.TargetType == "Utilization" {
			m.AverageValue = ""
		} else {
			m.AverageUtilization = 0
		}
	})
}

func fixApplication(g *Generator, a *types.Application) {
	a.CronStatus %= types.CronFinished + 1
	for i := range a.InitServices {
		s := &a.InitServices[i]
		s.LivenessProbe, s.ReadinessProbe, s.StartupProbe = nil, nil, nil
	}
	for _, services := range [][]types.Service{a.Services, a.InitServices} {
		for i, s := range services {
			for j := range s.VolumeMounts {
				if len(a.Volumes) == 0 {
					a.Volumes = append(a.Volumes, *generateValid[types.Volume](g))
				}
				s.VolumeMounts[j].Name = chooseOne(g, a.Volumes...).Name
			}
			offsetPorts(s.Ports, int32(i)*1000)
			if a.HostNetwork || s.HostNetwork || services[0].HostNetwork {
				for j := range s.Ports {
					s.Ports[j].HostPort = s.Ports[j].ContainerPort
				}
			}
		}
	}
}

func fixService(_ *Generator, s *types.Service) {
	for i := range s.Ports {
		if s.Ports[i].ServiceType == "ClusterIP" {
			s.Ports[i].NodePort = 0
		}
		offsetPorts(s.Ports[i:i+1], int32(i)*100)
	}
	for _, p := range []*types.Probe{s.LivenessProbe, s.ReadinessProbe, s.StartupProbe} {
		if p == nil {
			continue
		}
		if p == s.ReadinessProbe {
			p.TerminationGracePeriodSeconds = nil
		} else {
			p.SuccessThreshold = 1
		}
		// A service's ports have no names.
		if p.HTTPGet != nil && p.HTTPGet.Port.Type == types.StringType {
			p.HTTPGet.Port = types.FromInt32(8080)
		}
		if p.TCPSocket != nil && p.TCPSocket.Port.Type == types.StringType {
			p.TCPSocket.Port = types.FromInt32(8080)
		}
	}
}

// offsetPorts adds offset to each port number that is set.
func offsetPorts(ports []types.ContainerPort, offset int32) {
	for i := range ports {
		for _, number := range []*int32{&ports[i].ContainerPort, &ports[i].HostPort, &ports[i].NodePort} {
			if *number != 0 {
				*number += offset
			}
		}
	}
}
