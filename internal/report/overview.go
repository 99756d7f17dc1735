package report

import (
	"github.com/hubtally/hubtally/internal/table"
)

// overviewRows is the length of the overview's lists.
const overviewRows = 5

var overview = &Report{Name: "overview", Summary: "The last 30 days", models: []*model{pullModel, issueModel, publishedReleases.model, branchCommits.model}, list: (*session).overview}

// Headline is a measure that the overview shows, under a name that needs no report beside it.
type Headline struct {
	Name, Title string
	Report      *Report
	Measure     *Measure
}

// Headlines lists the overview's measures.
func Headlines() []Headline {
	of := func(name, title string, r *Report, measure string) Headline {
		return Headline{name, title, r, r.Measure(measure)}
	}
	return []Headline{
		of("pull_requests_opened", "Pull requests opened", throughput, "opened"),
		of("pull_requests_merged", "Pull requests merged", throughput, "merged"),
		of("median_first_review_hours", "Wait for first review", flow, "median_first_review_hours"),
		of("median_merge_hours", "Time to merge", flow, "median_merge_hours"),
		of("review_coverage", "Review coverage", flow, "review_coverage"),
		of("issues_opened", "Issues opened", issues, "opened"),
		of("issues_closed", "Issues closed", issues, "closed"),
		of("releases", "Releases", releases, "releases"),
	}
}

func (s *session) overview() ([]Section, error) {
	s.span = lastDays(RecentDays, s.now)
	var graded, recent, waiting, busiest *table.Table
	err := s.together(
		func(s *session) (err error) { graded, err = s.signals(); return err },
		func(s *session) (err error) { recent, err = s.headlines(); return err },
		func(s *session) (err error) { waiting, err = s.mostUrgent(); return err },
		func(s *session) (err error) { busiest, err = s.busiestRepositories(); return err },
	)
	return []Section{
		{Name: "recent", Title: "The last 30 days, against the 30 before", Table: recent},
		{Name: "signals", Title: "Signals", Table: graded},
		{Name: "attention", Title: "Most in need of attention", Table: waiting},
		{Name: "repositories", Title: "Busiest repositories", Table: busiest},
	}, err
}

func (s *session) headlines() (*table.Table, error) {
	recent := &table.Table{Columns: comparisonColumns}
	for _, r := range []*Report{throughput, flow, issues, releases} {
		var measures []*Measure
		var names []string
		for _, h := range Headlines() {
			if h.Report == r {
				measures, names = append(measures, h.Measure), append(names, h.Name)
			}
		}
		result, err := s.about(r, s.span).compare(measures)
		if err != nil {
			return nil, err
		}
		for i, row := range result.Rows {
			row[0] = names[i]
			recent.Rows = append(recent.Rows, row)
		}
	}
	return recent, nil
}

func (s *session) mostUrgent() (*table.Table, error) {
	urgent := s.about(attention, s.span)
	urgent.request.Limit = overviewRows
	return urgent.attention()
}

func (s *session) busiestRepositories() (*table.Table, error) {
	perRepository := s.about(throughput, s.span)
	perRepository.request.Per = "repo"
	merged, err := perRepository.figures([]*Measure{pullsMerged})
	if err != nil {
		return nil, err
	}
	busiest := merged.ranking("repository")
	busiest.Rows = busiest.Rows[:min(len(busiest.Rows), overviewRows)]
	return busiest, nil
}
