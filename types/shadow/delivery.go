package shadow

// Delivery records which desired revision the agents that do not acknowledge are
// assumed to hold. It changes at most once per revision and agent.
type Delivery struct {
	// SentRevision is for baetyl-core, or any other agent but baetyl-init.
	SentRevision uint64 `json:"sentRevision,omitempty,omitzero"`
	// InitSentRevision is for baetyl-init, which keeps a desire of its own.
	InitSentRevision uint64 `json:"initSentRevision,omitempty,omitzero"`
}

// Contacts has a record for each of the agents in [Delivery]. It is liveness.
type Contacts struct {
	Core Contact `json:"core"`
	Init Contact `json:"init"`
}

// Contact describes the recent requests of one agent that does not acknowledge.
// Times are in Unix milliseconds, and 0 means none.
type Contact struct {
	// ReportTime is the agent's own time in its latest accepted report.
	ReportTime int64 `json:"time,omitempty,omitzero"`
	// StaleSince is the server's time of the first older report since then.
	StaleSince int64 `json:"staleSince,omitempty,omitzero"`
	// SentAt is the server's time of the last reply with a desire, or of the first contact.
	SentAt int64 `json:"sentAt,omitempty,omitzero"`
	// RepeatCount counts the replies with the desired revision RepeatRevision, whose
	// arrival the report cannot show.
	RepeatRevision uint64 `json:"repeatRevision,omitempty,omitzero"`
	RepeatCount    int    `json:"repeatCount,omitempty,omitzero"`
}
