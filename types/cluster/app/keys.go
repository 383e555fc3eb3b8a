package app

import "github.com/fleetspec/fleetspec/types/keyed"

// Key returns the instance's id.
func (i *Instance) Key() string { return i.Meta.ID }

// Key returns the id of the spec depended on.
func (d *Dependency) Key() string { return d.ID }

// Key returns the package's name.
func (p Package) Key() string { return p.Name }

// Key returns the directory that the repository is cloned into.
func (r *Repo) Key() string { return r.Dir }

// Key returns the executor's name.
func (e Executor) Key() string { return string(e.Name) }

// Key returns the executor's name.
func (s *ExecutorStatus) Key() string { return string(s.Name) }

// Key returns the option's name, which can repeat: see [Options].
func (o *Option) Key() string { return string(o.Name) }

// Key returns the field's name.
func (f *OptionField) Key() string { return f.Name }

// Key returns the id of the app referred to.
func (r *OptionRef) Key() string { return r.AppID }

// Key returns the field's name.
func (f *ConfigField) Key() string { return f.Name }

// Key returns the group's name.
func (c *SystemConfig) Key() string { return c.Name }

// Key returns the port inside the box.
func (p *ServicePort) Key() uint16 { return p.BoxPort }

// Key returns the pod's id.
func (p *ServicePod) Key() string { return p.PodID }

// Key returns the pod's id and the port.
func (s *Service) Key() keyed.Pair { return keyed.Pair{Name: s.PodID, Number: s.Port} }

// Key returns the pod's id and the port.
func (b *ServiceBinding) Key() keyed.Pair { return keyed.Pair{Name: b.PodID, Number: b.Port} }

// Key returns the replica's id.
func (r *ServiceReplica) Key() uint32 { return r.Rep }

// Key returns the tag's name.
func (t *Tag) Key() string { return t.Name }
