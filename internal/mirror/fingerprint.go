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

// partSet is the optional parts of an item that a sync can read.
type partSet uint8

const (
	teamsPart partSet = 1 << iota
	typesPart
)

var partNames = []string{"teams", "types"}

func (s partSet) has(part partSet) bool { return s&part != 0 }

// shape names the query version and the parts.
func (s partSet) shape() string {
	words := []string{queryVersion}
	for bit, name := range partNames {
		if s.has(1 << bit) {
			words = append(words, name)
		}
	}
	return strings.Join(words, " ")
}

// fingerprint is a set of words. A stored item is current if it has every word that is
// wanted now, so switching a part off refetches nothing, and switching it on does.
func (s *stub) fingerprint(parts partSet) string {
	words := parts.shape() + " " + digest(fmt.Sprint(
		s.Repository, s.Number, s.State, s.UpdatedAt.Unix(), s.Milestone, s.HeadRefOID, s.ReviewDecision, s.TotalCommentsCount,
		s.ReactionCount, s.LabelCount, s.AssigneeCount, s.CommentCount, s.ReviewCount, s.RequestCount, s.CommitCount))
	if parts.has(typesPart) {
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

func digest(text string) string {
	hash := fnv.New64a()
	hash.Write([]byte(text))
	return strconv.FormatUint(hash.Sum64(), 36)
}
