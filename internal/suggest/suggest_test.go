package suggest

import "testing"

func TestHint(t *testing.T) {
	for name, want := range map[string]string{
		"tragets": `did you mean "targets"?`,
		"TEAM":    `did you mean "teams"?`,
		"labels":  `did you mean "bug_labels"?`,
		"xy":      "choose from targets, teams, bug_labels, db",
		"":        "choose from targets, teams, bug_labels, db",
	} {
		if got := Hint(name, []string{"targets", "teams", "bug_labels", "db"}); got != want {
			t.Errorf("Hint(%q) = %s, want %s", name, got, want)
		}
	}
}
