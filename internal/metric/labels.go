package metric

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

var (
	labelsOn       = sameOn("labels", PullRequests, Acts, UrgentPullRequests, Issues, Backlog, Tasks, Stays, LinkedIssues)
	labelsStoredIn = map[string]string{"item_labels": "name", "labels": "name"}
)

// hasNoneOfLabels also admits a row whose labels are null, such as a draft card.
func hasNoneOfLabels(q *Query, from *Source, labels []string) string {
	if labels == nil {
		return ""
	}
	hasOne := fmt.Sprintf(q.SQL.hasAny, labelsOn[from.Model], q.SQL.List(labels))
	return fmt.Sprintf(q.SQL.pick, hasOne, "1", "0") + " = 0"
}

// loadLabelSpellings chooses, among labels that differ only in case, the spelling that most items have.
// Go compares them, since the engines differ on the case of letters outside ASCII.
func loadLabelSpellings(q *Query) error {
	rows, err := q.Select("SELECT name, count(*) FROM " + q.SQL.Table("item_labels") + " GROUP BY name")
	items := map[string]float64{}
	for _, row := range rows {
		items[Text(row[0])], _ = Number(row[1])
	}
	mostUsedFirst := func(a, b string) int { return cmp.Or(cmp.Compare(items[b], items[a]), strings.Compare(a, b)) }
	usual := map[string]string{}
	q.usualSpellings = map[string]string{}
	for _, name := range slices.SortedFunc(maps.Keys(items), mostUsedFirst) {
		folded := strings.ToLower(name)
		if usual[folded] == "" {
			usual[folded] = name
		} else {
			q.usualSpellings[name] = usual[folded]
		}
	}
	return err
}

// labelsOfRow gives a list of a row's labels, each once and in its usual spelling.
func labelsOfRow(q *Query, from *Source) string {
	if len(q.usualSpellings) == 0 {
		return labelsOn[from.Model]
	}
	rare := slices.Sorted(maps.Keys(q.usualSpellings))
	var usual []string
	for _, name := range rare {
		usual = append(usual, q.usualSpellings[name])
	}
	return fmt.Sprintf(q.SQL.respelled, labelsOn[from.Model], q.SQL.List(rare), q.SQL.List(usual))
}
