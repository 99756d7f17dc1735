package mirror

import (
	"errors"
	"time"

	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// Gap is something that GitHub would not give: a row of the gaps table.
type Gap struct {
	Subject      string    `db:"subject"`
	Stream       string    `db:"stream"`
	Reason       string    `db:"reason"`
	Remedy       string    `db:"remedy,null"`
	IsRetryable  bool      `db:"is_retryable"`
	SubjectID    string    `db:"subject_id"`
	RepositoryID string    `db:"repository_id,null"`
	NoticedAt    time.Time `db:"noticed_at"`
}

var gapScope = scope("gaps", "subject_id", "stream")

// gapFor words a failure, and tells whether the next sync may do better.
func gapFor(subject, repositoryID string, cause error) Gap {
	gap := Gap{Subject: subject, RepositoryID: repositoryID, Reason: cause.Error(), Remedy: "run `hubtally sync` again", IsRetryable: true}
	field, _ := errors.AsType[*batch.FieldError](cause)
	scopes, _ := errors.AsType[*github.ScopeError](cause)
	switch {
	case scopes != nil:
		gap.Reason, gap.Remedy, gap.IsRetryable = "the token lacks a scope", scopes.Error(), false
		if len(scopes.Scopes) > 0 {
			gap.Reason = "the token lacks the scope " + scopes.Scopes[0]
			gap.Remedy = "run `gh auth refresh -s " + scopes.Scopes[0] + "`, or add that scope to the token"
		}
	case batch.IsUnsupported(cause):
		gap.Reason, gap.Remedy, gap.IsRetryable = "this GitHub server is too old to have them", "they arrive with the first sync after its upgrade", false
	case field != nil && field.SAML:
		gap.Remedy = "authorize the token for the organization's single sign-on, then sync again"
	case batch.IsForbidden(cause):
		gap.Remedy = "give the token access, then sync again"
	case errors.Is(cause, batch.ErrNotFound):
		gap.Reason = "GitHub does not find it: it was deleted, or the token may no longer see it"
		gap.Remedy = "give the token access, or drop it with `hubtally forget`"
	}
	return gap
}

// streamGap is gapFor one stream. A refusal of a field, while its subject is readable, means
// that the token was never given that permission, which no retry changes.
func streamGap(subject, repositoryID string, cause error) Gap {
	gap := gapFor(subject, repositoryID, cause)
	if field, ok := errors.AsType[*batch.FieldError](cause); ok && batch.IsForbidden(cause) && !field.SAML && len(field.Path) > 0 {
		gap.Remedy, gap.IsRetryable = "grant the token that permission, or leave the stream out with --skip", false
	}
	return gap
}

// setGaps replaces what is known to be missing from one stream of a subject.
func (r *run) setGaps(key streamKey, gaps ...Gap) {
	if _, had := r.stored.gaps[key]; had || len(gaps) > 0 {
		r.write(r.gapChange(key, gaps))
	}
}

// gapChange is setGaps for a caller that writes more in the same commit.
func (r *run) gapChange(key streamKey, gaps []Gap) func(*changes) {
	if _, had := r.stored.gaps[key]; !had && len(gaps) == 0 {
		return func(*changes) {}
	}
	for i := range gaps {
		gaps[i].SubjectID, gaps[i].Stream, gaps[i].NoticedAt = key.ID, key.Stream, r.client.Now()
	}
	r.stored.gaps[key] = key
	r.tracker.Count("gaps", len(gaps)-len(r.gaps[key]))
	r.gaps[key] = gaps
	return func(c *changes) { warehouse.Replace(&c.Batch, gapScope, []string{key.ID, key.Stream}, gaps...) }
}

// warnOf tells the user of a gap now. what names the loss, so that equal ones make one warning.
func (r *run) warnOf(what string, gap Gap) {
	r.tracker.Warn(what + " cannot be read: " + gap.Reason + "; " + gap.Remedy)
}

// loseStream records that a stream of a repository could not be read.
func (r *run) loseStream(repo *repository, stream string, cause error) {
	gap := streamGap(repo.Name, repo.ID, cause)
	if !gap.IsRetryable {
		r.warnOf(stream, gap)
	}
	r.setGaps(streamKey{repo.ID, stream}, gap)
	r.endStream(streamKey{repo.ID, stream})
}
