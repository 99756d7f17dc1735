package health

import (
	"cmp"
	"slices"

	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// leaveOutUntried keeps the streams that no sync has been asked for from making older data incomplete.
// named are those of all the streams that are in any target's --with or --only.
func (r *Repository) leaveOutUntried(streams, named []string) {
	isKnown := func(s schema.AddedStream) bool {
		return slices.Contains(named, s.Name) || !r.isSynced(s.Name) || !r.Covered[s.Name].To.IsZero()
	}
	for _, added := range slices.Backward(schema.AddedStreams) {
		// A sync that knows of these streams reads the optional one, or records that it does not.
		if slices.ContainsFunc(added, func(s schema.AddedStream) bool { return s.IsOptional && isKnown(s) }) {
			continue
		}
		others := slices.DeleteFunc(slices.Clone(streams), func(stream string) bool {
			return slices.ContainsFunc(added, func(s schema.AddedStream) bool { return s.Name == stream })
		})
		for _, s := range added {
			switch {
			case !slices.ContainsFunc(others, r.isSynced):
				r.leftOut[s.Name] = r.leftOut[cmp.Or(s.ComesWith, others[0])]
			case s.IsOptional:
				r.leftOut[s.Name] = cmp.Or(r.leftOut[s.ComesWith], schema.OffReason(s.Name))
			case !isKnown(s):
				r.leftOut[s.Name] = "new in this version: run `hubtally sync`"
			}
		}
	}
}
