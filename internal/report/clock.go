package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/usage"
)

// gitHubsBirth bounds the times whose zone offsets matter.
var gitHubsBirth = time.Date(2008, time.January, 1, 0, 0, 0, 0, time.UTC)

// onEachClock calls measure with the clock that the request asks for. Teams that are
// reported apart keep their own working hours, so each then gets a call of its own.
func (s *session) onEachClock(measure func(*session) error) error {
	if !s.request.WorkingHours {
		return measure(s)
	}
	teams := s.filter.teams
	if len(teams) > 1 && s.request.Per != "team" {
		return usage.Errorf("--working-hours follows one team's week: name one --team, or add --per team")
	}
	if teams == nil {
		teams = []*team{{}}
	}
	for _, t := range teams {
		one := *s
		if s.filter.teams != nil {
			one.filter.teams = []*team{t}
		}
		if err := s.useWorkingHours(t.settings); err != nil {
			return err
		}
		if err := measure(&one); err != nil {
			return err
		}
	}
	_, err := s.query("DROP MACRO temp.hours_between")
	return err
}

// useWorkingHours shadows the models' hours_between with the difference on a clock that
// runs only during the working week.
func (s *session) useWorkingHours(t config.Team) error {
	zone, err := time.LoadLocation(cmp.Or(t.Timezone, s.now.Location().String()))
	if err != nil {
		return err
	}
	days, start, end, err := t.WorkingHours.Over(s.request.Project.WorkingHours).Week()
	if err != nil {
		return usage.Errorf("working_hours %w", err)
	}
	const week = 7 * 86400
	shift := int((end - start).Seconds())
	var worked []string
	for _, weekday := range days {
		// The epoch's weeks start on a Thursday.
		opens := (int(weekday)+3)%7*86400 + int(start.Seconds())
		worked = append(worked, fmt.Sprintf("least(greatest(local %% %d - %d, 0), %d)", week, opens, shift))
	}
	local := s.sql.localSeconds("moment", Range{gitHubsBirth.In(zone), s.request.Now.AddDate(1, 0, 0).In(zone)})
	// The list binds the offset's long expression to a name, so that it is evaluated once.
	_, err = s.query(fmt.Sprintf(`
		CREATE OR REPLACE TEMP MACRO working_seconds(moment) AS list_transform([%s], lambda local: local // %d * %d + %s)[1];
		CREATE OR REPLACE TEMP MACRO hours_between(earlier, later) AS (working_seconds(later) - working_seconds(earlier)) / 3600`,
		local, week, shift*len(days), strings.Join(worked, " + ")))
	return err
}

func markWorkingTime(result *table.Table) {
	result.Columns = slices.Clone(result.Columns)
	for i, c := range result.Columns {
		result.Columns[i].Unit = workingUnit(c.Unit)
	}
	if at := result.Index("unit"); at >= 0 {
		for _, row := range result.Rows {
			row[at] = string(workingUnit(table.Unit(text(row[at]))))
		}
	}
}

func workingUnit(unit table.Unit) table.Unit {
	return cmp.Or(map[table.Unit]table.Unit{table.Hours: table.WorkingHours, table.Days: table.WorkingDays}[unit], unit)
}
