package mirror

import (
	"maps"
	"slices"

	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

type unsyncedRow struct {
	RepositoryID string `db:"repository_id"`
	Stream       string `db:"stream"`
	Reason       string `db:"reason"`
}

// saveUnsynced records the streams of stored repositories that no target reads. It goes by all the stored
// targets, so a sync that names only some of them comes to the same answer.
func (p *plan) saveUnsynced() {
	var rows []unsyncedRow
	for _, id := range slices.Sorted(maps.Keys(p.storedRepositories)) {
		repository := p.storedRepositories[id]
		readers, whyNone := p.targetsOf(repository)
		for _, s := range streams {
			isRead := slices.ContainsFunc(readers, func(t *target) bool { return t.collects(s) })
			switch {
			case s.PerOrganization, isRead:
			case len(readers) == 0:
				rows = append(rows, unsyncedRow{id, s.Name, whyNone})
			case !slices.ContainsFunc(readers, func(t *target) bool { return t.offers(s) }):
				rows = append(rows, unsyncedRow{id, s.Name, schema.OffReason(s.Name)})
			default:
				rows = append(rows, unsyncedRow{id, s.Name, "left out by --only or --skip"})
			}
		}
	}
	p.env.Sink.Write(func(c *stream.Changes) { warehouse.Replace(&c.Batch, stream.Scope("unsynced_streams"), nil, rows...) })
}

// targetsOf gives the targets that let a repository in, and the reason in case there are none.
func (p *plan) targetsOf(row repositoryRow) (readers []*target, whyNone string) {
	if !p.env.Share.Owns(row.ID) {
		return nil, "it is in another shard"
	}
	whyNone = "it has moved to an owner that is not a target"
	for _, t := range p.storedTargets {
		switch option := t.leavesOut(row); {
		case t.ID != row.ID && t.ID != row.OwnerID:
		case option == "":
			readers = append(readers, t)
		default:
			whyNone = "left out by " + option
		}
	}
	return readers, whyNone
}

// collects reports whether a stream is wanted, along with one that brings its rows if it needs that.
func (o Options) collects(s *stream.Stream) bool {
	bringsIt := func(other *stream.Stream) bool { return slices.Contains(s.ComesWith, other.Name) && o.wants(other) }
	return o.wants(s) && (len(s.ComesWith) == 0 || slices.ContainsFunc(streams, bringsIt))
}
