package types

import "github.com/fleetspec/fleetspec/internal/clone"

// Clone returns a deep copy, in which values keep their Go types. Nil gives nil.
func (a *Application) Clone() *Application { return clone.Of(a) }

// Clone returns a deep copy, in which values keep their Go types. Nil gives nil.
func (c *Configuration) Clone() *Configuration { return clone.Of(c) }

// Clone returns a deep copy, in which values keep their Go types. Nil gives nil.
func (s *Secret) Clone() *Secret { return clone.Of(s) }

// Clone returns a deep copy, in which values keep their Go types. Nil gives nil.
func (n *Node) Clone() *Node { return clone.Of(n) }

// Clone returns a deep copy, in which values keep their Go types. Nil gives nil.
func (v *NodeView) Clone() *NodeView { return clone.Of(v) }

// Clone returns a deep copy, in which values keep their Go types. Nil gives nil.
func (m *Message) Clone() *Message { return clone.Of(m) }

// Clone returns a deep copy, in which values keep their Go types. Nil gives nil.
func (v *ResourceValue) Clone() *ResourceValue { return clone.Of(v) }

// Clone returns a deep copy, in which values keep their Go types. Nil gives nil.
func (d Desire) Clone() Desire { return clone.Of(d) }

// Clone returns a deep copy, in which values keep their Go types. Nil gives nil.
func (r Report) Clone() Report { return clone.Of(r) }

// Clone returns a deep copy, in which values keep their Go types. Nil gives nil.
func (d Delta) Clone() Delta { return clone.Of(d) }
