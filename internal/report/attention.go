package report

import (
	"fmt"
	"slices"

	"github.com/hubtally/hubtally/internal/suggest"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/usage"
)

// Reasons lists why a pull request can need attention.
var Reasons = []string{"changes_requested", "unreviewed", "stale", "aging", "draft_stale"}

var openPulls = &source{model: &model{name: "open_pull_requests", streams: []string{"pulls"}, hasLabels: true, hasBase: true}}

var attention = &Report{
	Name: "attention", Summary: "Open pull requests that need attention, the most urgent first", humansByDefault: true,
	accepts: []string{reasonOption}, models: []*model{openPulls.model},
	list: func(s *session) ([]Section, error) {
		table, err := s.attention()
		return []Section{{Table: table}}, err
	},
}

var attentionColumns = []table.Column{
	{Name: "repository"}, {Name: "number", Label: "#"}, {Name: "title"}, {Name: "url", Detail: fine}, {Name: "author", Detail: extra},
	{Name: "size", Unit: table.Count, Detail: extra}, {Name: "age_days", Label: "age"}, {Name: "idle_days", Label: "idle", Detail: usual},
	{Name: "is_draft", Detail: fine}, {Name: "review_decision", Detail: fine}, {Name: "waiting_for", Label: "waiting for", Detail: usual},
	{Name: "reasons"}, {Name: "priority", Detail: extra},
}

// attentionSQL gives every open pull request that has a reason, with a boolean column for each.
func (s *session) attentionSQL() string {
	limits := s.request.Project.Attention
	return fmt.Sprintf(`FROM (SELECT *,
			greatest(0, (%[1]d - epoch_ms(created_at) // 1000) // 86400) AS age_days,
			greatest(0, (%[1]d - epoch_ms(updated_at) // 1000) // 86400) AS idle_days,
			NOT is_draft AND review_decision IS NOT DISTINCT FROM 'CHANGES_REQUESTED' AS changes_requested,
			NOT is_draft AND NOT is_reviewed AND age_days >= %[2]d AS unreviewed,
			NOT is_draft AND idle_days >= %[3]d AS stale,
			NOT is_draft AND age_days >= %[4]d AS aging,
			is_draft AND age_days >= %[5]d AS draft_stale
		FROM open_pull_requests WHERE %[6]s)
		WHERE (changes_requested OR unreviewed OR stale OR aging OR draft_stale)`,
		s.now.Unix(), limits.UnreviewedDays, limits.StaleDays, limits.AgingDays, limits.DraftStaleDays, s.where(openPulls))
}

func (s *session) attention() (*table.Table, error) {
	var named string
	for _, reason := range Reasons {
		named += fmt.Sprintf("if(%s, '%[1]s', NULL), ", reason)
	}
	wanted := ""
	for _, reason := range s.request.Reasons {
		if !slices.Contains(Reasons, reason) {
			return nil, usage.Errorf("there is no reason %.40q: %s", reason, suggest.Hint(reason, Reasons))
		}
		wanted = " AND " + fmt.Sprintf(s.sql.hasAny, "reasons", s.sql.list(s.request.Reasons))
	}
	rows, err := s.query(`SELECT repository, number, title, url, author, size, age_days, idle_days, is_draft, review_decision, waiting_for,
			list_filter([` + named + `], lambda reason: reason IS NOT NULL) AS reasons,
			age_days + 1.5::DOUBLE * idle_days + if(unreviewed, 12, 0) + if(stale, 10, 0) + if(changes_requested, 6, 0) AS priority
		` + s.attentionSQL() + wanted + " ORDER BY priority DESC, repository, number" + s.limit())
	return &table.Table{Columns: attentionColumns, Rows: rows}, err
}
