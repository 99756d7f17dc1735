package mirror

import (
	"fmt"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// Problem is how the warehouse differs from GitHub.
type Problem string

// The ways to differ.
const (
	Missing Problem = "missing"
	Stale   Problem = "stale"
	Extra   Problem = "extra"
)

func difference(isStored, isOnGitHub bool) Problem {
	switch {
	case !isStored:
		return Missing
	case !isOnGitHub:
		return Extra
	default:
		return Stale
	}
}

// Finding is one difference that a verification found.
type Finding struct {
	Subject string
	Problem Problem
	// What is the stream, or the list of the subject's that differs.
	What string
}

func (r *run) find(problem Problem, subject, what string) {
	if r.request.Verify {
		r.result.Findings = append(r.result.Findings, Finding{subject, problem, what})
	}
}

// onlyLooks reports whether differences are to be named and not fetched.
func (r *run) onlyLooks() bool { return r.request.Verify && !r.request.Repair }

// audit compares one of a subject's lists with the keys that a query gives of the stored one.
// A repair may commit the list at any moment, so callers audit it before they write it.
func (r *run) audit(subject, what string, keys []string, query string, args ...any) error {
	if !r.request.Verify {
		return nil
	}
	return r.read(func(lease *warehouse.Lease) error {
		stored, err := warehouse.Select[string](r.ctx, lease, query, args...)
		slices.Sort(stored)
		if !slices.Equal(stored, slices.Sorted(slices.Values(keys))) {
			r.find(map[int]Problem{-1: Missing, 0: Stale, 1: Extra}[min(1, max(-1, len(stored)-len(keys)))], subject, what)
		}
		return err
	})
}

func keysOf[T any](rows []T, key func(T) string) []string {
	keys := make([]string, len(rows))
	for i, row := range rows {
		keys[i] = key(row)
	}
	return keys
}

// damagedItems selects the items that have fewer rows than were written for them. No fingerprint can show that.
const damagedItems = `
	SELECT id FROM (SELECT id, child_count FROM pull_requests UNION ALL SELECT id, child_count FROM issues)
	LEFT JOIN (SELECT id, count(*) AS children FROM (
		SELECT item_id AS id FROM item_labels UNION ALL SELECT item_id FROM item_assignees UNION ALL SELECT item_id FROM comments
		UNION ALL SELECT item_id FROM events UNION ALL SELECT item_id FROM links UNION ALL SELECT pull_request_id FROM review_requests
		UNION ALL SELECT pull_request_id FROM reviews UNION ALL SELECT pull_request_id FROM review_comments
		UNION ALL SELECT pull_request_id FROM pull_request_commits) GROUP BY id) USING (id)
	WHERE coalesce(children, 0) < child_count`

// lostActors selects the accounts that rows name and that are not stored.
const lostActors = `SELECT DISTINCT id FROM (
	SELECT unnest([author_id, merged_by_id]) AS id FROM pull_requests UNION ALL SELECT author_id FROM issues
	UNION ALL SELECT actor_id FROM item_assignees UNION ALL SELECT author_id FROM comments UNION ALL SELECT actor_id FROM events
	UNION ALL SELECT target_id FROM events WHERE type IN ('AssignedEvent', 'UnassignedEvent') OR (type LIKE 'ReviewRequest%' AND target_name IS NULL)
	UNION ALL SELECT actor_id FROM review_requests UNION ALL SELECT author_id FROM reviews UNION ALL SELECT author_id FROM review_comments
	UNION ALL SELECT author_id FROM pull_request_commits UNION ALL SELECT author_id FROM commits UNION ALL SELECT author_id FROM releases
	UNION ALL SELECT actor_id FROM org_members UNION ALL SELECT actor_id FROM team_members)
	WHERE id IS NOT NULL AND id NOT IN (SELECT id FROM actors)`

func (r *run) loadDamage() error {
	if !r.request.Verify {
		return nil
	}
	r.damaged = map[string]string{}
	return r.read(func(lease *warehouse.Lease) error {
		lost, err := warehouse.Select[string](r.ctx, lease, lostActors)
		if err != nil {
			return err
		}
		for _, id := range lost {
			r.queue.Add(batch.Ask{ID: id, Fragments: []string{"ActorByID"}, Work: lookupWork, Done: func(answer batch.Answer) error {
				var node actorNode
				if _, err := answer.Decode(&node); err == nil {
					r.find(Missing, node.Login, "account")
					r.actorID(&node)
				}
				return nil
			}})
		}
		return index(r.ctx, lease, damagedItems, r.damaged, func(id string) string { return id })
	})
}

// verify counts the branch's commits on GitHub and in the warehouse, and walks it again if they differ.
func (b *branch) verify() {
	b.count(b.from, func(counted int) error {
		var stored []int
		err := b.read(func(lease *warehouse.Lease) (err error) {
			stored, err = warehouse.Select[int](b.ctx, lease, "SELECT count(*) FROM commits WHERE repository_id = ? AND committed_at >= ?", b.repo.ID, b.from)
			return err
		})
		if err != nil {
			return err
		}
		// With a start date, GitHub's count can stop early at one commit with a wrong clock.
		switch {
		case stored[0] < counted:
			b.find(Missing, b.repo.Name, fmt.Sprintf("commits (%d of %d)", counted-stored[0], counted))
		case stored[0] > counted && b.from.Equal(time.Time{}):
			b.find(Extra, b.repo.Name, fmt.Sprintf("commits (%d)", stored[0]-counted))
		default:
			b.finish()
			return nil
		}
		if !b.onlyLooks() {
			b.walkAll(b.tip, "")
		}
		return nil
	})
}
