// Package items is the streams of pull requests and issues, with their comments, reviews, events and links.
package items

import (
	"embed"
	"errors"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/mirror/boards"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

const (
	pullsName  = "pulls"
	issuesName = "issues"
	linksName  = "links"
	// version stands in each fingerprint. Raising it makes a sync fetch the stored history again.
	version = "v1"
)

//go:embed *.graphql
var fragments embed.FS

// The three streams. One reader collects them all, since links and labels concern both kinds of item.
var (
	Pulls = &stream.Stream{
		Name: pullsName, OnByDefault: true, AlsoReads: []string{issuesName, linksName},
		Fragments: fragments, Features: features, ForeseeRepository: foreseeFirstAsks, Open: open,
		RepositoryGone: repositoryGone, TestAssumptions: testAssumptions,
	}
	Issues = &stream.Stream{Name: issuesName, OnByDefault: true}
	Links  = &stream.Stream{Name: linksName, OnByDefault: true, ComesWith: []string{pullsName, issuesName}}
)

// reader runs a pass for each kind of item in each repository, and holds what they have in common.
type reader struct {
	env         *stream.Env
	labels      map[string]repositoryLabelRow // as stored, by id
	passes      map[stream.Key]*pass
	timelines   map[timelineKey]*timeline
	damaged     map[string]string   // ids of items that have lost rows
	details     map[string]*details // as stored, by id; only under --full and verify
	reclaimed   map[string]bool     // ids of mannequins whose items have passed to someone else
	labelCounts map[string]int      // as stored, by repository
	falseAlarms int                 // timelines that looked short and were not
}

func open(env *stream.Env) (stream.Reader, error) {
	r := &reader{
		env: env, labels: map[string]repositoryLabelRow{}, details: map[string]*details{}, reclaimed: map[string]bool{},
		passes: map[stream.Key]*pass{}, timelines: map[timelineKey]*timeline{}, damaged: map[string]string{}, labelCounts: map[string]int{},
	}
	var passes []*pass
	for _, repo := range env.Repositories {
		for _, kind := range itemKinds {
			if repo.Wants(kind.stream) {
				p := r.newPass(repo, kind)
				r.passes[p.key], passes = p, append(passes, p)
			}
		}
	}
	err := env.Read(func(lease *warehouse.Lease) error {
		return errors.Join(r.loadDamaged(lease), r.loadDetails(lease), r.loadShort(lease), r.loadUnreadCloses(lease),
			loadItems(env.Ctx, lease, passes...), loadCensuses(env.Ctx, lease, r.passes),
			stream.Index(env.Ctx, lease, "FROM labels", r.labels, func(row repositoryLabelRow) string { return row.ID }))
	})
	for _, label := range r.labels {
		r.labelCounts[label.RepositoryID]++
	}
	return stream.Reader{Repository: r.start, FetchPending: r.fetchPending, Finish: r.recordLinkAndBoardCoverage}, err
}

// start queues the first questions about a repository.
func (r *reader) start(repo *stream.Repository) {
	for _, kind := range itemKinds {
		if p := r.passes[repo.Key(kind.stream)]; p != nil {
			p.probe(p.takeProbe)
			p.foresee()
		}
	}
	r.listLabels(repo)
}

// loadDamaged finds the items that have fewer rows than were written for them. No fingerprint can show that.
func (r *reader) loadDamaged(lease *warehouse.Lease) error {
	if !r.env.Sink.DoubtsStored() {
		return nil
	}
	var children []string
	for _, t := range schema.Tables {
		// An item counts only the rows that this reader wrote for it.
		if t.Parent.Owner == schema.Item && slices.ContainsFunc([]string{pullsName, issuesName, linksName}, t.IsOfStream) {
			children = append(children, "SELECT "+t.Parent.Column+" AS id FROM "+t.Name)
		}
	}
	return stream.Index(r.env.Ctx, lease, `SELECT id FROM (`+schema.Item.Select("id, child_count")+`)
		LEFT JOIN (SELECT id, count(*) AS children FROM (`+strings.Join(children, " UNION ALL ")+`) GROUP BY id) USING (id)
		WHERE coalesce(children, 0) < child_count`, r.damaged, func(id string) string { return id })
}

// fetchPending fetches the items that have become pending since their pass ended.
func (r *reader) fetchPending() error {
	pending, err := stream.Select[pendingRow](r.env, "FROM pending_items")
	for _, row := range pending {
		p := r.passes[stream.Key{ID: row.RepositoryID, Stream: row.Stream}]
		if p != nil && p.work.Err == nil && !r.env.Gaps.HasFailed(stream.Key{ID: row.ItemID, Stream: row.Stream}) {
			p.refetch(storedItem{ID: row.ItemID, Number: row.Number})
		}
	}
	return err
}

// recordLinkAndBoardCoverage covers links and boards as far back as both kinds of item reach, since their events come with the items.
func (r *reader) recordLinkAndBoardCoverage() error {
	boards.DoubtEmptyLists(r.env)
	for _, repo := range r.env.Repositories {
		var shortest stream.Covered
		isRead := true
		for _, kind := range itemKinds {
			if p := r.passes[repo.Key(kind.stream)]; p != nil {
				isRead = isRead && p.work.Err == nil
				if covered, _ := r.env.Coverage.Of(p.key); shortest.To.IsZero() || covered.From.After(shortest.From) {
					shortest = covered
				}
			}
		}
		if isRead && repo.Wants(linksName) && wantsItems(repo) {
			r.env.Coverage.Cover(repo.Key(linksName), shortest.From, shortest.IncludesOpen, stream.Mark{})
		}
		if isRead && repo.ReadAhead[boards.Name] {
			r.env.Coverage.Cover(repo.Key(boards.Name), shortest.From, true, stream.Mark{})
		}
	}
	return nil
}

func wantsItems(repo *stream.Repository) bool { return repo.Wants(pullsName) || repo.Wants(issuesName) }
