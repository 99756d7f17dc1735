// Package commits is the stream of commits on default branches.
package commits

import (
	"context"
	"embed"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse"
)

const (
	name = "commits"
	// version stands before the tip in each fingerprint. Raising it makes a sync fetch the stored history again.
	version = "v3"

	// commitWork is for a commit with its parents. It keeps a request far below the 75 histories at which GitHub times out.
	commitWork = 8
	// tipWork is for a branch and its commit.
	tipWork = 2 * stream.LookupWork
	// olderInARow ends a walk: one commit before --since proves nothing, as clocks are often wrong.
	olderInARow = 20
	// maxCatchUp is how far a walk looks for the old tip before it takes the history for rewritten.
	maxCatchUp = 2000
	// firstCatchUpPage is small because each commit's parents are charged for, and most syncs find few commits.
	firstCatchUpPage = 30
)

//go:embed *.graphql
var fragments embed.FS

// Stream reads the history of each repository's default branch.
var Stream = &stream.Stream{
	Name: name, OnByDefault: true, Fragments: fragments, AfterAll: followSideCommits,
	Open: func(env *stream.Env) (stream.Reader, error) {
		stored, err := countStored(env)
		return stream.Reader{Repository: func(repo *stream.Repository) { probe(env, repo, stored[repo.ID]) }}, err
	},
}

// Object is a git object of which only the hash is read.
type Object struct{ OID string }

// Node is a commit as the CommitFields fragment gives it.
type Node struct {
	OID, MessageHeadline        string
	Message                     string
	AuthoredDate, CommittedDate time.Time
	Author                      struct {
		Name, Email string
		User        *stream.Actor
	}
	Parents batch.Page[Object]
}

// Columns are what is stored of a commit, on a branch or in a pull request.
type Columns struct {
	OID            string    `db:"oid"`
	Headline       string    `db:"headline"`
	AuthorID       string    `db:"author_id,null"`
	AuthorName     string    `db:"author_name,null"`
	AuthorEmail    string    `db:"author_email,null"`
	AuthoredAt     time.Time `db:"authored_at"`
	CommittedAt    time.Time `db:"committed_at"`
	CoauthorEmails []string  `db:"coauthor_emails"`
}

type commitRow struct {
	Columns
	RepositoryID string   `db:"repository_id"`
	ParentCount  int      `db:"parent_count"`
	SeenFromOID  string   `db:"seen_from_oid"`
	ParentOIDs   []string `db:"parent_oids,null"`
}

// Columns records the commit's author, and gives its columns.
func (n *Node) Columns(accounts *stream.Accounts) Columns {
	return Columns{n.OID, n.MessageHeadline, accounts.Record(n.Author.User), n.Author.Name, n.Author.Email, n.AuthoredDate, n.CommittedDate, coauthorEmails(n.Message)}
}

// parentOIDs gives nil if GitHub left one out, since a part of them would pass for all.
func (n *Node) parentOIDs() []string {
	if !n.Parents.IsWhole() {
		return nil
	}
	oids := make([]string, len(n.Parents.Nodes))
	for i, parent := range n.Parents.Nodes {
		oids[i] = parent.OID
	}
	return oids
}

// counter tallies new commits by the growth of the table.
type counter struct{}

func (*counter) Steps() (before, after []stream.Step) {
	return []stream.Step{countCommits(-1)}, []stream.Step{countCommits(+1)}
}

func countCommits(sign int) stream.Step {
	return func(ctx context.Context, lease *warehouse.Lease, tally *stream.Tally) error {
		counts, err := warehouse.Select[int](ctx, lease, "SELECT count(*) FROM commits")
		for _, n := range counts {
			tally.New += sign * n
		}
		return err
	}
}

// branch brings the commits of one default branch up to date.
type branch struct {
	env    *stream.Env
	repo   *stream.Repository
	name   string
	tip    string
	from   time.Time // where the coverage starts once it is done
	stored int       // commits within the coverage; counted only for a verification
	// counted is how many GitHub has within the coverage, once a verification has asked.
	counted int
}

type tipProbe struct {
	DefaultBranchRef struct {
		Name   string
		Target Object
	}
}

func probe(env *stream.Env, repo *stream.Repository, stored int) {
	stream.LookUp(env.Queue, stream.Ask(repo.ID, "BranchTip", tipWork), func(found *tipProbe, err error) {
		if err != nil {
			env.Coverage.Fail(repo, name, err)
			return
		}
		(&branch{env: env, repo: repo, stored: stored, name: found.DefaultBranchRef.Name, tip: found.DefaultBranchRef.Target.OID}).start()
	})
}

func fingerprint(tip string) string { return version + " " + tip }

func (b *branch) start() {
	since := b.repo.Spans[name].Since
	covered, last := b.env.Coverage.Of(b.repo.Key(name))
	b.from = covered.Widened(since)
	oldTip, isOwnVersion := strings.CutPrefix(last.Fingerprint, fingerprint(""))
	if !isOwnVersion {
		last = stream.Mark{}
	}
	isWhole := isOwnVersion && covered.Reaches(since) && last.ResumeOID == "" && !b.env.Refetch
	if b.env.Full && !b.env.Sink.DoubtsStored() && b.env.Gaps.Has(b.holesKey()) {
		isWhole = false
	}
	isCurrent := isWhole && b.tip == oldTip
	switch {
	case isCurrent && b.tip != "" && b.env.Sink.DoubtsStored():
		b.recount()
	case isCurrent:
		b.finish()
	case b.tip == "": // an empty repository
		b.env.Gaps.Set(b.holesKey())
		b.prune("", time.Time{})
		b.finish()
	case isWhole:
		b.update(covered.To, oldTip, last)
	default:
		b.update(b.from, "", last)
	}
}

// update fetches the commits since a time: those above oldTip if there is one, or else all.
func (b *branch) update(since time.Time, oldTip string, last stream.Mark) {
	b.env.Sink.Note(stream.Stale, b.repo.Name, name)
	accepted := b.env.Sink.OfferFetch(func(e *stream.Estimate) {
		b.countSince(since, func(commits int) error {
			// Parents are charged for, so no two full pages share a request.
			e.Add(name, commits, math.Ceil(float64(commits)/batch.MaxPage))
			return nil
		})
	})
	switch {
	case !accepted:
	case b.env.Sink.DoubtsStored():
		b.walkAll(b.tip, "")
	case oldTip != "":
		b.catchUp(oldTip)
	case last.ResumeOID != "" && !b.from.Before(last.ResumeFrom) && !b.env.Refetch:
		b.from = last.ResumeFrom
		b.walkAll(last.ResumeOID, last.ResumeCursor)
	default:
		b.walkAll(b.tip, "")
	}
}

func (b *branch) finish() {
	b.env.Coverage.Cover(b.repo.Key(name), b.from, true, stream.Mark{Fingerprint: fingerprint(b.tip), DefaultBranch: b.name})
}

// countSince asks how many commits the branch has since a time.
func (b *branch) countSince(since time.Time, take func(commits int) error) {
	ask := b.walk("HistoryLength", b.tip).Ask
	ask.Work = commitWork * batch.MaxPage / 2
	ask.Args = append(ask.Args, batch.Arg{Name: "since", Type: "GitTimestamp"})
	if !since.IsZero() {
		ask.Args[1] = batch.Text("since", "GitTimestamp", since.Format(time.RFC3339))
	}
	ask.Done = func(answer batch.Answer) error {
		var length struct {
			Object struct{ History stream.Count }
		}
		if _, err := answer.Decode(&length); err != nil {
			b.env.Coverage.Fail(b.repo, name, err)
			return nil
		}
		return take(length.Object.History.TotalCount)
	}
	b.env.Queue.Add(ask)
}

// countStored gives a verification the number of commits within each repository's coverage.
func countStored(env *stream.Env) (map[string]int, error) {
	counts := map[string]int{}
	if !env.Sink.DoubtsStored() {
		return counts, nil
	}
	rows, err := stream.Select[stream.Mark](env, `SELECT repository_id, count(*) AS total FROM commits
		JOIN (SELECT DISTINCT repository_id, covered_from FROM coverage WHERE stream = ?) USING (repository_id)
		WHERE parent_oids IS NOT NULL AND committed_at >= coalesce(covered_from, '-infinity') GROUP BY repository_id`, name)
	for _, row := range rows {
		counts[row.RepositoryID] = row.Total
	}
	return counts, err
}

// recount counts the branch's commits on GitHub and in the warehouse, and walks it again if they differ.
func (b *branch) recount() {
	b.countSince(b.from, func(counted int) error {
		// With a start date, GitHub's count can stop early at one commit with a wrong clock.
		switch {
		case b.stored < counted:
			b.env.Sink.Note(stream.Missing, b.repo.Name, fmt.Sprintf("commits (%d of %d)", counted-b.stored, counted))
		case b.stored > counted && b.from.IsZero():
			b.env.Sink.Note(stream.Extra, b.repo.Name, fmt.Sprintf("commits (%d)", b.stored-counted))
		default:
			b.finish()
			return nil
		}
		if b.env.Sink.OfferFetch(nil) {
			b.counted = counted
			b.walkAll(b.tip, "")
		}
		return nil
	})
}
