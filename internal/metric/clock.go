package metric

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/usage"
)

// gitHubLaunch bounds the times whose zone offsets matter.
var gitHubLaunch = time.Date(2008, time.January, 1, 0, 0, 0, 0, time.UTC)

// onEachClock calls measure with the clock that the request asks for. Teams that are
// reported apart keep their own working hours, so each then gets a call of its own.
func (q *Query) onEachClock(measure func(*Query) error) error {
	if !q.WorkingHours {
		return measure(q)
	}
	clocks := q.clocks()
	if len(clocks) > 1 && !q.IsPer("team") {
		field := usage.Field{Name: "working-hours", InForm: "Working hours follow one team's week: choose one team."}
		return field.Errorf("--working-hours follows one team's week: name one --team, or add --per team")
	}
	for _, t := range clocks {
		one := *q
		if q.teams != nil {
			one.teams = []*team{t}
			one.Narrow("team", []string{t.name})
		}
		if err := q.useWorkingHours(t.settings); err != nil {
			return err
		}
		if err := measure(&one); err != nil {
			return err
		}
	}
	_, err := q.execute("DROP MACRO temp.hours_between")
	return err
}

// clocks gives the teams whose working hours apply. What is in no team has a nameless one, with the config's usual hours.
func (q *Query) clocks() (teams []*team) {
	if !slices.Equal(q.resolved["team"], []string{""}) {
		teams = slices.Clone(q.teams)
	}
	if q.admitsTeamless() {
		teams = append(teams, &team{})
	}
	return teams
}

// useWorkingHours shadows the models' hours_between with the difference on a clock that
// runs only during the working week.
func (q *Query) useWorkingHours(t config.Team) error {
	zone, err := time.LoadLocation(cmp.Or(t.Timezone, q.Present.Location().String()))
	if err != nil {
		return err
	}
	days, start, end, err := t.WorkingHours.Over(q.Project.WorkingHours).Week()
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
	local := q.SQL.localSeconds("moment", Range{gitHubLaunch.In(zone), q.Now.AddDate(1, 0, 0).In(zone)})
	// The list binds the offset's long expression to a name, so that it is evaluated once.
	_, err = q.execute(fmt.Sprintf(`
		CREATE OR REPLACE TEMP MACRO working_seconds(moment) AS list_transform([%s], lambda local: local // %d * %d + %s)[1];
		CREATE OR REPLACE TEMP MACRO hours_between(earlier, later) AS (working_seconds(later) - working_seconds(earlier)) / 3600`,
		local, week, shift*len(days), strings.Join(worked, " + ")))
	return err
}
