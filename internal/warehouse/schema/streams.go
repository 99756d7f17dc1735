package schema

import "time"

// Retention is how long GitHub keeps, by default, workflow runs and the statuses of a deployment other than its newest.
const Retention = 90 * 24 * time.Hour

// AddedStream is a stream that an older hubtally did not have, so that its warehouses say nothing of it.
type AddedStream struct {
	Name string
	// IsOptional is true if it is off by default.
	IsOptional bool
	// ComesWith names the stream without which it is not read, if there is one.
	ComesWith string
	// IsDiscarded is true if GitHub discards its rows after the Retention.
	IsDiscarded bool
}

// AddedStreams has a list for each version that added some, the oldest first.
var AddedStreams = [][]AddedStream{
	{{Name: "ci", IsOptional: true, IsDiscarded: true}, {Name: "deployments", IsDiscarded: true}, {Name: "discussions"}},
	{{Name: "files", IsOptional: true, ComesWith: "pulls"}},
}

// OffReason is the reason in unsynced_streams for a stream that is off by default.
func OffReason(stream string) string { return "off until `hubtally sync --with " + stream + "`" }
