package stream

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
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
	// MissingFrom names the tables that lack rows, so that a report which reads none of them need not warn. Empty means any.
	MissingFrom []string `db:"missing_from"`
	// Permission names the one that the token lacks, if that is the cause. Gaps sets it for a refusal.
	Permission string `db:"-"`

	refusedPath []string
}

var gapScope = Scope("gaps", "subject_id", "stream")

// ownerOrRepository matches what can be forgotten, which an item or a board cannot.
var ownerOrRepository = regexp.MustCompile(`^[\w-]+(/[\w.-]+)?$`)

// GapFor words a failure, and tells whether the next sync may do better.
func GapFor(subject, repositoryID string, cause error) Gap {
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
	case github.MentionsAllowList(gap.Reason):
		gap.Reason, gap.Remedy = "the organization's IP allow list does not admit this machine", github.AllowListRemedy
	case field != nil && field.SAML:
		gap.Remedy = "authorize the token for the organization's single sign-on, then sync again"
	case batch.IsForbidden(cause):
		gap.Remedy = "give the token access, then sync again"
	case errors.Is(cause, batch.ErrNotFound):
		gap.Reason = "GitHub does not find it: it was deleted, or the token may no longer see it"
		gap.Remedy = "give the token access, then sync again"
		if ownerOrRepository.MatchString(subject) {
			gap.Remedy = "give the token access, or drop it with `hubtally forget " + subject + "`"
		}
	}
	return gap
}

// ListGap is GapFor a list. A refusal of a field, while its subject is readable, means
// that the token was never given that permission, which no retry changes.
func ListGap(subject, repositoryID string, cause error) Gap {
	gap := GapFor(subject, repositoryID, cause)
	field, _ := errors.AsType[*batch.FieldError](cause)
	if batch.IsForbidden(cause) && !field.SAML && !github.MentionsAllowList(field.Message) && len(field.Path) > 0 {
		gap.Remedy, gap.IsRetryable = "grant the token that permission, or leave the stream out with --skip", false
		gap.refusedPath = refusedPath(cause)
	}
	return gap
}

// Gaps keeps the gaps table current.
type Gaps struct {
	env    *Env
	now    func() time.Time
	stored map[Key]Key
	met    map[Key][]Gap
	// warned has the permissions that the user has been told of.
	warned map[string]bool
}

// Set replaces what is known to be missing from one stream of a subject.
func (g *Gaps) Set(key Key, gaps ...Gap) {
	if g.differ(key, gaps) {
		g.env.Sink.Write(g.Change(key, gaps...))
	}
}

func (g *Gaps) differ(key Key, gaps []Gap) bool { return g.stored[key] == key || len(gaps) > 0 }

// Change is Set for a caller that writes more in the same commit. Both warn of a missing permission.
func (g *Gaps) Change(key Key, gaps ...Gap) func(*Changes) {
	if !g.differ(key, gaps) {
		return func(*Changes) {}
	}
	for i := range gaps {
		gaps[i].SubjectID, gaps[i].Stream, gaps[i].NoticedAt = key.ID, key.Stream, g.now()
		gaps[i].namePermission(key.Stream)
		if gaps[i].isRefusedPermission() {
			g.warnOnce(gaps[i].Permission, permissionWarning(gaps[i]))
		}
	}
	g.env.Tracker.Count("gaps", len(gaps)-len(g.met[key]))
	g.stored[key], g.met[key] = key, gaps
	return func(c *Changes) { warehouse.Replace(&c.Batch, gapScope, []string{key.ID, key.Stream}, gaps...) }
}

// Warn tells the user of a gap now. what names the loss, so that equal ones make one warning.
func (g *Gaps) Warn(what string, gap Gap) {
	g.warnOnce(gap.Permission, what+" cannot be read: "+gap.Reason+"; "+gap.Remedy)
}

// warnOnce gives one warning for a permission, whether it was refused or is only in doubt.
func (g *Gaps) warnOnce(permission, text string) {
	if permission == "" || !g.warned[permission] {
		g.env.Tracker.Warn(text)
	}
	g.warned[permission] = true
}

// SetAndWarn sets a gap, and warns of it if no retry will fill it.
func (g *Gaps) SetAndWarn(key Key, what string, gap Gap) {
	gap.namePermission(key.Stream)
	if !gap.IsRetryable && !gap.isRefusedPermission() {
		g.Warn(what, gap)
	}
	g.Set(key, gap)
}

// Has reports whether a gap stands under the key, from this sync or an earlier one.
func (g *Gaps) Has(key Key) bool {
	met, wasSet := g.met[key]
	return len(met) > 0 || (!wasSet && g.stored[key] == key)
}

// HasFailed reports whether this sync left something unread under the key.
func (g *Gaps) HasFailed(key Key) bool {
	return slices.ContainsFunc(g.met[key], func(gap Gap) bool { return gap.IsRetryable })
}

// Met gives the gaps that this sync met, by subject.
func (g *Gaps) Met() []Gap {
	all := slices.Concat(slices.Collect(maps.Values(g.met))...)
	slices.SortFunc(all, func(a, b Gap) int { return cmp.Or(cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Stream, b.Stream)) })
	return all
}
