package metric

// LabelSubject is the Subject of a query with a row for each label. --label and --exclude-label then choose among those rows.
const LabelSubject = "label"

// The two readings of label_stays, which differ in what they list.
var (
	LabelStays = &Model{
		Name: "label_stays", Streams: []string{"pulls", "issues"}, tables: []string{"pull_requests", "issues", "events", "item_labels"},
		Listed: []string{"label", "repository", "number", "title", "author", "added_at", "ended_at", "ended_by", "stay_days", "url"},
	}
	CarriedLabels = &Model{
		Name: LabelStays.Name, Streams: LabelStays.Streams, tables: LabelStays.tables,
		Listed: []string{"label", "repository", "number", "title", "author", "added_at", "carried_days", "url"},
		ages:   map[string]string{"carried_days": "added_at"},
	}
)
