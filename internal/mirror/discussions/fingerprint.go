package discussions

import (
	"fmt"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
)

// stub is what a listing tells of a discussion, at no cost for each.
type stub struct {
	ID                   string
	Number               int
	CreatedAt, UpdatedAt time.Time
	Closed               bool
	Category             struct {
		Name         string
		IsAnswerable bool
	}
	Answer                   stream.Reference
	CommentCount, LabelCount stream.Count
}

// probed is one of the discussions that were updated last. Its replies are counted too, since a reply may not move updatedAt.
type probed struct {
	stub
	Latest batch.Page[commentNode]
}

// fingerprint is how the stored fingerprint of an unchanged discussion begins.
func (s *stub) fingerprint() string {
	return version + " " + stream.Digest(fmt.Sprint(s.UpdatedAt.Unix(), s.Closed, s.Category, s.Answer, s.CommentCount, s.LabelCount)) + " "
}

// fingerprintWith adds the numbers of replies to the latest comments.
func (s *stub) fingerprintWith(comments []*commentNode) string {
	var counts []int
	for _, comment := range comments[max(0, len(comments)-probedComments):] {
		if comment != nil {
			counts = append(counts, comment.Replies.TotalCount)
		}
	}
	return s.fingerprint() + stream.Digest(fmt.Sprint(counts))
}

// headFingerprint stands for all that a probe saw.
func headFingerprint(head []*probed) string {
	var text strings.Builder
	for _, n := range head {
		if n != nil {
			text.WriteString(n.ID + n.fingerprintWith(n.Latest.Nodes))
		}
	}
	return version + " " + stream.Digest(text.String())
}
