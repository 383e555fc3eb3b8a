// Package workload generates the documents that an edge node and its server
// exchange, for benchmarks and tests. The same shape and seed always give the
// same bytes.
package workload

import "encoding/json"

// A Workload is one node's documents as compact JSON. Map keys are sorted and
// struct fields are in declaration order, as a Go agent writes them.
type Workload struct {
	Name string
	// Report is what the server has stored.
	Report []byte
	// NextReport arrives one interval later: the same members, some readings changed.
	NextReport []byte
	// Desire holds the report's apps, devices and properties, with one app
	// upgraded and a few properties changed.
	Desire []byte
}

// A Shape holds the element counts of a node's documents.
type Shape struct {
	Name       string
	Hosts      int // at least 1
	Apps       int
	SysApps    int
	Replicas   int // instances of each app
	Containers int // containers listed for each instance
	Devices    int
	Props      int // flat node properties
	Channels   int // readings in each device's twin; 0 means no twins
	// Detailed hosts also report their labels and disk and network statistics.
	Detailed bool
}

// Shapes returns the standard shapes, whose reports are about 1.6 KB (small),
// 19 KB (medium), 360 KB (large) and 53 KB (twin). The first three are mostly
// strings inside arrays; twin is mostly numbers inside nested objects.
func Shapes() []Shape {
	return []Shape{
		{Name: "small", Hosts: 1, Apps: 1, SysApps: 1, Replicas: 1, Props: 2},
		{Name: "medium", Hosts: 3, Apps: 12, SysApps: 4, Replicas: 2, Containers: 1, Devices: 20, Props: 16, Detailed: true},
		{Name: "large", Hosts: 40, Apps: 100, SysApps: 6, Replicas: 6, Containers: 2, Devices: 300, Props: 100, Detailed: true},
		{Name: "twin", Hosts: 1, Apps: 1, SysApps: 1, Replicas: 1, Devices: 40, Props: 8, Channels: 48},
	}
}

// Scale returns a shape whose documents are about n times as large, for n >= 1.
func (s Shape) Scale(n int) Shape {
	s.Hosts *= n
	s.Apps *= n
	s.SysApps *= n
	s.Devices *= n
	s.Props *= n
	return s
}

// Generate returns the workload of this shape for a seed.
func (s Shape) Generate(seed uint64) Workload {
	target := newGenerator(s, seed, desired).generateReport()
	return Workload{
		Name:       s.Name,
		Report:     encode(newGenerator(s, seed, stored).generateReport()),
		NextReport: encode(newGenerator(s, seed, next).generateReport()),
		Desire:     encode(desire{target.Apps, target.Devices, target.NodeProps, target.SysApps}),
	}
}

// Standard returns a workload for each of [Shapes], scaled by scale.
func Standard(seed uint64, scale int) []Workload {
	var all []Workload
	for _, shape := range Shapes() {
		all = append(all, shape.Scale(scale).Generate(seed))
	}
	return all
}

func encode[T report | desire](doc T) []byte {
	data, err := json.Marshal(doc)
	if err != nil {
		panic(err) // The generator makes only finite numbers and plain values.
	}
	return data
}
