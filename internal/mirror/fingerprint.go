package mirror

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"time"
)

// queryVersion is raised whenever a fetch collects more, so that old history heals by itself.
const queryVersion = "v1"

const openState = "OPEN"

// stub is what a listing says of an item.
type stub struct {
	linkStub
	ID                         string
	Number                     int
	State                      string
	UpdatedAt                  time.Time
	Repository                 reference
	Milestone                  struct{ Title string }
	HeadRefOID, ReviewDecision string
	TotalCommentsCount         int
	IssueType                  named

	ReactionCount, LabelCount, AssigneeCount, CommentCount count
	ReviewCount, RequestCount, CommitCount                 count
}

// shape names the query version and the parts.
func (s partSet) shape() string {
	words := queryVersion
	for _, f := range features {
		if s.has(f) {
			words += " " + f.word
		}
	}
	return words
}

// fingerprint is a set of words. A stored item is current if it has every word that is
// wanted now, so switching a part off refetches nothing, and switching it on does.
func (s *stub) fingerprint(parts partSet) string {
	words := parts.shape() + " " + digest(fmt.Sprint(
		s.Repository, s.Number, s.State, s.UpdatedAt.Unix(), s.Milestone, s.HeadRefOID, s.ReviewDecision, s.TotalCommentsCount,
		s.ReactionCount, s.LabelCount, s.AssigneeCount, s.CommentCount, s.ReviewCount, s.RequestCount, s.CommitCount))
	if parts.has(typesFeature) {
		words += " t" + digest(s.IssueType.Name)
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

func shortDigest(text string) string { return digest(text)[1:9] }

func digest(text string) string {
	hash := fnv.New64a()
	hash.Write([]byte(text))
	return strconv.FormatUint(hash.Sum64()|1<<63, 36)
}
