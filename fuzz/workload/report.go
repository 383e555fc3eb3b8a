package workload

import (
	"fmt"
	"math/rand/v2"
	"time"
)

const (
	running = "Running"

	hostCores     = 4
	hostMemoryKi  = 8_126_464
	hostDiskBytes = 64_000_000_000
)

var (
	epoch = time.Date(2025, time.June, 2, 9, 30, 0, 0, time.UTC)

	appKinds    = []string{"plate-reader", "bacnet-driver", "mqtt-gateway", "log-relay", "alert-rules", "cache", "dashboard", "defect-scan"}
	sysAppKinds = []string{"edge-core", "edge-init", "edge-broker", "edge-agent", "edge-function", "edge-rule"}
)

func (g *generator) generateReport() report {
	r := report{
		Core:      coreInfo{GoVersion: "go1.22.5", BinVersion: "v2.4.3", GitRevision: "git-" + randomHex(g.base, 7)},
		ModeInfo:  "v1.30.2+k3s1",
		Node:      map[string]hostInfo{},
		NodeStats: map[string]hostStats{},
		Time:      epoch.Add(g.variant.age + time.Duration(g.changes.Int64N(int64(time.Second)))),
	}
	hosts := make([]string, g.shape.Hosts)
	for i := range hosts {
		name := fmt.Sprintf("site-%s-%02d", randomSuffix(g.base, 4), i)
		hosts[i], r.Node[name], r.NodeStats[name] = name, g.generateHostInfo(name, i), g.generateHostStats()
	}
	r.Apps, r.AppStats = g.generateApps(g.shape.Apps, appKinds, hosts)
	r.SysApps, r.SysAppStats = g.generateApps(g.shape.SysApps, sysAppKinds, hosts)
	if g.variant.upgrade && len(r.Apps) > 0 {
		r.Apps[len(r.Apps)/2].Version = randomVersion(g.changes)
	}
	for i := range g.shape.Devices {
		r.Devices = append(r.Devices, versioned{fmt.Sprintf("rtu-%s-%03d", randomSuffix(g.base, 4), i), randomVersion(g.base)})
	}
	r.NodeProps = g.generateProps(r.Devices)
	return r
}

func (g *generator) generateHostInfo(name string, i int) hostInfo {
	info := hostInfo{
		Hostname:         name,
		Address:          fmt.Sprintf("10.8.%d.%d", i/200, 10+i%200),
		Arch:             "arm64",
		KernelVersion:    "6.8.0-1017-generic",
		OS:               "linux",
		ContainerRuntime: "containerd://1.7.17-k3s1",
		MachineID:        randomHex(g.base, 32),
		BootID:           randomUUID(g.base),
		SystemUUID:       randomUUID(g.base),
		OSImage:          "Ubuntu 24.04.1 LTS",
		Role:             "worker",
	}
	if i == 0 {
		info.Role = "master"
	}
	if g.shape.Detailed {
		info.Labels = map[string]string{
			"beta.kubernetes.io/arch":              info.Arch,
			"beta.kubernetes.io/os":                info.OS,
			"kubernetes.io/arch":                   info.Arch,
			"kubernetes.io/hostname":               name,
			"kubernetes.io/os":                     info.OS,
			"node-role.kubernetes.io/" + info.Role: "true",
		}
	}
	return info
}

func (g *generator) generateHostStats() hostStats {
	stats := hostStats{
		Ready:    true,
		Usage:    g.generateUsage(hostCores*1e9, hostMemoryKi),
		Capacity: resources{CPU: fmt.Sprint(hostCores), Memory: fmt.Sprintf("%dKi", hostMemoryKi)},
	}
	if g.shape.Detailed {
		stats.Extension = map[string]float64{
			"diskPercent":    sampleValue(g, g.variant.usage, (*rand.Rand).Float64),
			"diskTotal":      hostDiskBytes,
			"diskUsed":       float64(g.sampleUsage(hostDiskBytes)),
			"netBytesRecv":   float64(g.sampleUsage(1e7)),
			"netBytesSent":   float64(g.sampleUsage(1e7)),
			"netPacketsRecv": float64(g.sampleUsage(1e4)),
			"netPacketsSent": float64(g.sampleUsage(1e4)),
		}
	}
	return stats
}

func (g *generator) generateApps(n int, kinds, hosts []string) ([]versioned, []appStats) {
	infos, stats := make([]versioned, n), make([]appStats, n)
	for i := range n {
		kind := selectCyclic(kinds, i)
		app := versioned{kind + "-" + randomSuffix(g.base, 5), randomVersion(g.base)}
		replicaSet := app.Name + "-" + randomSuffix(g.base, 9)
		instances := map[string]instance{}
		for range g.shape.Replicas {
			name := replicaSet + "-" + randomSuffix(g.base, 5)
			instances[name] = instance{
				Name:       name,
				AppName:    app.Name,
				Usage:      g.generateAppUsage(),
				Status:     running,
				IP:         fmt.Sprintf("10.42.%d.%d", g.base.IntN(40), 2+g.base.IntN(250)),
				NodeName:   hosts[g.base.IntN(len(hosts))],
				CreateTime: epoch.Add(-time.Duration(g.base.IntN(30*24*3600)) * time.Second),
				Containers: g.generateContainers(kind),
			}
		}
		infos[i], stats[i] = app, appStats{app, "deployment", running, instances}
	}
	return infos, stats
}

func (g *generator) generateContainers(kind string) []container {
	all := make([]container, g.shape.Containers)
	for i := range all {
		all[i] = container{Name: kind, Usage: g.generateAppUsage(), State: running}
		if i > 0 {
			all[i].Name = fmt.Sprintf("sidecar-%d", i)
		}
	}
	return all
}

func (g *generator) generateAppUsage() resources { return g.generateUsage(450e6, 512<<10) }

func (g *generator) generateUsage(maxNanocores, maxKi int64) resources {
	return resources{CPU: fmt.Sprintf("%dn", g.sampleUsage(maxNanocores)), Memory: fmt.Sprintf("%dKi", g.sampleUsage(maxKi))}
}

// sampleUsage returns a usage value below limit.
func (g *generator) sampleUsage(limit int64) int64 {
	return sampleValue(g, g.variant.usage, func(r *rand.Rand) int64 { return r.Int64N(limit) })
}

// randomVersion is a resource version: a recent Unix time and a random suffix.
func randomVersion(r *rand.Rand) string {
	return fmt.Sprintf("%d%s", epoch.Unix()-r.Int64N(1e6), randomSuffix(r, 6))
}
