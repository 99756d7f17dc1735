package world

import (
	"fmt"
	"slices"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
)

// OpenPull opens a pull request with the given commits, or with one new commit.
// An empty repository gets a first commit to branch from. Set Draft on the result
// for a pull request opened as a draft, which writes no event.
func (w *World) OpenPull(r *Repository, by *Actor, title string, commits ...*Commit) *Item {
	if r.Head == nil {
		w.Commit(r, by, "Initial commit")
	}
	it := w.newItem("PR", r, by, title)
	it.IsPull, it.Base = true, r.Head
	it.BaseRef, it.HeadRef = r.DefaultBranch, fmt.Sprintf("change-%d", it.Number)
	r.Pulls = append(r.Pulls, it)
	w.Push(it, commits...)
	return it
}

// Push adds the given commits to a pull request, or one new commit by its author.
func (w *World) Push(it *Item, commits ...*Commit) {
	if len(commits) == 0 {
		commits = []*Commit{w.NewCommit(it.Repository, it.Author, it.Title, w.Now)}
	}
	Chain(it.HeadCommit(), commits)
	for _, c := range commits {
		it.Additions += c.Additions
		it.Deletions += c.Deletions
	}
	it.Commits, it.UpdatedAt = append(it.Commits, commits...), w.Now
	it.ChangedFiles = 1 + (it.Additions+it.Deletions)/40
	if !it.CrossRepository {
		it.Repository.PushedAt = w.Now
	}
}

// ForcePush replaces all of a pull request's commits with the given ones, or with one new commit.
func (w *World) ForcePush(it *Item, by *Actor, commits ...*Commit) {
	before := it.HeadCommit()
	it.Commits, it.Additions, it.Deletions = nil, 0, 0
	w.Push(it, commits...)
	w.addEventAndTouch(it, by, Event{Type: "HeadRefForcePushedEvent", Before: before, After: it.HeadCommit()})
}

// ForcePushBase records that the base branch was rewritten to the repository's present head.
func (w *World) ForcePushBase(it *Item, by *Actor) {
	w.addEventAndTouch(it, by, Event{Type: "BaseRefForcePushedEvent", Before: it.Base, After: it.Repository.Head})
	it.Base = it.Repository.Head
}

// ChangeBase points a pull request at another branch.
func (w *World) ChangeBase(it *Item, by *Actor, branch string) {
	w.addEventAndTouch(it, by, Event{Type: "BaseRefChangedEvent", Previous: it.BaseRef, Current: branch})
	it.BaseRef = branch
}

// ConvertToDraft turns a pull request into a draft.
func (w *World) ConvertToDraft(it *Item, by *Actor) {
	if !it.Draft {
		it.Draft = true
		w.addEventAndTouch(it, by, Event{Type: "ConvertToDraftEvent"})
	}
}

// MarkReady marks a draft as ready for review.
func (w *World) MarkReady(it *Item, by *Actor) {
	if it.Draft {
		it.Draft = false
		w.addEventAndTouch(it, by, Event{Type: "ReadyForReviewEvent"})
	}
}

// RequestReview asks a user for a review.
func (w *World) RequestReview(it *Item, by, reviewer *Actor) { w.request(it, by, reviewer, nil) }

// RequestTeamReview asks a team for a review.
func (w *World) RequestTeamReview(it *Item, by *Actor, team *Team) { w.request(it, by, nil, team) }

func (w *World) request(it *Item, by, user *Actor, team *Team) {
	asked := slices.ContainsFunc(it.ReviewRequests, func(q *ReviewRequest) bool { return q.User == user && q.Team == team })
	if asked || user == nil && team == nil {
		return
	}
	it.ReviewRequests = append(it.ReviewRequests, &ReviewRequest{Node: w.newNode("RR"), Item: it, User: user, Team: team})
	w.addEventAndTouch(it, by, Event{Type: "ReviewRequestedEvent", User: user, Team: team})
}

// RemoveReviewRequest withdraws a request.
func (w *World) RemoveReviewRequest(q *ReviewRequest, by *Actor) {
	q.Item.ReviewRequests = choose.Without(q.Item.ReviewRequests, q)
	w.addEventAndTouch(q.Item, by, Event{Type: "ReviewRequestRemovedEvent", User: q.User, Team: q.Team})
}

// Review submits a review with an inline comment for each text in inline. Requests to
// the reviewer and to the reviewer's teams end without an event, as on GitHub.
func (w *World) Review(it *Item, by *Actor, state, body string, inline ...string) *Review {
	review := &Review{
		Node: w.newNode("PRR"), Item: it, Author: by, Association: association(it.Repository, by),
		State: state, Body: body, CreatedAt: w.Now, UpdatedAt: w.Now, Commit: it.HeadCommit(),
	}
	it.Reviews, it.UpdatedAt = append(it.Reviews, review), w.Now
	for i, text := range inline {
		c := w.newComment("PRRC", it, by, text)
		c.Review, c.Path, c.Line = review, "src/main.go", 10*(i+1)
		review.Comments = append(review.Comments, c)
	}
	if state == Pending {
		return review
	}
	review.SubmittedAt = w.Now
	if by != nil && by != it.Author {
		it.ReviewRequests = choose.Filter(it.ReviewRequests, func(q *ReviewRequest) bool {
			return q.User != by && (q.Team == nil || !slices.Contains(q.Team.Members, by))
		})
	}
	return review
}

// Reply answers an inline comment, inside a new review with an empty body.
func (w *World) Reply(to *Comment, by *Actor, body string) *Comment {
	c := w.Review(to.Item, by, Commented, "", body).Comments[0]
	c.ReplyTo, c.Path, c.Line = to, to.Path, to.Line
	return c
}

// Dismiss dismisses a review.
func (w *World) Dismiss(review *Review, by *Actor, message string) {
	w.addEventAndTouch(review.Item, by, Event{Type: "ReviewDismissedEvent", Review: review, Previous: review.State, Current: message})
	review.State, review.UpdatedAt = Dismissed, w.Now
}

// Merge squashes an open pull request into one commit. Either kind of merge closes the linked issues.
func (w *World) Merge(it *Item, by *Actor) {
	if it.State == Open {
		c := w.NewCommit(it.Repository, it.Author, fmt.Sprintf("%s (#%d)", it.Title, it.Number), w.Now)
		c.Additions, c.Deletions, c.Parents = it.Additions, it.Deletions, []*Commit{it.Repository.Head}
		w.land(it, by, c)
	}
}

// MergeWithCommit merges with a merge commit, which brings the pull request's own
// commits, however old, to the default branch.
func (w *World) MergeWithCommit(it *Item, by *Actor) {
	if it.State == Open {
		c := w.NewCommit(it.Repository, by, fmt.Sprintf("Merge pull request #%d\n\n%s", it.Number, it.Title), w.Now)
		c.Parents = []*Commit{it.Repository.Head, it.HeadCommit()}
		w.land(it, by, c)
	}
}

// CloseByCommit lands a pull request as some bots do: with a commit of their own, whose message closes it unmerged.
func (w *World) CloseByCommit(it *Item, by *Actor) {
	if it.State != Open {
		return
	}
	r := it.Repository
	c := w.NewCommit(r, it.Author, fmt.Sprintf("%s\n\nCloses #%d", it.Title, it.Number), w.Now)
	c.Parents = []*Commit{r.Head}
	r.Head, r.PushedAt = c, w.Now
	it.State, it.ClosedAt = Closed, w.Now
	w.addEventAndTouch(it, by, Event{Type: "ClosedEvent", After: c})
}

func (w *World) land(it *Item, by *Actor, c *Commit) {
	w.MarkReady(it, by)
	c.Committer = Signature{Name: "GitHub", Email: "noreply@github.com"}
	r := it.Repository
	r.PushedAt = w.Now
	if it.BaseRef == r.DefaultBranch {
		r.Head = c
		for _, issue := range OtherEnds(w.Links, it, Link.IsClosing) {
			w.closeFor(issue, by, "COMPLETED", it)
		}
	}
	it.State, it.ClosedAt, it.MergedAt, it.MergedBy, it.MergeCommit = Merged, w.Now, w.Now, by, c
	w.addEventAndTouch(it, by, Event{Type: "MergedEvent", After: c})
	w.addEventAndTouch(it, by, Event{Type: "ClosedEvent"})
}

// ReviewDecision is GitHub's verdict from each reviewer's last word, or "" without one.
func (it *Item) ReviewDecision() string {
	last := map[*Actor]string{}
	for _, review := range it.Reviews {
		if review.State != Commented && review.State != Pending {
			last[review.Author] = review.State
		}
	}
	decision := ""
	for _, state := range last {
		if state == ChangesRequested || state == Approved && decision == "" {
			decision = state
		}
	}
	return decision
}
