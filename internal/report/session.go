// Package report answers questions from the warehouse.
//
// A figure is declared once, as a Measure over a flat model. One function turns measures and
// a filter into SQL, for totals and for the rows behind them alike.
package report

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// Section is one table of a result.
type Section struct {
	Name  string
	Title string
	Table *table.Table
	Note  string
}

// Result is a report's answer.
type Result struct {
	Report *Report
	// Sections has one entry with no name, unless the report has several tables.
	Sections []Section
	// Range and By are what the request came to, with its defaults filled in.
	Range Range
	// Earlier is the range that --compare sets beside it.
	Earlier Range
	By      string
	// Notice says in one line that the data is old or has gaps, or is empty.
	Notice string
	// Total is the number of rows that Request.Limit has taken a page of.
	Total   int
	Choices Choices
}

// session answers one request on one snapshot. Lists copy it to ask narrower questions.
type session struct {
	ctx     context.Context
	engine  Engine
	second  secondLease // nil if there is none, or it is taken
	sql     *dialect
	request Request
	report  *Report
	*directory
	filter filter

	now  time.Time // in the report's time zone
	span Range
	by   string
	// parts, if set, cut a whole range into periods of their own.
	parts []Range
	total int // of the rows that paged was asked for
}

// Run answers a request from the warehouse.
func Run(ctx context.Context, w *warehouse.Warehouse, request Request) (*Result, error) {
	results, err := RunAll(ctx, w, request)
	if err != nil {
		return nil, err
	}
	return results[0], nil
}

// RunAll answers several requests from one snapshot. The first one's Project and AsOf hold for all.
func RunAll(ctx context.Context, w *warehouse.Warehouse, requests ...Request) (results []*Result, err error) {
	sessions, results := make([]*session, len(requests)), make([]*Result, len(requests))
	for i, request := range requests {
		if sessions[i], err = newSession(ctx, duckDB, request); err != nil {
			return nil, err
		}
	}
	err = w.Under(warehouse.Settings{Project: requests[0].Project, AsOf: requests[0].AsOf}).Read(ctx, func(lease *warehouse.Lease) error {
		known := newDirectory()
		for _, s := range sessions {
			s.engine, s.second, s.directory = lease, lease.Beside, known
		}
		return inParallel(sessions, func(i int, s *session) (err error) {
			results[i], err = s.answer()
			return err
		})
	})
	return results, err
}

func newSession(ctx context.Context, sql *dialect, request Request) (*session, error) {
	report, err := request.check()
	if err != nil {
		return nil, err
	}
	name := cmp.Or(strings.TrimSpace(request.TZ), "UTC")
	if strings.EqualFold(name, "utc") || strings.EqualFold(name, "local") {
		name = map[string]string{"utc": "UTC", "local": "Local"}[strings.ToLower(name)]
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, usage.Errorf("--tz is %.60q: use an IANA name such as Europe/Paris", request.TZ)
	}
	s := &session{ctx: ctx, sql: sql, request: request, report: report, now: request.now().In(zone), by: cmp.Or(request.By, "month")}
	if request.Compare || (report.Subject != "" && request.By == "") {
		s.by = "all"
	}
	if s.span, err = parseRange(request.From, request.To, s.now); err != nil {
		return nil, err
	}
	_, err = s.span.periods(s.by)
	return s, err
}

func (s *session) answer() (*Result, error) {
	if err := s.loadDirectory(); err != nil {
		return nil, err
	}
	if err := s.resolveFilter(); err != nil {
		return nil, err
	}
	result := &Result{Report: s.report, By: s.by}
	var err error
	if s.report.list != nil {
		result.Sections, err = s.report.list(s)
	} else {
		result.Sections = make([]Section, 1)
		result.Sections[0].Table, err = s.table()
	}
	if err != nil {
		return nil, err
	}
	if result.Range = s.span; s.request.Compare {
		result.Earlier = s.span.before()
	}
	if s.request.WorkingHours {
		markWorkingTime(result.Sections[0].Table)
	}
	if result.Total = s.total; s.request.WantsChoices {
		if result.Choices, err = s.choices(); err != nil {
			return nil, err
		}
	}
	result.Notice, err = s.notice()
	return result, err
}

func (s *session) table() (*table.Table, error) {
	switch {
	case s.request.Rows != "":
		return s.rows(s.report.Measure(s.request.Rows))
	case s.request.Compare:
		return s.compare(s.report.Measures)
	}
	figures, err := s.figures(slices.DeleteFunc(slices.Clone(s.report.Measures), func(m *Measure) bool {
		return s.request.Measures != nil && !slices.Contains(s.request.Measures, m.Name)
	}))
	if err != nil {
		return nil, err
	}
	return figures.table(), nil
}

// about returns a session for another report, over a whole range and under the same filter.
func (s *session) about(report *Report, span Range) *session {
	other := *s
	other.report, other.span, other.by, other.request.Per = report, span, "all", ""
	return &other
}

// withEarlier returns a session whose periods are so many ranges like this one's, ending with it.
func (s *session) withEarlier(ranges int) *session {
	longer := *s
	for longer.parts = []Range{s.span}; len(longer.parts) < ranges; {
		longer.parts = append([]Range{longer.parts[0].before()}, longer.parts...)
	}
	longer.span.Start = longer.parts[0].Start
	return &longer
}

// end is where the rows stop: the range's end, or just after --as-of.
func (s *session) end() time.Time {
	if cut := s.request.AsOf.Truncate(time.Second).Add(time.Second); !s.request.AsOf.IsZero() && cut.Before(s.span.End) {
		return cut
	}
	return s.span.End
}

// query remembers its answer for the snapshot, whichever connection gave it.
func (s *session) query(sql string) ([][]any, error) {
	// Under working hours the same text can give another answer.
	if s.request.WorkingHours {
		return s.execute(sql)
	}
	answer, _ := s.answers.LoadOrStore(sql, sync.OnceValues(func() ([][]any, error) { return s.execute(sql) }))
	rows, err := answer.(func() ([][]any, error))()
	return slices.Clone(rows), err
}

func (s *session) execute(sql string) ([][]any, error) {
	started := time.Now()
	table, err := s.engine.Table(s.ctx, sql)
	if s.request.Log != nil {
		s.request.Log.Debug("report query", "took", time.Since(started), "sql", sql)
	}
	if err != nil {
		return nil, err
	}
	return table.Rows, nil
}

// keep stores a costly query's rows on this connection, and gives the name to read them by.
// The name follows from the query and the clock, so that remembered answers stay true.
func (s *session) keep(sql string) (table string, err error) {
	table = fmt.Sprintf("kept_%.8x_%t", sha256.Sum256([]byte(sql)), s.request.WorkingHours)
	if !s.kept[table] || s.request.WorkingHours {
		_, err = s.execute("CREATE OR REPLACE TEMP TABLE " + table + " AS " + sql)
		s.kept[table] = err == nil
	}
	return table, err
}

// texts gives the first column of a query.
func (s *session) texts(sql string) (texts []string, err error) {
	rows, err := s.query(sql)
	for _, row := range rows {
		texts = append(texts, text(row[0]))
	}
	return texts, err
}

func text(cell any) string {
	value, _ := cell.(string)
	return value
}

// Number reads a cell as a number. It is false for null.
func Number(cell any) (float64, bool) {
	switch value := cell.(type) {
	case int64:
		return float64(value), true
	case float64:
		return value, true
	}
	return 0, false
}

// isTrue reads a boolean, which ClickHouse gives as a number.
func isTrue(cell any) bool { return cell == true || cell == int64(1) }
