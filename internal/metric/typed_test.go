package metric

import (
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/usage"
)

func TestAZoneIsReadInAnyCase(t *testing.T) {
	for _, name := range append([]string{"America/Port-au-Prince", "Africa/Dar_es_Salaam", "US/Eastern", "Etc/GMT+1", "America/Argentina/La_Rioja"}, commonZones...) {
		if zone, err := ParseZone(strings.ToLower(name)); err != nil || zone.String() != name {
			t.Errorf("%s is read as %v, %v", name, zone, err)
		}
	}
	for typed, want := range map[string]string{"new york": "America/New_York", "Europe/Pariss": "Europe/Paris", "Europe/Tokyo": "Asia/Tokyo", "PST": ""} {
		if _, err := ParseZone(typed); usage.FieldOf(err) != (usage.Field{Name: "tz", Typed: typed, Suggestion: want}) {
			t.Errorf("%s gives %+v", typed, usage.FieldOf(err))
		}
	}
}

func TestAMistypedDayGetsOnlyASafeSuggestion(t *testing.T) {
	for typed, want := range map[string]string{
		"2026/3/5": "2026-03-05", "2026-3": "2026-03", "30 days": "30d", "tooday": "today", "03/05/2026": "", "2026-02-30": "",
	} {
		if _, err := ParseDay("day", typed, time.Unix(0, 0)); usage.FieldOf(err) != (usage.Field{Name: "day", Typed: typed, Suggestion: want}) {
			t.Errorf("%s gives %+v", typed, usage.FieldOf(err))
		}
	}
}
