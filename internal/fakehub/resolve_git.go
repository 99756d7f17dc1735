package fakehub

import (
	"fmt"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

type defaultBranch struct{ repository *world.Repository }

type gitActor struct {
	world.Signature
	date time.Time
}

func defineGit(r registry) {
	define(r, "Repository", fields[*world.Repository]{
		"defaultBranchRef": func(_ *call, r *world.Repository) any { return choose.If[any](r.Head == nil, nil, defaultBranch{r}) },
		"ref": func(c *call, r *world.Repository) any {
			name := strings.TrimPrefix(c.args.text("qualifiedName"), "refs/heads/")
			return choose.If[any](r.Head == nil || name != r.DefaultBranch, nil, defaultBranch{r})
		},
		"object": func(c *call, r *world.Repository) any {
			name := c.args.text("oid") + c.args.text("expression")
			if name == "HEAD" || name == r.DefaultBranch {
				return r.Head
			}
			if path, isPath := strings.CutPrefix(name, "HEAD:"); isPath {
				return objectAt(r, path)
			}
			return c.index.commit(r, name)
		},
	})
	define(r, "Ref", fields[defaultBranch]{
		"id":     func(_ *call, b defaultBranch) any { return "REF_" + b.repository.ID },
		"name":   func(_ *call, b defaultBranch) any { return b.repository.DefaultBranch },
		"prefix": always[defaultBranch]("refs/heads/"),
		"target": func(_ *call, b defaultBranch) any { return b.repository.Head },
	})
	define(r, "Commit", fields[*world.Commit]{
		"oid":             func(_ *call, c *world.Commit) any { return c.OID },
		"abbreviatedOid":  func(_ *call, c *world.Commit) any { return c.OID[:7] },
		"message":         func(_ *call, c *world.Commit) any { return c.Message },
		"messageHeadline": func(_ *call, c *world.Commit) any { return c.Headline() },
		"messageBody": func(_ *call, c *world.Commit) any {
			_, body, _ := strings.Cut(c.Message, "\n")
			return strings.TrimSpace(body)
		},
		"author":              func(_ *call, c *world.Commit) any { return gitActor{c.Author, c.AuthoredAt} },
		"committer":           func(_ *call, c *world.Commit) any { return gitActor{c.Committer, c.CommittedAt} },
		"authoredDate":        func(_ *call, c *world.Commit) any { return c.AuthoredAt },
		"committedDate":       func(_ *call, c *world.Commit) any { return c.CommittedAt },
		"authoredByCommitter": func(_ *call, c *world.Commit) any { return c.Author == c.Committer },
		"additions":           func(_ *call, c *world.Commit) any { return c.Additions },
		"deletions":           func(_ *call, c *world.Commit) any { return c.Deletions },
		"repository":          func(_ *call, c *world.Commit) any { return c.Repository },
		"url commitUrl": func(_ *call, c *world.Commit) any {
			return world.WebRoot + c.Repository.FullName() + "/commit/" + c.OID
		},
		"pushedDate": always[*world.Commit](nil),
		"parents":    func(c *call, commit *world.Commit) any { return byPosition(c, commit.Parents) },
		"history":    listHistory,

		"changedFiles changedFilesIfAvailable": func(_ *call, c *world.Commit) any { return 1 + (c.Additions+c.Deletions)/40 },
	})
	define(r, "GitActor", fields[gitActor]{
		"name":  func(_ *call, a gitActor) any { return a.Name },
		"email": func(_ *call, a gitActor) any { return a.Email },
		"date":  func(_ *call, a gitActor) any { return a.date },
		"user":  func(_ *call, a gitActor) any { return asUser(a.User) },
	})
}

type historyKey struct {
	tip          *world.Commit
	since, until time.Time
}

// listHistory's cursors are "<tip> <position>", so a walk stays on the tip it began at.
func listHistory(c *call, tip *world.Commit) any {
	c.understands("since", "until")
	if totals := tip.Repository.Totals; totals != nil {
		return countOnly(c, totals.Commits)
	}
	if c.args.has("before") {
		c.refuse("the argument before of history")
	}
	since, err := c.args.moment("since")
	if err != nil {
		return err
	}
	until, err := c.args.moment("until")
	if err != nil {
		return err
	}
	position := -1
	if after := c.args.text("after"); c.args.has("after") {
		var oid string
		_, malformed := fmt.Sscanf(after, "%s %d", &oid, &position)
		tip = c.index.commit(tip.Repository, oid)
		if malformed != nil || tip == nil || position < 0 {
			return badCursor(after)
		}
	}
	log := cached(c.index, historyKey{tip, since.UTC(), until.UTC()}, func() []*world.Commit {
		return choose.Filter(world.GitLog(tip), func(c *world.Commit) bool {
			return !c.CommittedAt.Before(since) && (until.IsZero() || !c.CommittedAt.After(until))
		})
	})
	return slice(c, len(log), min(position, len(log)-1)+1, len(log),
		func(i int) any { return log[i] },
		func(i int) string { return fmt.Sprintf("%s %d", tip.OID, i) })
}
