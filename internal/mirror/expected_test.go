package mirror

import (
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// What the warehouse should hold, worked out from the world and not from the collector's code.

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// through reads a field of something that may be absent.
func through[T any](object *T, field func(*T) string) any {
	if object == nil {
		return nil
	}
	return field(object)
}

func textsOf[T any](list []T, text func(T) string) (texts []string) {
	for _, element := range list {
		texts = append(texts, text(element))
	}
	return texts
}

func idOf(a *world.Actor) any   { return through(a, func(a *world.Actor) string { return a.ID }) }
func oidOf(c *world.Commit) any { return through(c, func(c *world.Commit) string { return c.OID }) }

func typeName(t *world.IssueType) any {
	return through(t, func(t *world.IssueType) string { return t.Name })
}

// userOf is for fields of type User, where a mannequin cannot stand.
func userOf(a *world.Actor) any {
	if a != nil && a.Kind == world.Mannequin {
		return nil
	}
	return idOf(a)
}

func teamName(t *world.Team) string { return t.Organization.Login + "/" + t.Slug }

func expectPeople(ts tables, w *world.World) {
	for _, a := range w.Actors {
		ts.add("actors", row{"id": a.ID, "login": a.Login, "kind": a.Kind, "is_missing": false})
	}
	for _, o := range w.Organizations {
		for _, a := range o.Members {
			ts.add("org_members", row{"org": o.Login, "org_id": o.ID, "actor_id": a.ID})
		}
		for _, t := range o.Teams {
			parent := through(t.Parent, func(t *world.Team) string { return t.ID })
			ts.add("teams", row{"id": t.ID, "org": o.Login, "org_id": o.ID, "slug": t.Slug, "name": t.Name, "parent_id": parent})
			for _, a := range t.AllMembers() {
				ts.add("team_members", row{"team_id": t.ID, "org_id": o.ID, "actor_id": a.ID})
			}
		}
	}
}

func expectRepositories(ts tables, w *world.World) {
	for _, r := range w.Repositories {
		for _, label := range r.Labels {
			ts.add("labels", row{"id": label.ID, "repository_id": r.ID, "name": label.Name})
		}
	}
	for _, r := range w.Repositories {
		owner, _, _ := strings.Cut(r.FullName(), "/")
		page, ownerID := "https://github.com/"+r.FullName(), idOf(w.Actor(owner))
		if o := w.Organization(owner); o != nil {
			ownerID = o.ID
		}
		ts.add("repositories", row{
			"id": r.ID, "name": r.FullName(), "owner": owner, "owner_id": ownerID, "url": page,
			"description": orNull(r.Description), "primary_language": orNull(r.Language), "stars": r.Stars,
			"is_private": r.Private, "is_archived": r.Archived, "is_fork": r.Fork, "created_at": r.CreatedAt, "pushed_at": r.PushedAt,
		})
		for _, c := range r.History() {
			ts.add("commits", commitCells(c).with(row{"repository_id": r.ID, "parent_count": len(c.Parents), "parent_oids": parentOIDs(c)}))
		}
		for _, release := range r.Releases {
			ts.add("releases", row{
				"id": release.ID, "repository_id": r.ID, "tag": release.Tag, "name": orNull(release.Name), "body": release.Description,
				"url": page + "/releases/tag/" + release.Tag, "author_id": userOf(release.Author), "is_draft": release.Draft,
				"is_prerelease": release.Prerelease, "created_at": release.CreatedAt, "published_at": release.PublishedAt,
				"commit_oid": through(release.Commit, func(c *world.Commit) string { return c.OID }),
			})
		}
	}
}

func parentOIDs(c *world.Commit) (oids []string) {
	for _, parent := range c.Parents {
		oids = append(oids, parent.OID)
	}
	return oids
}

func commitCells(c *world.Commit) row {
	return row{
		"oid": c.OID, "headline": c.Headline(), "author_id": userOf(c.Author.User), "author_name": orNull(c.Author.Name),
		"author_email": orNull(c.Author.Email), "authored_at": c.AuthoredAt, "committed_at": c.CommittedAt,
		"coauthor_emails": slices.Compact(slices.Sorted(slices.Values(c.CoauthorEmails))),
	}
}

func commentCells(c *world.Comment) row {
	return row{
		"id": c.ID, "author_id": idOf(c.Author), "author_association": c.Association,
		"created_at": c.CreatedAt, "updated_at": c.UpdatedAt, "body": c.Body,
	}
}

func expectItems(ts tables, w *world.World) {
	for _, r := range w.Repositories {
		for _, it := range r.Items() {
			item := row{
				"id": it.ID, "repository_id": r.ID, "number": it.Number, "title": it.Title, "body": it.Body, "url": it.URL(),
				"state": it.State, "author_id": idOf(it.Author), "author_association": it.Association,
				"milestone":  through(it.Milestone, func(m *world.Milestone) string { return m.Title }),
				"created_at": it.CreatedAt, "updated_at": it.UpdatedAt, "closed_at": it.ClosedAt,
				"reaction_count": it.Reactions, "comment_count": len(it.Comments),
			}
			if it.IsPull {
				expectPull(ts, it, item)
			} else {
				ts.add("issues", item.with(row{"state_reason": orNull(it.StateReason), "issue_type": typeName(it.Type)}))
			}
			for _, label := range it.Labels {
				ts.add("item_labels", row{"item_id": it.ID, "name": label.Name})
			}
			for _, a := range it.Assignees {
				ts.add("item_assignees", row{"item_id": it.ID, "actor_id": a.ID})
			}
			for _, c := range it.Comments {
				ts.add("comments", commentCells(c).with(row{"item_id": it.ID}))
			}
			expectEvents(ts, it)
		}
	}
}

func expectPull(ts tables, it *world.Item, item row) {
	ts.add("pull_requests", item.with(row{
		"is_draft": it.Draft, "review_decision": orNull(it.ReviewDecision()), "base_ref": it.BaseRef, "head_ref": it.HeadRef,
		"head_oid": it.HeadCommit().OID, "merge_commit_oid": oidOf(it.MergeCommit), "merged_by_id": idOf(it.MergedBy),
		"merged_at": it.MergedAt, "additions": it.Additions, "deletions": it.Deletions, "changed_files": it.ChangedFiles,
		"review_count": len(it.Reviews), "commit_count": len(it.Commits),
	}))
	for _, c := range it.Commits[:min(len(it.Commits), 250)] {
		ts.add("pull_request_commits", commitCells(c).with(row{"pull_request_id": it.ID}))
	}
	for _, q := range it.ReviewRequests {
		ts.add("review_requests", row{
			"pull_request_id": it.ID, "actor_id": idOf(q.User),
			"team_id": through(q.Team, func(t *world.Team) string { return t.ID }), "team": through(q.Team, teamName),
		})
	}
	for _, review := range it.Reviews {
		ts.add("reviews", row{
			"id": review.ID, "pull_request_id": it.ID, "author_id": idOf(review.Author), "author_association": review.Association,
			"state": review.State, "submitted_at": review.SubmittedAt, "body": review.Body, "comment_count": len(review.Comments),
		})
		for _, c := range review.Comments {
			ts.add("review_comments", commentCells(c).with(row{
				"pull_request_id": it.ID, "review_id": review.ID, "path": c.Path,
				"reply_to_id": through(c.ReplyTo, func(c *world.Comment) string { return c.ID }),
			}))
		}
	}
}

func expectEvents(ts tables, it *world.Item) {
	position := 0
	for _, e := range slices.SortedStableFunc(slices.Values(it.Events), func(a, b *world.Event) int { return a.CreatedAt.Compare(b.CreatedAt) }) {
		if details := eventDetails(e); details != nil {
			position++
			ts.add("events", details.with(row{
				"id": e.ID, "item_id": it.ID, "type": e.Type, "actor_id": idOf(e.Actor), "created_at": e.CreatedAt, "position": position,
			}))
		}
	}
}

// eventDetails is nil for the types that are not collected.
func eventDetails(e *world.Event) row {
	switch e.Type {
	case "ReopenedEvent", "ReadyForReviewEvent", "ConvertToDraftEvent":
		return row{}
	case "ClosedEvent":
		switch {
		case !e.Item.IsPull:
			return row{"value": orNull(e.Current)}
		case e.After != nil:
			return row{"closer_type": "Commit", "closer_id": e.After.OID}
		}
		return row{"closer_type": "none"}
	case "MilestonedEvent":
		return row{"value": orNull(e.Current)}
	case "DemilestonedEvent":
		return row{"previous_value": e.Current}
	case "LabeledEvent", "UnlabeledEvent":
		return row{"label": e.Label.Name}
	case "AssignedEvent", "UnassignedEvent", "ReviewRequestedEvent", "ReviewRequestRemovedEvent":
		if e.Team != nil {
			return row{"target_id": e.Team.ID, "target_name": teamName(e.Team)}
		}
		return row{"target_id": idOf(e.User)}
	case "RenamedTitleEvent", "BaseRefChangedEvent":
		return row{"value": e.Current, "previous_value": e.Previous}
	case "MergedEvent", "HeadRefForcePushedEvent", "BaseRefForcePushedEvent":
		return row{"value": oidOf(e.After), "previous_value": oidOf(e.Before)}
	case "ReviewDismissedEvent":
		return row{"target_id": e.Review.ID, "previous_value": e.Previous}
	case "IssueTypeAddedEvent", "IssueTypeChangedEvent":
		return row{"value": e.IssueType.Name, "previous_value": typeName(e.PreviousType)}
	case "IssueTypeRemovedEvent":
		return row{"previous_value": e.IssueType.Name}
	case "TransferredEvent":
		if e.From == nil {
			return row{}
		}
		return row{"target_id": e.From.ID, "target_name": e.From.FullName()}
	}
	return boardOrLinkDetails(e)
}
