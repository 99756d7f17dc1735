package releases

import (
	"fmt"
	"slices"

	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

// listCap is the most releases that GitHub lists or counts.
const listCap = 1000

// listing is what GitHub gave of a repository's releases.
type listing struct {
	repo  *stream.Repository
	rows  []releaseRow // the newest first
	holes stream.Holes
}

func (l listing) length() int { return len(l.rows) + l.holes.Rows }

// settleUnlisted gives the stored releases that must stay although the listing lacks them, and keeps gaps for those never seen.
func (r reader) settleUnlisted(l listing) (kept []releaseRow, err error) {
	capKey, unreadKey := stream.Key{ID: l.repo.ID + " cap", Stream: name}, stream.ListKey(l.repo.ID, name)
	isCapped := l.length() == listCap
	if !isCapped {
		r.env.Gaps.Set(capKey)
	}
	if l.holes.Any() {
		r.env.Gaps.Set(unreadKey, l.holes.Gap(l.repo.Name, l.repo.ID, name, "releases"))
	} else {
		r.env.Gaps.Set(unreadKey)
	}
	if !isCapped && l.holes.Rows == 0 {
		return nil, nil
	}

	stored, err := stream.Select[releaseRow](r.env, "SELECT DISTINCT ON (id) * FROM releases WHERE repository_id = ?", l.repo.ID)
	if err != nil {
		return nil, err
	}
	isListed := map[string]bool{}
	for _, row := range l.rows {
		isListed[row.ID] = true
	}
	// A listing that reaches back to stored releases leaves nothing new unseen, so a gap stays as it was.
	// That holds unless the last pass stood at the cap without noting it.
	_, last := r.env.Coverage.Of(l.repo.Key(name))
	reachesStored := slices.ContainsFunc(stored, func(row releaseRow) bool { return isListed[row.ID] })
	if isCapped && (!reachesStored || (last.Total == listCap && !last.IsAtCap)) {
		r.env.Gaps.Set(capKey, stream.Gap{
			Subject: l.repo.Name, RepositoryID: l.repo.ID, MissingFrom: []string{"releases"},
			Reason: fmt.Sprintf("GitHub lists only its newest %s releases, so older ones may be missing", termtext.Number(listCap)),
			Remedy: "none: that is GitHub's cap, and the releases that are stored stay",
		})
	}
	return slices.DeleteFunc(stored, func(row releaseRow) bool {
		return isListed[row.ID] || (l.holes.Rows == 0 && row.CreatedAt.After(l.rows[len(l.rows)-1].CreatedAt))
	}), nil
}
