package scout

import (
	"cmp"
	"errors"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/warehouse"
)

const (
	// detailsWork puts 40 repositories in a request, well under the 75 histories at which GitHub times out.
	detailsWork = 75
	// enrichWindow bounds how many repositories wait in the queue at once.
	enrichWindow = 20_000
)

type topicNode struct{ Topic named }

type languageEdge struct {
	Size int64
	Node named
}

type blob struct{ Text string }

type detailsNode struct {
	Releases, Branches, Watchers, Issues, PullRequests, OpenPullRequests count

	LatestRelease struct {
		TagName     string
		PublishedAt time.Time
	}
	DefaultBranchRef *struct {
		Target struct {
			OID           string
			CommittedDate time.Time
			History       *count
		}
	}
	UsualReadme           blob
	Root, DotGitHub, Docs tree

	Labels    batch.Page[named]
	Topics    batch.Page[topicNode]
	Languages batch.Page[languageEdge]
}

type detailsRow struct {
	ID                string    `db:"id"`
	Labels            []string  `db:"labels"`
	Languages         []string  `db:"languages"`
	LanguageBytes     []int64   `db:"language_bytes"`
	Topics            []string  `db:"topics"`
	ReadmePath        string    `db:"readme_path,null"`
	ReadmeLength      int       `db:"readme_length"`
	ReadmeScore       float64   `db:"readme_score"`
	Releases          int64     `db:"releases"`
	LatestRelease     string    `db:"latest_release,null"`
	LatestReleaseAt   time.Time `db:"latest_release_at,null"`
	Commits           *int64    `db:"commits"`
	LastCommitOID     string    `db:"last_commit_oid,null"`
	LastCommitAt      time.Time `db:"last_commit_at,null"`
	Branches          int64     `db:"branches"`
	Watchers          int64     `db:"watchers"`
	Issues            int64     `db:"issues"`
	PullRequests      int64     `db:"pull_requests"`
	OpenPullRequests  int64     `db:"open_pull_requests"`
	EnrichedAt        time.Time `db:"enriched_at"`
	NeedsEnrichment   bool      `db:"needs_enrichment"`
	NeedsContributors bool      `db:"needs_contributors"`
}

type readmeRow struct {
	RepositoryID string `db:"repository_id"`
	Text         string `db:"text"`
}

var readmeScope = &warehouse.Scope{Table: "scout.readmes", Key: []string{"repository_id"}}

func (c *crawl) enrich() error {
	due, err := c.due("needs_enrichment")
	if err != nil {
		return err
	}
	c.client.SetConcurrency(min(c.client.Concurrency(), c.MaxEnrichments))
	task := c.tracker.Task("enrich")
	task.AddTotal(len(due))
	for window := range slices.Chunk(due, enrichWindow) {
		for _, row := range window {
			(&enrichment{crawl: c, dueRow: row}).ask("History")
		}
		if err := c.runQueue(); err != nil {
			return err
		}
	}
	task.Finish()
	return nil
}

// enrichment reads one repository's details. None is stored until all have arrived.
type enrichment struct {
	*crawl
	dueRow
	node       *detailsNode
	readmePath string
	readme     string
	unanswered int
	readErr    error
}

func (e *enrichment) ask(commits string) {
	fragments := []string{"Details", commits, "Labels", "Topics", "Languages"}
	e.queue.Add(batch.Ask{ID: e.ID, Fragments: fragments, Work: detailsWork, Done: func(answer batch.Answer) error {
		e.node, e.unanswered = &detailsNode{}, 1
		_, err := answer.Decode(e.node)
		switch {
		case err == nil:
			drain(e, "Labels", "labels", &e.node.Labels)
			drain(e, "Topics", "topics", &e.node.Topics)
			drain(e, "Languages", "languages", &e.node.Languages)
			e.readReadme()
		case commits == "History" && !errors.Is(err, batch.ErrNotFound) && !batch.IsForbidden(err):
			e.ask("LastCommit")
			return nil
		}
		return e.answered(err)
	}})
}

// drain reads the rest of a list that has more than a page. Such follow-ups share requests with other asks.
func drain[T any](e *enrichment, fragment, field string, page *batch.Page[T]) {
	if !page.IsWhole() {
		e.readErr = batch.ErrHole
	}
	if !page.PageInfo.HasNextPage {
		return
	}
	e.unanswered++
	batch.Walk[T]{
		Ask: batch.Ask{ID: e.ID, Fragments: []string{fragment}, After: page.PageInfo.EndCursor, Work: 1, Urgent: true}, Path: []string{field},
	}.Collect(e.queue, func(rest *batch.Page[T], _ []string, readErr error) error {
		page.Nodes = append(page.Nodes, rest.Nodes...)
		return e.answered(readErr)
	})
}

func (e *enrichment) answered(err error) error {
	e.readErr = cmp.Or(e.readErr, err)
	e.unanswered--
	if e.unanswered > 0 {
		return nil
	}
	e.tracker.Task("enrich").Advance(1)
	switch {
	case errors.Is(e.readErr, batch.ErrNotFound): // the search index lags behind deletions
		e.markGone(e.known[e.ID])
	case e.readErr != nil:
		e.fail(e.Name, e.readErr)
	default:
		e.save()
	}
	return e.commitIfDue()
}

func (e *enrichment) save() {
	n := e.node
	row := detailsRow{
		ID: e.ID, LanguageBytes: []int64{}, ReadmePath: e.readmePath, ReadmeLength: utf8.RuneCountInString(e.readme), ReadmeScore: scoreReadme(e.readme),
		Releases: n.Releases.TotalCount, LatestRelease: n.LatestRelease.TagName, LatestReleaseAt: n.LatestRelease.PublishedAt, Commits: new(int64),
		Branches: n.Branches.TotalCount, Watchers: n.Watchers.TotalCount, Issues: n.Issues.TotalCount,
		PullRequests: n.PullRequests.TotalCount, OpenPullRequests: n.OpenPullRequests.TotalCount, EnrichedAt: e.client.Now(), NeedsContributors: true,
	}
	if branch := n.DefaultBranchRef; branch != nil {
		row.LastCommitOID, row.LastCommitAt, row.Commits = branch.Target.OID, branch.Target.CommittedDate, e.Commits
		if branch.Target.History != nil {
			row.Commits = &branch.Target.History.TotalCount
		}
	}
	for _, label := range n.Labels.Nodes {
		row.Labels = append(row.Labels, label.Name)
	}
	for _, topic := range n.Topics.Nodes {
		row.Topics = append(row.Topics, topic.Topic.Name)
	}
	for _, language := range n.Languages.Nodes {
		row.Languages, row.LanguageBytes = append(row.Languages, language.Node.Name), append(row.LanguageBytes, language.Size)
	}
	var readmes []readmeRow
	if e.readme != "" {
		readmes = append(readmes, readmeRow{e.ID, e.readme})
	}
	w := e.write()
	w.details = append(w.details, row)
	warehouse.Replace(&w.last, readmeScope, []string{e.ID}, readmes...)
	e.Enriched++
}
