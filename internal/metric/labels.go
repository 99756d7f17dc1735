package metric

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

var (
	labelsOn       = withOwnLabel(sameOn("labels", PullRequests, Acts, UrgentPullRequests, Issues, Backlog, Tasks, Stays, LinkedIssues, Threads, Newcomers, QuietRegulars))
	labelsStoredIn = map[string]string{"item_labels": "name", "labels": "name"}
)

// withOwnLabel adds the models whose rows are each about one label.
func withOwnLabel(on map[*Model]string) map[*Model]string {
	maps.Copy(on, sameOn("[coalesce(label, '')]", LabelStays, CarriedLabels))
	return on
}

// pastLabelsStoredIn also has the labels that live on only in events, such as deleted ones.
func pastLabelsStoredIn() map[string]string {
	stored := maps.Clone(labelsStoredIn)
	stored["events"] = "label"
	return stored
}

// resolveLabels takes a label that no longer exists only where it can have a row.
func resolveLabels(q *Query, typed []string) ([]string, error) {
	if len(typed) == 0 {
		return nil, nil
	}
	known := &Dimension{StoredIn: labelsStoredIn}
	if q.Subject == LabelSubject {
		known.StoredIn = pastLabelsStoredIn()
	}
	return known.storedSpellings(q, "label", typed)
}

func hadAnyOfLabels(q *Query, from *Source, labels []string) string {
	spellings := map[string][]string{}
	for _, label := range labels {
		folded := strings.ToLower(label)
		spellings[folded] = append(spellings[folded], label)
	}
	var conditions []string
	for _, folded := range slices.Sorted(maps.Keys(spellings)) {
		conditions = append(conditions, hadLabel(q, from, spellings[folded]))
	}
	return strings.Join(conditions, " OR ")
}

// hadLabel takes a removal for proof too, since the adding may be missing from the events.
// Under --as-of, it leaves out an item only if the events show that the label first came later.
func hadLabel(q *Query, from *Source, spellings []string) string {
	item := cmp.Or(itemOn[from.Model], "id")
	inEvents := fmt.Sprintf("SELECT item_id FROM %s WHERE %s", q.SQL.Table("events"), q.SQL.Among("label", spellings))
	ever := fmt.Sprintf("%s OR %s IN (%s UNION ALL SELECT item_id FROM %s WHERE %s)",
		fmt.Sprintf(q.SQL.hasAny, labelsOn[from.Model], q.SQL.List(spellings)), item, inEvents, q.SQL.Table("item_labels"), q.SQL.Among("name", spellings))
	if q.AsOf.IsZero() {
		return ever
	}
	return All(ever, fmt.Sprintf("%s NOT IN (%s GROUP BY item_id HAVING min(created_at) > %s AND %s = 'LabeledEvent')",
		item, inEvents, q.SQL.Moment(q.AsOf), fmt.Sprintf(q.SQL.atLeast, "type", "(created_at, position)")))
}

// hasNoneOfLabels also admits a row whose labels are null, such as a draft card.
func hasNoneOfLabels(q *Query, from *Source, labels []string) string {
	if labels == nil {
		return ""
	}
	hasOne := fmt.Sprintf(q.SQL.hasAny, labelsOn[from.Model], q.SQL.List(labels))
	return fmt.Sprintf(q.SQL.pick, hasOne, "1", "0") + " = 0"
}

// LoadLabelSpellings chooses, among labels that differ only in case, the spelling that most items have.
// Go compares them, since the engines differ on the case of letters outside ASCII.
func (q *Query) LoadLabelSpellings() error {
	names := "SELECT name, 1 AS items FROM " + q.SQL.Table("item_labels")
	if q.Subject == LabelSubject {
		names += " UNION ALL SELECT DISTINCT coalesce(label, '') AS name, 0 AS items FROM " + q.SQL.Table(LabelStays.Name)
	}
	rows, err := q.Select("SELECT name, " + fmt.Sprintf(q.SQL.aggregates[Sum], "items") + " FROM (" + names + ") GROUP BY name")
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

// subjectOf gives the SQL for whose row it is: a person's, or a label's in its usual spelling.
func (q *Query) subjectOf(from *Source) string {
	if q.Subject == LabelSubject && len(q.usualSpellings) > 0 {
		return labelsOfRow(q, from) + "[1]"
	}
	return from.person()
}
