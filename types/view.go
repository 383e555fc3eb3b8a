package types

import (
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/fleetspec/fleetspec/internal/codec"
	"github.com/fleetspec/fleetspec/internal/jsonvalue"
)

// View is ViewAt for the current time.
func (n *Node) View(timeout time.Duration) (*NodeView, error) { return n.ViewAt(time.Now(), timeout) }

// ViewAt returns the node as it should be shown at the time now, when it counts
// as online for timeout after each report. It only reads n, and the view shares
// no memory with it. A well-known report key of the wrong type, or an invalid
// quantity, is an error that gives the path.
func (n *Node) ViewAt(now time.Time, timeout time.Duration) (*NodeView, error) {
	if n == nil {
		return nil, errors.New("cannot view a nil node")
	}
	view := &NodeView{
		Namespace: n.Namespace, Name: n.Name, Version: n.Version, CreationTimestamp: n.CreationTimestamp,
		Accelerator: n.Accelerator, Labels: maps.Clone(n.Labels), Annotations: maps.Clone(n.Annotations),
		SysApps: slices.Clone(n.SysApps), Description: n.Description, Cluster: n.Cluster, Mode: n.Mode,
		NodeMode: n.NodeMode, Link: n.Link, CoreId: n.CoreId, GPUMetrics: n.GPUMetrics,
		OptionalSysApps: slices.Clone(n.OptionalSysApps), Ready: NodeUninstall,
	}
	var err error
	if len(n.Desire) > 0 {
		if view.Desire, err = jsonvalue.CopyObject(n.Desire, nil, 0); err != nil {
			return nil, jsonvalue.AtKey("desire", err)
		}
	}
	if len(n.Report) > 0 {
		if err = view.addReport(n.Report, now, timeout); err != nil {
			return nil, jsonvalue.AtKey("report", err)
		}
	}
	return view, nil
}

func (v *NodeView) addReport(report Report, now time.Time, timeout time.Duration) error {
	report, singleHost := normalizeHostLayout(report)
	r, err := codec.New[ReportView](map[string]any(report))
	if err != nil {
		return err
	}
	v.Report, v.AppMode = r, NodeModeKube
	if r.Time != nil {
		if v.Ready = NodeOffline; now.Before(r.Time.Add(timeout)) {
			v.Ready = NodeOnline
		}
	}
	for host, info := range r.Node {
		if info == nil {
			delete(r.Node, host)
			continue
		}
		if singleHost {
			info.Role = "master"
		}
		if info.ContainerRuntime == "" && info.MachineID == "" {
			v.AppMode = NodeModeNative
		}
	}
	for host, stats := range r.NodeStats {
		if stats == nil {
			delete(r.NodeStats, host)
		} else if err := stats.prepareForView(); err != nil {
			return jsonvalue.AtKey(KeyNodeStats, jsonvalue.AtKey(host, err))
		}
	}
	r.NodeInsNum = nil
	online := v.Ready == NodeOnline
	if err := r.addInstances(r.AppStats, online); err != nil {
		return jsonvalue.AtKey(KeyAppStats, err)
	}
	if err := r.addInstances(r.SysAppStats, online); err != nil {
		return jsonvalue.AtKey(KeySysAppStats, err)
	}
	return nil
}

func (r *ReportView) addInstances(apps []AppStats, online bool) error {
	for i := range apps {
		if !online {
			apps[i].Status = ""
		}
		for name, instance := range apps[i].InstanceStats {
			if _, err := convertQuantities(instance.Usage); err != nil {
				return jsonvalue.AtIndex(i, jsonvalue.AtKey("instances", jsonvalue.AtKey(name, jsonvalue.AtKey("usage", err))))
			}
			if r.NodeInsNum == nil {
				r.NodeInsNum = map[string]int{}
			}
			r.NodeInsNum[instance.NodeName]++
		}
	}
	return nil
}
