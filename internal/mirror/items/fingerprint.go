package items

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/mirror/stream"
)

const openState = "OPEN"

// stub is what a listing says of an item.
type stub struct {
	linkStub
	listedDetails
	ID                         string
	Number                     int
	State                      string
	CreatedAt, UpdatedAt       time.Time
	Repository                 stream.Reference
	Milestone                  struct{ Title string }
	HeadRefOID, ReviewDecision string
	TotalCommentsCount         int
	IssueType                  stream.Named

	ReactionCount, LabelCount, AssigneeCount, CommentCount stream.Count
	ReviewCount, RequestCount, CommitCount                 stream.Count
}

// shape names the query version and the parts.
func (s partSet) shape() string {
	words := version
	for _, one := range allParts {
		if s.has(one.feature) {
			words += " " + one.word
		}
	}
	return words
}

// fingerprint is a set of words. A stored item is current if it has every word that is
// wanted now, so switching a part off refetches nothing, and switching it on does.
func (s *stub) fingerprint(parts partSet) string {
	words := parts.shape() + " " + stream.Digest(fmt.Sprint(
		s.Repository, s.Number, s.State, s.UpdatedAt.Unix(), s.Milestone, s.HeadRefOID, s.ReviewDecision, s.TotalCommentsCount,
		s.ReactionCount, s.LabelCount, s.AssigneeCount, s.CommentCount, s.ReviewCount, s.RequestCount, s.CommitCount))
	if parts.has(typesFeature) {
		words += " t" + stream.Digest(s.IssueType.Name)
	}
	return words
}

// holds reports whether a stored fingerprint or shape has every word of the wanted one.
func holds(stored, wanted string) bool {
	if stored == wanted {
		return true
	}
	has := strings.Fields(stored)
	return !slices.ContainsFunc(strings.Fields(wanted), func(word string) bool { return !slices.Contains(has, word) })
}

func shortDigest(text string) string { return stream.Digest(text)[1:9] }
