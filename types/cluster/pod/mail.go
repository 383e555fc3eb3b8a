package pod

// Mail is the weekly summary of a user's pods.
type Mail struct {
	ID      string     `json:"id,omitempty" toml:"id,omitempty" protobuf:"bytes,1,opt,name=id,proto3"`
	User    string     `json:"user,omitempty" toml:"user,omitempty" protobuf:"bytes,2,opt,name=user,proto3"`
	Items   []*MailPod `json:"items,omitempty" toml:"items,omitempty" protobuf:"bytes,3,rep,name=items,proto3"`
	Created uint32     `json:"created,omitempty,omitzero" toml:"created,omitempty" protobuf:"varint,5,opt,name=created,proto3"`
	WeekNum uint32     `json:"week_num,omitempty,omitzero" toml:"week_num,omitempty" protobuf:"varint,6,opt,name=week_num,proto3"`
}

// MailPod is one pod in a [Mail].
type MailPod struct {
	PodID              string         `json:"pod_id,omitempty" toml:"pod_id,omitempty" protobuf:"bytes,1,opt,name=pod_id,proto3"`
	PodName            string         `json:"pod_name,omitempty" toml:"pod_name,omitempty" protobuf:"bytes,9,opt,name=pod_name,proto3"`
	ZoneName           string         `json:"zone_name,omitempty" toml:"zone_name,omitempty" protobuf:"bytes,2,opt,name=zone_name,proto3"`
	CellName           string         `json:"cell_name,omitempty" toml:"cell_name,omitempty" protobuf:"bytes,3,opt,name=cell_name,proto3"`
	SpecCPU            int32          `json:"spec_cpu,omitempty,omitzero" toml:"spec_cpu,omitempty" protobuf:"varint,5,opt,name=spec_cpu,proto3"`
	SpecMem            int32          `json:"spec_mem,omitempty,omitzero" toml:"spec_mem,omitempty" protobuf:"varint,6,opt,name=spec_mem,proto3"`
	SpecVol            int32          `json:"spec_vol,omitempty,omitzero" toml:"spec_vol,omitempty" protobuf:"varint,7,opt,name=spec_vol,proto3"`
	PaymentCycleAmount float32        `json:"payment_cycle_amount,omitempty,omitzero" toml:"payment_cycle_amount,omitempty" protobuf:"fixed32,8,opt,name=payment_cycle_amount,proto3"`
	Reps               []*MailReplica `json:"reps,omitempty" toml:"reps,omitempty" protobuf:"bytes,15,rep,name=reps,proto3"`
}

// MailReplica is one replica in a [MailPod].
type MailReplica struct {
	ID      uint32 `json:"id,omitempty,omitzero" toml:"id,omitempty" protobuf:"varint,1,opt,name=id,proto3"`
	VolUsed int64  `json:"vol_used,omitempty,omitzero" toml:"vol_used,omitempty" protobuf:"varint,2,opt,name=vol_used,proto3"`
}
