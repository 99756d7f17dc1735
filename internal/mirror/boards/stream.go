// Package boards is the stream of Projects boards, their cards, and the changes to those.
package boards

import (
	"embed"

	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// Name is the stream's name.
const Name = "boards"

// version stands in each fingerprint. Raising it makes a sync fetch the stored history again.
const version = "v1"

//go:embed *.graphql
var fragments embed.FS

// Events is the feature of reading what happened on boards from an item's timeline.
var Events = &stream.Feature{
	Name: "board events", Probe: "ProbeBoardEvents", Fragments: []string{"BoardEvents"}, Scope: "read:project", Stream: Name, Needs: boardsFeature,
}

var (
	boardsFeature        = &stream.Feature{Name: "boards", Probe: "ProbeBoards", Scope: "read:project", Stream: Name}
	archivedCardsFeature = &stream.Feature{Name: "archived cards", Probe: "ProbeArchivedCards", Stream: Name, Needs: boardsFeature}
)

// Stream is read ahead of the items, as it is the cards that tell which timelines are stale.
var Stream = &stream.Stream{
	Name: Name, OnByDefault: true, Phase: stream.Ahead, Fragments: fragments, Foresee: foresee, Open: open, Forget: forget,
	Features: []*stream.Feature{
		boardsFeature, Events, archivedCardsFeature,
		// A server without these types of field has no such values to lose.
		{Name: "multi-select fields", Probe: "ProbeMultiSelect", Fragments: []string{"MultiSelectOptions", "MultiSelectValue"}, Needs: boardsFeature},
		{Name: "issue fields", Probe: "ProbeIssueFields", Fragments: []string{"IssueFieldValue"}, Needs: boardsFeature},
	},
}

func forget(f *stream.Forgetting) {
	repositories := f.IDs[schema.Repository]
	// A board goes with its owner, or with the last of that owner's repositories if the owner is no target.
	f.IDs[schema.Board] = `SELECT id FROM boards WHERE lower(owner) IN (` + f.Name + `) OR owner_id IN (` + f.IDs[schema.Organization] + `)
		OR (owner_id IN (SELECT owner_id FROM repositories WHERE id IN (` + repositories + `))
			AND owner_id NOT IN (SELECT owner_id FROM repositories WHERE id NOT IN (` + repositories + `))
			AND owner_id NOT IN (SELECT id FROM targets WHERE id IS NOT NULL))`
	// The cards that stay may list the repositories' pull requests by name.
	listedIn := func(columns string) string {
		return `(board_id, field) IN (SELECT board_id, name FROM board_fields WHERE data_type = 'LINKED_PULL_REQUESTS')
			AND EXISTS (FROM repositories r WHERE r.id IN (` + repositories + `) AND contains(concat(' ', ` + columns + `), ' ' || r.name || '#'))`
	}
	f.Exec(`UPDATE cards SET value_count = value_count - n
		FROM (SELECT card_id, count(*) AS n FROM card_values WHERE ` + listedIn("value") + ` GROUP BY 1) WHERE id = card_id`)
	f.Exec("DELETE FROM card_values WHERE " + listedIn("value"))
	f.Exec("DELETE FROM card_changes WHERE " + listedIn("value, ' ', previous_value"))
}
