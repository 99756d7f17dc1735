package discussions

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/hubtally/hubtally/internal/mirror/stream"
)

// storedDiscussion has only an id, a number and a fingerprint, unless the pass is thorough.
type storedDiscussion struct {
	Row
	CommentsDigest string `db:"comments_digest"`
}

const (
	fingerprintsSQL = "SELECT id, number, fingerprint FROM discussions WHERE repository_id = $1"
	// contentsSQL digests each discussion's comments as digestOf does.
	contentsSQL = `SELECT discussions.*, sha256(coalesce(digests, '')) AS comments_digest FROM discussions LEFT JOIN (
			SELECT discussion_id AS id, string_agg(sha256(concat(id, ' ', reply_to_id, ' ', author_id, ' ', epoch(created_at)::BIGINT, ' ', body)), '' ORDER BY id) AS digests
			FROM discussion_comments WHERE discussion_id IN (SELECT id FROM discussions WHERE repository_id = $1) GROUP BY discussion_id
		) USING (id) WHERE repository_id = $1`
)

func (p *pass) loadStored() error {
	p.stored = map[string]storedDiscussion{}
	if !p.hasStored[p.repo.ID] {
		return nil
	}
	query := fingerprintsSQL
	if p.isThorough {
		query = contentsSQL
	}
	rows, err := stream.Select[storedDiscussion](p.env, query, p.repo.ID)
	for _, row := range rows {
		p.stored[row.ID] = row
	}
	return err
}

func (d storedDiscussion) equals(row Row, comments []commentRow) bool {
	return fmt.Sprint(d.Row) == fmt.Sprint(row) && d.CommentsDigest == digestOf(comments)
}

func digestOf(comments []commentRow) string {
	all := sha256.New()
	for _, c := range slices.SortedFunc(slices.Values(comments), func(a, b commentRow) int { return cmp.Compare(a.ID, b.ID) }) {
		one := sha256.Sum256(fmt.Appendf(nil, "%s %s %s %d %s", c.ID, c.ReplyToID, c.AuthorID, c.CreatedAt.Unix(), c.Body))
		all.Write(hex.AppendEncode(nil, one[:]))
	}
	return hex.EncodeToString(all.Sum(nil))
}
